import { basename, dirname, join, relative, sep } from "node:path";
import { realPath } from "../store/files.ts";
import { claudeFolder, codexFolder, type Host } from "../store/host.ts";
import { type FileText, type Reader, readFileText } from "./file.ts";
import { markdownUnder } from "./folders.ts";
import { frontMatterOf } from "./front-matter.ts";
import { pluginsOf, projectFolders } from "./settings.ts";

/** A skill or a slash command. */
export interface Skill extends FileText {
  /** As it is invoked: a plugin's is `plugin:name`. */
  name: string;
  kind: "skill" | "command";
  scope: "project" | "user" | "plugin";
  file: string;
  description: string;
  /** The folders between `skills/` and its own, as in `skills/<category>/<name>/`. */
  category?: string;
  /** The agent is not told of it: only a person can invoke it. */
  manual: boolean;
  /** What is wrong with its front matter. */
  problem?: string;
}

interface Shelf {
  /** Holds `skills/` and `commands/`. */
  folder: string;
  scope: Skill["scope"];
  plugin?: string;
}

function shelvesOf(host: Host, reader: Reader): Shelf[] {
  const inProject = (name: string): Shelf[] =>
    projectFolders(host).map((folder) => ({ folder: join(folder, name), scope: "project" }));
  if (reader === "codex") {
    const user = [join(host.home, ".agents"), codexFolder(host)].map((folder): Shelf => ({ folder, scope: "user" }));
    return [...inProject(".agents"), ...inProject(".codex"), ...user];
  }
  const plugins = pluginsOf(host).map(({ name, folder }): Shelf => ({ folder, scope: "plugin", plugin: name }));
  return [...inProject(".claude"), { folder: claudeFolder(host), scope: "user" }, ...plugins];
}

/** The skills and commands available in `host.cwd`: the project's, the user's, then those of plugins. */
export function skillsOf(host: Host, reader: Reader = "claude"): Skill[] {
  const found = new Map<string, Skill>();
  for (const shelf of shelvesOf(host, reader)) {
    const skills = markdownUnder(join(shelf.folder, "skills")).filter((file) => basename(file) === "SKILL.md");
    const commands = reader === "claude" ? markdownUnder(join(shelf.folder, "commands")) : [];
    for (const file of [...skills, ...commands]) {
      const skill = found.has(realPath(file)) ? undefined : readSkill(file, shelf);
      if (skill) found.set(realPath(file), skill);
    }
  }
  return [...found.values()];
}

function readSkill(file: string, { folder, scope, plugin }: Shelf): Skill | undefined {
  const read = readFileText(file);
  if (!read) return undefined;
  const { data, bodyStart, problem } = frontMatterOf(read.text);
  const kind = basename(file) === "SKILL.md" ? "skill" : "command";
  const [, ...path] = relative(folder, kind === "skill" ? dirname(file) : file.slice(0, -".md".length)).split(sep);
  const name = kind === "skill" ? (stringOf(data.name) ?? basename(dirname(file))) : path.join(":");
  const firstLine = /[^#\s].*/.exec(read.text.slice(bodyStart))?.[0] ?? "";
  return {
    ...read,
    name: plugin ? `${plugin}:${name}` : name,
    kind,
    scope,
    file,
    description: stringOf(data.description) ?? firstLine,
    category: kind === "skill" && path.length > 1 ? path.slice(0, -1).join("/") : undefined,
    manual: String(data["disable-model-invocation"]) === "true",
    problem: problem ?? (kind === "skill" && bodyStart === 0 ? "the file does not open with it" : undefined),
  };
}

function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() ? value.trim() : undefined;
}
