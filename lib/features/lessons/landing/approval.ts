// An agent's `apply` or `undo` writes only a change that the gate has put to the person. The gate notes its question
// in the user's state folder, and the client runs the command only after a yes. After a no the note must not serve
// another command: the gate deletes it at the session's next call, and it lapses once its own call has a result.
// Where a hook cannot ask, the person types their approval instead: see reply.ts.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { hasResultOf } from "../../../clients/hooks.ts";
import { codingAgents, runningAgent } from "../../../clients/registry.ts";
import { isWritable, jsonOf, namesIn, statOf, textOf } from "../../../util/files.ts";
import { hashOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import { userStateFolder } from "../../../util/private-files.ts";
import { replaceFile } from "../../../util/replace-file.ts";
import { singleQuoted } from "../../../util/text.ts";
import { APPROVE, useApproval } from "../../../util/typed-approval.ts";
import { UserError } from "../../../util/user-error.ts";

const QUESTION_LIFE_MS = 24 * 3600_000;
const LAUNCHER = fileURLToPath(new URL("../../../../bin/afteraction", import.meta.url));

/** The topic of typed approvals for `apply` and `undo`. Only the latest such question can be answered. */
export const CHANGE = "change";

/** What a yes is given to. */
export interface Request {
  checkout: string;
  /** The launcher's arguments that make this change. */
  args: string[];
  /** Whatever else settles what would be written. */
  content?: unknown;
}

const questionSchema = z.object({
  requests: z.array(z.string()),
  callId: z.string(),
  transcript: z.string().optional(),
});

export interface AskedCall {
  sessionId: string;
  callId: string;
  transcript?: string;
}

/** For the gate: notes that the person is being asked about these changes. */
export function noteQuestion(requests: Request[], { sessionId, callId, transcript }: AskedCall, host: Host): void {
  const folder = folderOf(host);
  for (const name of namesIn(folder)) if (hasLapsed(join(folder, name), host)) rmSync(join(folder, name));
  const question = { requests: requests.map(keyOf), callId, transcript };
  replaceFile(join(folder, fileName(sessionId)), JSON.stringify(question), { private: true });
}

/** Throws unless a person runs this process, or was asked about this very change for the call that runs it. */
export function requireApproval(request: Request, host: Host, args = request.args): void {
  const agent = runningAgent(host);
  if (!agent) return;
  const names = agent.sessionId ? [fileName(agent.sessionId)] : namesIn(folderOf(host));
  if (agent.canAsk && names.some((name) => useQuestion(join(folderOf(host), name), keyOf(request), host))) return;
  const replying = codingAgents().flatMap((client) => (client.hooksCanAsk ? [] : (client.runningSession(host) ?? [])));
  if (replying.some(({ sessionId }) => sessionId && useApproval(CHANGE, keyOf(request), sessionId, host))) return;
  const plainly = `the command is written out plainly, as \`afteraction ${args.join(" ")}\``;
  const cause = agent.canAsk
    ? `afteraction's hook asks them only where the plugin's hooks run and ${plainly}, after any that it depends on has finished.`
    : replying.length
      ? `afteraction hears their \`${APPROVE}\` only where they have trusted its hooks, which \`/hooks\` lets them do, and ${plainly}.`
      : "This client cannot ask on afteraction's behalf.";
  throw new UserError(
    `Nothing was changed, because the person was not asked about this change. ${cause} ${howToRunByHand(args, host)}`,
  );
}

/** A person's terminal does not have the plugin on its PATH. */
export function howToRunByHand(args: string[], { cwd }: Host): string {
  const quoted = (word: string): string =>
    /^[\w./,:=@+-]+$/.test(word) ? word : process.platform === "win32" ? `"${word}"` : singleQuoted(word);
  // Windows PowerShell has no `&&`.
  const then = process.platform === "win32" ? "\n  " : " && ";
  const command = `cd ${quoted(cwd)}${then}node ${[LAUNCHER, ...args].map(quoted).join(" ")}`;
  return `Do not work around this. The person can run it in a terminal of their own:\n\n  ${command}\n`;
}

function useQuestion(file: string, key: string, host: Host): boolean {
  const question = questionSchema.safeParse(jsonOf(file)).data;
  if (!question?.requests.includes(key) || hasLapsed(file, host)) return false;
  if (question.transcript && hasResultOf(question.callId, textOf(question.transcript) ?? "")) return false;
  const requests = question.requests.filter((other) => other !== key);
  // A sandbox keeps the note from being changed, and so from being forged.
  if (!isWritable(folderOf(host))) return true;
  if (requests.length) replaceFile(file, JSON.stringify({ ...question, requests }), { private: true });
  else rmSync(file, { force: true });
  return true;
}

function hasLapsed(file: string, { now }: Host): boolean {
  return now - (statOf(file)?.mtimeMs ?? now) > QUESTION_LIFE_MS;
}

export function keyOf({ checkout, args, content }: Request): string {
  return hashOf(JSON.stringify([checkout, args, content]));
}

function folderOf(host: Host): string {
  return join(userStateFolder(host), "asked");
}

function fileName(sessionId: string): string {
  return sessionId.replace(/[^\w-]/g, "_");
}
