// The instruction files and skills that a client loads in a folder, by the rules in its entry of the registry.
import { basename, dirname } from "node:path";
import type { CodingAgent } from "../clients/client.ts";
import { filesNamed } from "../clients/instruction-files.ts";
import type { Drafted, InstructionFile, MarkdownParser, Unread } from "../clients/instruction-rules.ts";
import { projectOf } from "../clients/project.ts";
import { agentOf, codingAgents, DEFAULT_AGENT } from "../clients/registry.ts";
import { foldersDownTo, isWithin, realPath } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { frontMatterOf } from "./front-matter.ts";
import { proseWithAtSign, withoutComments } from "./markdown.ts";
import { type Skill, skillsOf } from "./skills.ts";

export type { Skill };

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

/** What a session of the client gets when it starts in `host.cwd`: today, or once the `drafted` texts are written. */
export function instructionsOf(
  host: Host,
  client: string = DEFAULT_AGENT.id,
  drafted: Drafted = new Map(),
): Instructions {
  const agent = agentOf(client);
  const { nested, unread } = nestedFolders(host, drafted);
  const search = { nested, unread, drafted, markdown: MARKDOWN_PARSER };
  const found = agent.instructions.files(host, search);
  const loaded = found.filter(({ loads }) => loads !== "never");
  const listed = new Set(loaded.map(({ file }) => realPath(file)));
  const ignored = found.filter(({ file }) => !listed.has(realPath(file)) && listed.add(realPath(file)));
  const skills = skillsOf(host, agent.instructions.skills, search);
  const skipped = [...loaded, ...ignored].flatMap(({ file, unread: why }) => (why ? { file, why } : []));
  return { agent, files: loaded, ignored, skills, unread: distinctUnread([...skipped, ...unread]) };
}

export function distinctUnread(unread: Unread[]): Unread[] {
  return [...new Map(unread.map((one) => [one.file, one])).values()];
}

function nestedFolders(host: Host, drafted: Drafted): { nested: string[]; unread: Unread[] } {
  const { checkout } = projectOf(host.cwd);
  const names = codingAgents().flatMap(({ instructions }) => [
    ...instructions.fileNames,
    ...instructions.projectFolders,
  ]);
  const pattern = new RegExp(`^(?:${names.join("|").replaceAll(".", "\\.")})$`, "i");
  const { files, unread } = filesNamed(checkout, pattern);
  const created = [...drafted.keys()].flatMap(
    (file) =>
      foldersDownTo(file).find((path) => isWithin(checkout, dirname(path)) && pattern.test(basename(path))) ?? [],
  );
  const folders = new Set([...files, ...created].map((file) => dirname(file)));
  return { nested: [...folders].filter((folder) => !isWithin(folder, realPath(host.cwd))), unread };
}
