// The instruction files and skills that a client loads in a folder, by the rules in its entry of the registry.
import { basename, dirname, relative, sep } from "node:path";
import type { CodingAgent } from "../clients/client.ts";
import {
  filesNamed,
  type InstructionFile,
  type InstructionRules,
  type MarkdownParser,
  markdownUnder,
  type SkillFolder,
  type Unread,
} from "../clients/instruction-files.ts";
import { projectOf } from "../clients/project.ts";
import { agentOf, codingAgents, DEFAULT_AGENT } from "../clients/registry.ts";
import { type FileText, isWithin, readFileText, realPath, whyUnread } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { frontMatterOf } from "./front-matter.ts";
import { proseWithAtSign, withoutComments } from "./markdown.ts";

export const MARKDOWN_PARSER: MarkdownParser = { frontMatterOf, withoutComments, proseWithAtSign };

export interface Instructions {
  agent: CodingAgent;
  /** What the agent gets, at the start or on demand, in the order loaded. */
  files: InstructionFile[];
  /** Files that look like instructions and that this client does not load. Each `note` says why. */
  ignored: InstructionFile[];
  skills: Skill[];
  /** The files among these that were not read, and the skills and folders that are missing from them for that reason. */
  unread: Unread[];
}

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
  /** The client does not find it at all, since it looks only one folder deep in `skills/`. */
  unlisted: boolean;
  /** What is wrong with its front matter. */
  problem?: string;
}

/** What a session of the client gets when it starts in `host.cwd`. */
export function instructionsOf(host: Host, client: string = DEFAULT_AGENT.id): Instructions {
  const agent = agentOf(client);
  const names = codingAgents().flatMap(({ instructions }) => instructions.fileNames);
  const { files, unread } = filesNamed(projectOf(host.cwd).checkout, names);
  const start = realPath(host.cwd);
  const nested = files.filter((file) => !isWithin(dirname(file), start));
  const found = agent.instructions.files(host, { nested, unread, markdown: MARKDOWN_PARSER });
  const loaded = found.filter(({ loads }) => loads !== "never");
  const reached = new Set(loaded.map(({ file }) => realPath(file)));
  const ignored = found.filter(({ file }) => !reached.has(realPath(file)));
  const skills = skillsOf(host, agent.instructions.skills, unread);
  const skipped = [...loaded, ...ignored].flatMap(({ file, unread: why }) => (why ? { file, why } : []));
  return { agent, files: loaded, ignored, skills, unread: distinctUnread([...skipped, ...unread]) };
}

export function distinctUnread(unread: Unread[]): Unread[] {
  return [...new Map(unread.map((one) => [one.file, one])).values()];
}

/**
 * The skills and commands available in `host.cwd`: the project's, the user's, then those of plugins. Those that could
 * not be read are added to `unread`.
 */
function skillsOf(host: Host, rules: InstructionRules["skills"], unread: Unread[]): Skill[] {
  const found = new Map<string, Skill>();
  for (const folder of rules.folders(host)) {
    const files = folder.path.endsWith(".md") ? [folder.path] : markdownUnder(folder.path, unread);
    for (const file of files.filter((path) => folder.holds === "command" || basename(path) === "SKILL.md")) {
      const skill = found.has(realPath(file)) ? undefined : readSkill(file, folder, rules);
      if (skill) found.set(realPath(file), skill);
      const why = skill ? undefined : whyUnread(file);
      if (why) unread.push({ file, why });
    }
  }
  return [...found.values()];
}

function readSkill(
  file: string,
  { path, scope, plugin }: SkillFolder,
  rules: InstructionRules["skills"],
): Skill | undefined {
  const read = readFileText(file);
  if (!read) return undefined;
  const { data, bodyStart, problem } = frontMatterOf(read.text);
  const kind = basename(file) === "SKILL.md" ? "skill" : "command";
  const stem = kind === "skill" ? dirname(file) : file.slice(0, -".md".length);
  const folders = relative(path, dirname(stem))
    .split(sep)
    .filter((name) => name && name !== "..");
  const givenName = stringOf(data.name);
  const ownName = (rules.namedBy === "front-matter" && givenName) || basename(stem);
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
    unlisted: !rules.findsNested && category !== undefined,
    problem: problem ?? (kind === "skill" && bodyStart === 0 ? "the file does not open with it" : undefined),
  };
}

function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() ? value.trim() : undefined;
}
