import { dirname } from "node:path";
import { projectOf } from "../clients/project.ts";
import type { Client } from "../session/model.ts";
import { isWithin, realPath } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { claudeFiles } from "./claude-files.ts";
import { codexFiles } from "./codex-files.ts";
import type { InstructionFile, Reader, Unread } from "./files.ts";
import { filesNamed } from "./files.ts";
import { type Skill, skillsOf } from "./skills.ts";

const NESTED_NAMES = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md"];

export interface Instructions {
  reader: Reader;
  /** What the agent gets, at the start or on demand, in the order loaded. */
  files: InstructionFile[];
  /** Files that look like instructions and that this client does not load. Each `note` says why. */
  ignored: InstructionFile[];
  skills: Skill[];
  /** The files among these that were not read, and the skills and folders that are missing from them for that reason. */
  unread: Unread[];
}

/** What a session of the client gets when it starts in `host.cwd`. */
export function instructionsOf(host: Host, client: Client = "claude"): Instructions {
  const reader = client === "codex" ? "codex" : "claude";
  const { files, unread } = filesNamed(projectOf(host.cwd).checkout, NESTED_NAMES);
  const start = realPath(host.cwd);
  const elsewhere = files.filter((file) => !isWithin(dirname(file), start));
  const found = (reader === "codex" ? codexFiles : claudeFiles)(host, elsewhere, unread);
  const loaded = found.filter(({ loads }) => loads !== "never");
  const reached = new Set(loaded.map(({ file }) => realPath(file)));
  const ignored = found.filter(({ file }) => !reached.has(realPath(file)));
  const skills = skillsOf(host, reader, unread);
  const skipped = [...loaded, ...ignored].flatMap(({ file, unread: why }) => (why ? { file, why } : []));
  return { reader, files: loaded, ignored, skills, unread: distinctUnread([...skipped, ...unread]) };
}

export function distinctUnread(unread: Unread[]): Unread[] {
  return [...new Map(unread.map((one) => [one.file, one])).values()];
}
