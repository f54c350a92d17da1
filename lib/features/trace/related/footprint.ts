// What a session leaves that another can be tied to. It is small, so that many sessions need not be held at once.

import type { Call, Interval, Session } from "../../../session/model.ts";
import { filesEdited, outsideOwnTurns, relativePath, stepsOf, workOf } from "../../../session/query.ts";
import { actionOf, hasRole } from "../../../shell/action.ts";
import { segmentsIn, segmentsOf } from "../../../shell/segments.ts";
import { foldersOf } from "../../../shell/writes.ts";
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

export function footprintOf(session: Session, title: string): Footprint {
  const { id, client, file, cwd, forkedFrom, startedAt, endedAt, active } = session;
  const work = workOf(session).sort((a, b) => a.at - b.at);
  const pathsOf = (call: Call, files: string[]): [string, Touch][] =>
    files.map((path) => [relativePath(session, path).replaceAll("\\", "/").replace(/^\.\//, ""), touch(call)]);
  const plans = session.turns.filter(({ opener }) => opener === "plan");
  const counts = outsideOwnTurns(session);
  const openings = [...plans, ...session.human].filter(counts);
  const remarks = stepsOf(session)
    .filter(counts)
    .flatMap((step) => step.remarks);
  const mentioned = (place: Touch, text: string, opening: boolean): [string, Touch & { opening: boolean }][] =>
    [...text.matchAll(SESSION_ID)].map(([id]) => [id, { ...touch(place), opening }]);
  return {
    ...{ id, client, file, cwd, forkedFrom, startedAt, endedAt, active, title },
    responses: new Map(session.main.steps.map((step) => [`${step.messageId} ${step.at}`, touch(step)])),
    gitChanges: work.flatMap(gitChangesOf),
    mentions: firsts([
      ...openings.flatMap((opening) => mentioned(opening, opening.text, true)),
      ...remarks.flatMap((remark) => mentioned(remark, remark.text, false)),
      ...work.flatMap((call) => mentioned(call, call.subject, false)),
    ]),
    edited: firsts(work.flatMap((call) => pathsOf(call, [...filesEdited([call]), ...documentsOf(call, "written")]))),
    read: firsts(work.flatMap((call) => pathsOf(call, filesRead(call)))),
    named: firsts(openings.flatMap((opening) => namesIn(opening.text).map((name) => [name, touch(opening)]))),
    plansMade: firsts(work.flatMap((call) => plansIn(call).map((plan) => [planKey(plan), touch(call)]))),
    plansGiven: firsts(plans.map((turn) => [planKey(turn.text.slice(turn.text.indexOf("\n") + 1)), touch(turn)])),
  };
}

function touch({ cite, at }: Touch): Touch {
  return { cite, at };
}

function firsts<Value>(entries: [string, Value][]): Map<string, Value> {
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
