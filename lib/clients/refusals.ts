// Why a file that a user named cannot be read as a session, and what to do about it.
import { closeSync, openSync } from "node:fs";
import type { Session } from "../session/model.ts";
import { statOf } from "../util/files.ts";
import { UserError } from "../util/user-error.ts";
import { startOf } from "./bytes.ts";
import { earlyRecord } from "./files.ts";
import { isMostlyUnread } from "./unread.ts";

const SEE_SESSIONS = "`afteraction sessions` lists this project's sessions.";
const ARCHIVE_MARKS = ["1f8b", "504b0304", "425a68", "fd377a58"];

export function refuseUnlessReadable(file: string): void {
  const stats = statOf(file);
  if (stats?.isDirectory()) throw new UserError(`${file} is a folder. Name one transcript in it.`);
  // Opening a pipe would wait for its writer, and a transcript is read more than once.
  if (stats && !stats.isFile()) throw new UserError(`${file} is a pipe or a device. Save the transcript to a file.`);
  try {
    closeSync(openSync(file, "r"));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EACCES" || code === "EPERM") {
      throw new UserError(`${file} cannot be read: permission denied. Give yourself read access to it.`);
    }
    throw stats ? error : new UserError(`There is no file ${file}. ${SEE_SESSIONS}`);
  }
}

/** For a file that no source recognises. */
export function refuseAsForeign(file: string): never {
  throw new UserError(`${file} ${whatItIs(file)}`);
}

function whatItIs(file: string): string {
  const start = startOf(file);
  if (!start) return "is compressed, but damaged or cut short. Name another session.";
  const text = start.toString().trim();
  if (!text) return "is empty, so it holds no conversation. Name another session.";
  if (ARCHIVE_MARKS.some((mark) => start.toString("hex", 0, 4).startsWith(mark))) {
    return "is a compressed archive. Unpack it, and name the transcript in it.";
  }
  if (start.includes(0)) return `is a binary file, not a transcript. ${SEE_SESSIONS}`;
  if (/^(?:\[\s*\{|\{\r?\n)/.test(text)) {
    return "is JSON, but not a transcript, which has one record on each line. `jq -c` undoes a reformatting.";
  }
  if (earlyRecord(file, ({ type }) => typeof type === "string")) {
    return "is not a transcript that afteraction knows. If Claude Code or Codex wrote it, the client may be newer: update afteraction.";
  }
  if (text.startsWith('{"') && !earlyRecord(file, () => true)) {
    return "holds no whole record: it is damaged, or has only just been begun. Name another session.";
  }
  return `is not a transcript of Claude Code or Codex, nor a clens document. ${SEE_SESSIONS}`;
}

export function refuseUnlessConversation(session: Session): void {
  const { file, turns, agents, coverage } = session;
  if (agents.length || turns.some(({ opener, steps }) => opener !== "start" || steps.length)) return;
  const why = isMostlyUnread(session) ? `that could be read. ${coverage.warnings[0]}` : undefined;
  throw new UserError(
    `${file} holds no conversation${why ? ` ${why}` : ", only the client's own records. Name another session."}`,
  );
}
