// Finds the sessions that one may be related to, and reduces each to a footprint: the ids, files, plans and times that
// can tie it to another. Footprints are small, so that whole sessions need not be held at once.

import { lastActiveOf, readTranscript } from "../../../clients/catalog.ts";
import type { Transcript } from "../../../clients/client.ts";
import { transcriptsWithPrefix } from "../../../clients/target.ts";
import { transcriptsIn } from "../../../history/scope.ts";
import { titleOf } from "../../../output/session-frame.ts";
import type { Call, Interval, Session } from "../../../session/model.ts";
import { filesEdited, outsideOwnTurns, relativePath, stepsOf, workOf } from "../../../session/query.ts";
import { actionOf, hasRole } from "../../../shell/action.ts";
import { segmentsIn, segmentsOf } from "../../../shell/segments.ts";
import { foldersOf } from "../../../shell/writes.ts";
import type { Host } from "../../../util/host.ts";
import { copyOf } from "../../../util/text.ts";
import { wasRun } from "../../claims/runs.ts";

export interface Touch {
  cite: string;
  at: number;
}

/** A git command that changes the index, the work tree or the branch. */
export interface GitChange extends Touch {
  action: string;
  folder: string;
}

export interface Footprint
  extends Pick<Session, "id" | "client" | "file" | "cwd" | "forkedFrom" | "startedAt" | "endedAt"> {
  title: string;
  active: Interval[];
  /** Each model response, in order, by id and time. A fork's copies keep both. */
  responses: Map<string, Touch>;
  gitChanges: GitChange[];
  /** What looks like a session id or its first eight digits. `opening` is in a prompt or a plan. */
  mentions: Map<string, Touch & { opening: boolean }>;
  /** By path, relative to the session's folder so that worktrees compare. Each holds the first time. */
  edited: Map<string, Touch>;
  read: Map<string, Touch>;
  /** The documents that the person named, by file name. */
  named: Map<string, Touch>;
  /** The start of each plan that the agent put up for approval, and of each that opened a turn. */
  plansMade: Map<string, Touch>;
  plansGiven: Map<string, Touch>;
}

