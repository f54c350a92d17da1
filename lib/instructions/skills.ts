import { basename, dirname, join, relative, sep } from "node:path";
import * as z from "zod";
import { maybe } from "../clients/fields.ts";
import { type FileText, jsonOf, readFileText, realPath, whyUnread } from "../util/files.ts";
import { claudeFolder, codexFolder, type Host } from "../util/host.ts";
import type { Reader, Unread } from "./files.ts";
import { markdownUnder } from "./files.ts";
import { frontMatterOf } from "./front-matter.ts";
import { pluginsOf, projectFolders } from "./settings.ts";

/** A skill or a slash command. */
export interface Skill extends FileText {
  /** As it is invoked: a plugin's is `plugin:name`. */
  name: string;
  /** The other name that it answers to, where its front matter and its folder differ. */
  alias?: string;
  kind: "skill" | "command";
  scope: "project" | "user" | "plugin";
  file: string;
  description: string;
  /** The folders between `skills/` and its own, as in `skills/<category>/<name>/`. */
  category?: string;
  /** The agent is not told of it: only a person can invoke it. */
  manual: boolean;
  /** The client does not find it at all: Claude Code looks only one folder deep in `skills/`. */
  unlisted: boolean;
  /** What is wrong with its front matter. */
  problem?: string;
}

/** A folder that a client looks in, or one file that a plugin's manifest names. */
interface Shelf {
  path: string;
  holds: Skill["kind"];
  scope: Skill["scope"];
  plugin?: string;
}

const pathsSchema = maybe(z.union([z.string().transform((path) => [path]), z.array(z.string())]));
const manifestSchema = z.object({ skills: pathsSchema, commands: pathsSchema }).catch({});

function shelvesOf(host: Host, reader: Reader): Shelf[] {
  const shelvesIn = (folders: string[], scope: Skill["scope"]): Shelf[] =>
    folders.flatMap((folder): Shelf[] => [
      { path: join(folder, "skills"), holds: "skill", scope },
      { path: join(folder, "commands"), holds: "command", scope },
    ]);
  const inProject = (name: string): string[] => projectFolders(host).map((folder) => join(folder, name));
  if (reader === "codex") {
    const project = shelvesIn([...inProject(".agents"), ...inProject(".codex")], "project");
    const user = shelvesIn([join(host.home, ".agents"), codexFolder(host)], "user");
    return [...project, ...user].filter(({ holds }) => holds === "skill");
  }
  const own = [...shelvesIn(inProject(".claude"), "project"), ...shelvesIn([claudeFolder(host)], "user")];
  return [...own, ...pluginsOf(host).flatMap(pluginShelves)];
}

/** A manifest's `skills` add to the usual folder, and its `commands` take that folder's place. */
function pluginShelves({ name, folder }: { name: string; folder: string }): Shelf[] {
  const { skills = [], commands = ["commands"] } = manifestSchema.parse(
    jsonOf(join(folder, ".claude-plugin", "plugin.json")),
  );
  const shelves = (paths: string[], holds: Skill["kind"]): Shelf[] =>
    paths.map((path) => ({ path: join(folder, path), holds, scope: "plugin", plugin: name }));
  return [...shelves([...skills, "skills"], "skill"), ...shelves(commands, "command")];
}

/**
 * The skills and commands available in `host.cwd`: the project's, the user's, then those of plugins. Those that could
 * not be read are added to `unread`.
 */
export function skillsOf(host: Host, reader: Reader, unread: Unread[]): Skill[] {
  const found = new Map<string, Skill>();
  for (const shelf of shelvesOf(host, reader)) {
    const files = shelf.path.endsWith(".md") ? [shelf.path] : markdownUnder(shelf.path, unread);
    for (const file of files.filter((path) => shelf.holds === "command" || basename(path) === "SKILL.md")) {
      const skill = found.has(realPath(file)) ? undefined : readSkill(file, shelf, reader);
      if (skill) found.set(realPath(file), skill);
      const why = skill ? undefined : whyUnread(file);
      if (why) unread.push({ file, why });
    }
  }
  return [...found.values()];
}

function readSkill(file: string, { path, scope, plugin }: Shelf, reader: Reader): Skill | undefined {
  const read = readFileText(file);
  if (!read) return undefined;
  const { data, bodyStart, problem } = frontMatterOf(read.text);
  const kind = basename(file) === "SKILL.md" ? "skill" : "command";
  const stem = kind === "skill" ? dirname(file) : file.slice(0, -".md".length);
  const folders = relative(path, dirname(stem))
    .split(sep)
    .filter((name) => name && name !== "..");
  const givenName = stringOf(data.name);
  const ownName = (reader === "codex" && givenName) || basename(stem);
  const category = kind === "skill" && folders.length ? folders.join("/") : undefined;
  const description = stringOf(data.description);
  return {
    ...read,
    name: [plugin ?? [], kind === "command" ? folders : [], ownName].flat().join(":"),
    alias: givenName && givenName !== ownName ? [plugin ?? [], givenName].flat().join(":") : undefined,
    kind,
    scope,
    file,
    description: description ?? /[^#\s].*/.exec(read.text.slice(bodyStart))?.[0] ?? "",
    category,
    manual: String(data["disable-model-invocation"]) === "true" || (scope === "plugin" && !description),
    unlisted: reader === "claude" && category !== undefined,
    problem: problem ?? (kind === "skill" && bodyStart === 0 ? "the file does not open with it" : undefined),
  };
}

function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() ? value.trim() : undefined;
}
