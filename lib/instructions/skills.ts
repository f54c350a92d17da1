// The skills and commands that a client finds in a folder, and how it offers each.
import { basename, dirname, relative, sep } from "node:path";
import { markdownUnder, readDrafted, SKILL_NAME } from "../clients/instruction-files.ts";
import type { FileSearch, FoundSkill, InstructionRules, Offer, SkillFolder } from "../clients/instruction-rules.ts";
import { type FileText, realPath, whyUnread } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { frontMatterOf } from "./front-matter.ts";

/** A skill or a slash command. Its `name` is as it is invoked: a plugin's is `plugin:name`. */
export interface Skill extends ReadSkill, Offer {
  manual: boolean;
  unlisted: boolean;
}

interface ReadSkill extends FoundSkill, FileText {
  /** The other name that it answers to, where its front matter and its folder differ. */
  alias?: string;
  description: string;
  /** What is wrong with its front matter. */
  problem?: string;
}

const MISNAMED: Offer = { unlisted: true, note: "its file is not named exactly SKILL.md" };

/** The project's, the user's, then those of plugins. Those that could not be read are added to the search's `unread`. */
export function skillsOf(host: Host, rules: InstructionRules["skills"], search: FileSearch): Skill[] {
  const found = new Map<string, ReadSkill>();
  for (const folder of rules.folders(host, search)) {
    const files = folder.path.endsWith(".md") ? [folder.path] : markdownUnder(folder.path, search, !rules.findsNested);
    const isOne = (file: string): boolean =>
      folder.holds === "command" ? file.endsWith(".md") : SKILL_NAME.test(basename(file));
    for (const file of files.filter((path) => isOne(path) && !found.has(realPath(path)))) {
      const read = readDrafted(file, search.drafted);
      if (read) found.set(realPath(file), skillIn(file, read, folder, rules));
      const why = read ? undefined : whyUnread(file);
      if (why) search.unread.push({ file, why });
    }
  }
  const isWellNamed = ({ kind, file }: ReadSkill): boolean => kind === "command" || basename(file) === "SKILL.md";
  const offerOf = rules.offers?.([...found.values()].filter(isWellNamed), host);
  return [...found.values()].map((skill) => ({
    ...skill,
    manual: false,
    unlisted: false,
    ...(isWellNamed(skill) ? offerOf?.(skill) : MISNAMED),
  }));
}

function skillIn(
  file: string,
  read: FileText,
  { path, holds, scope, plugin, deferred }: SkillFolder,
  rules: InstructionRules["skills"],
): ReadSkill {
  const { data, bodyStart, problem } = frontMatterOf(read.text);
  const kind = basename(file) === "SKILL.md" ? "skill" : holds;
  const stem = kind === "skill" ? dirname(file) : file.slice(0, -".md".length);
  const folders = relative(path, dirname(stem))
    .split(sep)
    .filter((name) => name && name !== "..");
  const givenName = stringOf(data.name);
  const ownName = (rules.namedBy === "front-matter" && givenName) || basename(stem);
  const category = kind === "skill" && folders.length ? folders.join("/") : undefined;
  return {
    ...read,
    name: [plugin ?? [], kind === "command" ? folders : [], ownName].flat().join(":"),
    alias: givenName && givenName !== ownName ? [plugin ?? [], givenName].flat().join(":") : undefined,
    kind,
    scope,
    file,
    description: stringOf(data.description) ?? /[^#\s].*/.exec(read.text.slice(bodyStart))?.[0] ?? "",
    category,
    deferred,
    frontMatter: data,
    problem: problem ?? (kind === "skill" && bodyStart === 0 ? "the file does not open with it" : undefined),
  };
}

function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() ? value.trim() : undefined;
}