export const DOCUMENT = /\.(?:mdx?|markdown|txt|org|rst|adoc)$/i;
const SESSION_ID = /\b[0-9a-f]{8}(?:(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?\b/g;
const PLAN_KEY_LENGTH = 200;

/** About two seconds of reading. */
const MAX_BYTES = 120_000_000;
const MAX_SESSIONS = 150;
const MAX_IDS_LOOKED_UP = 20;
const TRANSCRIPT_NAME = /([0-9a-f]{8}-[0-9a-f-]{27})\.jsonl/g;

export interface Nearby {
  own: Footprint;
  others: Footprint[];
  /** Transcripts that were too far off in time, too large or unreadable. */
  unread: number;
  /** The ids of the session it was forked from and of those whose transcripts it names, where they are gone. */
  missing: string[];
}

export function footprintOf(session: Session): Footprint {
  const { id, client, file, cwd, forkedFrom, startedAt, endedAt, active } = session;
  const work = workOf(session).sort((a, b) => a.at - b.at);
  const pathsOf = (call: Call, files: string[]): [string, Touch][] =>
    files.map((path) => [relativePath(session, path).replaceAll("\\", "/").replace(/^\.\//, ""), touch(call)]);
  const plans = session.turns.filter(({ opener }) => opener === "plan");
  const isWork = outsideOwnTurns(session);
  const openings = [...plans, ...session.human].filter(isWork);
  const remarks = stepsOf(session)
    .filter(isWork)
    .flatMap((step) => step.remarks);
  const mentioned = (place: Touch, text: string, opening: boolean): [string, Touch & { opening: boolean }][] =>
    [...text.matchAll(SESSION_ID)].map(([id]) => [id, { ...touch(place), opening }]);
  return {
    ...{ id, client, file, cwd, forkedFrom, startedAt, endedAt, active },
    title: titleOf(session),
    responses: new Map(session.main.steps.map((step) => [`${step.messageId} ${step.at}`, touch(step)])),
    gitChanges: work.flatMap(gitChangesOf),
    mentions: firstByKey([
      ...openings.flatMap((opening) => mentioned(opening, opening.text, true)),
      ...remarks.flatMap((remark) => mentioned(remark, remark.text, false)),
      ...work.flatMap((call) => mentioned(call, call.subject, false)),
    ]),
    edited: firstByKey(
      work.flatMap((call) => pathsOf(call, [...filesEdited([call]), ...documentsOf(call, "written")])),
    ),
    read: firstByKey(work.flatMap((call) => pathsOf(call, filesRead(call)))),
    named: firstByKey(openings.flatMap((opening) => namesIn(opening.text).map((name) => [name, touch(opening)]))),
    plansMade: firstByKey(work.flatMap((call) => plansIn(call).map((plan) => [planKey(plan), touch(call)]))),
    plansGiven: firstByKey(plans.map((turn) => [planKey(turn.text.slice(turn.text.indexOf("\n") + 1)), touch(turn)])),
  };
}

/** The sessions that this one names, wherever they are, then its project's, the nearest in time first. */
export function sessionsNear(session: Session, host: Host, options: { all?: boolean }): Nearby {
  const own = footprintOf(session);
  // A short one is more often a commit's hash.
  const ids = [...own.mentions.keys()].sort((a, b) => b.length - a.length).slice(0, MAX_IDS_LOOKED_UP);
  const named = [session.forkedFrom ?? "", ...ids].flatMap((id) => transcriptsWithPrefix(id, host));
  const project = session.cwd ? transcriptsIn({}, { ...host, cwd: session.cwd }) : [];
  const candidates = new Map([...named, ...nearestFirst(project, session)].map((found) => [found.id, found]));
  candidates.delete(session.id);
  const others: Footprint[] = [];
  let unread = 0;
  let bytes = 0;
  for (const transcript of candidates.values()) {
    if (transcript.file === session.file) continue;
    const affordable = options.all || (bytes + transcript.bytes <= MAX_BYTES && others.length < MAX_SESSIONS);
    const other = affordable ? readTranscript(transcript) : undefined;
    if (affordable) bytes += transcript.bytes;
    if (!other) unread++;
    else if (other.id !== session.id && other.turns.length) others.push(footprintOf(other));
  }
  const cited = session.turns.flatMap(({ text }) => [...text.matchAll(TRANSCRIPT_NAME)].flatMap(([, id]) => id ?? []));
  const sources = [...new Set([session.forkedFrom ?? session.id, ...cited])];
  return { own, others, unread, missing: sources.filter((id) => id !== session.id && !candidates.has(id)) };
}

function touch({ cite, at }: Touch): Touch {
  return { cite, at };
}

function firstByKey<Value>(entries: [string, Value][]): Map<string, Value> {
  const map = new Map<string, Value>();
  for (const [key, value] of entries) if (!map.has(key)) map.set(copyOf(key), value);
  return map;
}

function gitChangesOf(call: Call): GitChange[] {
  if (!call.command?.includes("git") || !wasRun(call)) return [];
  return [...foldersOf(segmentsIn(call), call.cwd ?? "")].flatMap(([segment, folder]) => {
    const elsewhere = segment.args[0] === "-C" || folder.startsWith("$");
    const changes = hasRole(segment, "changesCheckout") && folder && !elsewhere;
    return changes ? { ...touch(call), action: actionOf(segment).name, folder } : [];
  });
}

function filesRead(call: Call): string[] {
  return call.kind === "read" && call.file && call.outcome === "ok" ? [call.file] : documentsOf(call, "read");
}

/** Notes are as often written and read through the shell as with a file tool. */
function documentsOf({ command, dialect, outcome }: Call, how: "read" | "written"): string[] {
  if (!command || outcome !== "ok" || !/\.(?:md|markdown|txt|org|rst|adoc)/i.test(command)) return [];
  const paths = segmentsOf(command, dialect).flatMap((segment) => {
    if (how === "written") return segment.writesTo ?? [];
    return hasRole(segment, "reader") ? segment.args : [];
  });
  return paths.filter((path) => DOCUMENT.test(path));
}

function namesIn(text: string): string[] {
  return text.split(/[^\p{L}\p{N}._-]+/u).flatMap((word) => {
    const name = word.endsWith(".") ? word.slice(0, -1) : word;
    return DOCUMENT.test(name) ? name : [];
  });
}

function plansIn({ kind, input }: Call): string[] {
  const texts = kind === "plan" ? Object.values(input).filter((value) => typeof value === "string") : [];
  return texts.filter((text) => text.length >= PLAN_KEY_LENGTH);
}

function planKey(plan: string): string {
  return plan.trimStart().slice(0, PLAN_KEY_LENGTH);
}

function nearestFirst(transcripts: Transcript[], { startedAt, endedAt }: Session): Transcript[] {
  const timed = transcripts.map((transcript) => {
    const at = lastActiveOf(transcript);
    return { transcript, gap: Math.max(0, startedAt - at, at - endedAt) };
  });
  return timed.sort((a, b) => a.gap - b.gap).map(({ transcript }) => transcript);
}
