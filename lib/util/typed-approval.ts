// A yes in a client whose hooks cannot ask. The hook stops the call and notes what waits. The person's next message,
// which a hook sees as they typed it, approves that or drops it, and the message after it ends the approval.
// Each is an empty file in the user's state folder, which hooks can write and a sandboxed agent cannot.
import { mkdirSync, renameSync, rmSync, unlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { namesIn, statOf } from "./files.ts";
import type { Host } from "./host.ts";
import { userStateFolder } from "./private-files.ts";

/** Not "yes", which may answer whatever the agent asked last. */
export const APPROVE = "approve";

/** For the agent, whose call was stopped. */
export const WAIT_FOR_APPROVAL =
  "This needs the person's approval, so it was not run. Tell them what it does, ask them to reply with the one word " +
  `\`${APPROVE}\`, and end your turn. After that reply, make exactly this call again. Do not work around this.`;

/** An approval also ends by itself, in case the hook that would end it has stopped running. */
const LIFE_MS = { waiting: 24 * 3600_000, approved: 3600_000 };

type Stage = keyof typeof LIFE_MS;

/** `keys` are hashes of what is asked about. They take the place of any earlier question on the same `topic`. */
export function noteWaiting(topic: string, keys: string[], sessionId: string, host: Host): void {
  const folder = folderOf("waiting", sessionId, host);
  for (const name of namesIn(folder)) if (name.startsWith(`${topic}.`)) rmSync(join(folder, name), { force: true });
  note(folder, topic, keys);
}

export function noteApproved(topic: string, keys: string[], sessionId: string, host: Host): void {
  note(folderOf("approved", sessionId, host), topic, keys);
}

/** For each message of the person's. Gives the number of waiting calls that it approved. */
export function settleWaiting(approves: boolean, sessionId: string, host: Host): number {
  const [waiting, approved] = [folderOf("waiting", sessionId, host), folderOf("approved", sessionId, host)];
  const names = approves && isFresh(waiting, "waiting", host) ? namesIn(waiting) : [];
  rmSync(approved, { recursive: true, force: true });
  if (names.length) {
    renameSync(waiting, approved);
    for (const name of names) utimesSync(join(approved, name), new Date(host.now), new Date(host.now));
  } else rmSync(dirname(waiting), { recursive: true, force: true });
  const sessions = dirname(dirname(waiting));
  for (const other of namesIn(sessions).map((name) => join(sessions, name))) {
    if (!isFresh(other, "waiting", host)) rmSync(other, { recursive: true, force: true });
  }
  return names.length;
}

export function isApproved(topic: string, key: string, sessionId: string, host: Host): boolean {
  return isFresh(join(folderOf("approved", sessionId, host), `${topic}.${key}`), "approved", host);
}

/** Whether it was approved. Of two calls at once only one is told so, unless a sandbox keeps the note from changing. */
export function useApproval(topic: string, key: string, sessionId: string, host: Host): boolean {
  if (!isApproved(topic, key, sessionId, host)) return false;
  try {
    unlinkSync(join(folderOf("approved", sessionId, host), `${topic}.${key}`));
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ENOENT";
  }
}

function note(folder: string, topic: string, keys: string[]): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const key of keys) writeFileSync(join(folder, `${topic}.${key}`), "");
}

function isFresh(path: string, stage: Stage, { now }: Host): boolean {
  return now - (statOf(path)?.mtimeMs ?? -Infinity) <= LIFE_MS[stage];
}

function folderOf(stage: Stage, sessionId: string, host: Host): string {
  return join(userStateFolder(host), "replies", sessionId.replace(/[^\w-]/g, "_") || "unknown", stage);
}
