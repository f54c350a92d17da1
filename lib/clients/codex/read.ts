import { basename, dirname, join, sep } from "node:path";
import { finishDraft, startAgent, startDraft, warn } from "../../session/draft.ts";
import type { Agent, Session } from "../../session/model.ts";
import { count } from "../../util/format.ts";
import { unlessUnreadable } from "../files.ts";
import { startKeeper } from "../keep.ts";
import type { ReadOptions } from "../source.ts";
import { warnOfGaps } from "../unread.ts";
import { type Reading, startReading } from "./reading.ts";
import { parentOf } from "./records.ts";
import { dayOf, filesById, idInName, metaOf, namesUnder, ROLLOUT_FOLDERS, rolloutsIn } from "./rollouts.ts";
import { readThread } from "./thread.ts";

/** A subagent can start one of its own after the session's last record. */
const CHILD_GRACE_MS = 3_600_000;
/** A day's length, and the most that a time zone can add to it. */
const DAY_MARGIN_MS = (24 + 14) * 3_600_000;

/** Reads a Codex rollout, with the threads that it started, into the model. */
export function readCodex(file: string, options: ReadOptions = {}): Session {
  const draft = startDraft("codex", file);
  const { session } = draft;
  const reading = startReading(draft, startKeeper(draft, options));
  readThread(reading, file);
  session.id ||= idInName(basename(file)) ?? basename(file).replace(/\.jsonl.*/, "");
  if (session.parentId) warn(draft, `This is a subagent's or a reviewer's thread of session ${session.parentId}.`);
  if (reading.mayHaveChildren) readChildren(reading);
  warnOfGaps(session);
  return finishDraft(draft);
}

function readChildren({ draft, keeper, spawned }: Reading): void {
  const { session } = draft;
  const family = new Set([session.id]);
  const last = session.endedAt + CHILD_GRACE_MS;
  const near = rolloutsNear(session.file, startOf(session.id), last);
  const candidates = [...near].filter(([id]) => id > session.id && startOf(id) <= last);
  session.inputs.push(dirname(session.file));
  // In the order they began, so that a thread is read before those that it started.
  for (const [id, file] of candidates.sort(([a], [b]) => (a < b ? -1 : 1))) {
    unlessUnreadable(() => {
      const meta = metaOf(file);
      // The client's own judge of approval requests is no delegated work.
      if (!family.has(parentOf(meta) ?? "") || JSON.stringify(meta.source).includes('"guardian"')) return;
      family.add(id);
      session.inputs.push(file);
      readThread({ ...startReading(draft, keeper), spawned }, file, agentFor(id));
    });
  }
  const missing = [...spawned.keys()].filter((id) => !family.has(id)).length;
  const reviews = session.turns.filter(({ command }) => command === "review").length;
  const unseen = missing + Math.max(0, reviews - session.agents.filter(({ callId }) => !callId).length);
  if (unseen) {
    warn(draft, `${count(unseen, "subagent")} left no transcript here, so their calls and cost are not counted.`);
  }

  // A reviewer has no call. It hangs on the step that reports its findings.
  function agentFor(id: string): Agent {
    const report = session.main.steps.find(({ at }) => at >= startOf(id));
    return startAgent(draft, id, report?.at ?? Infinity, spawned.get(id));
  }
}

/** The rollouts of the Codex home that a file lies in, but for those of other days, or else those beside it. */
function rolloutsNear(file: string, first: number, last: number): Map<string, string> {
  const parts = file.split(sep);
  const index = parts.findLastIndex((part) => ROLLOUT_FOLDERS.includes(part));
  if (index < 0 || index < parts.length - 5) return rolloutsIn([dirname(file)], 0);
  const folders = ROLLOUT_FOLDERS.map((folder) => join(parts.slice(0, index).join(sep), folder));
  const isOtherDay = (day: number): boolean => day < first - DAY_MARGIN_MS || day > last + DAY_MARGIN_MS;
  return filesById(namesUnder(folders, { skips: (folder) => isOtherDay(dayOf(folder)) }));
}

/** A thread's id is a UUID of version 7, which begins with the time. */
function startOf(id: string): number {
  return Number.parseInt(id.slice(0, 13).replace("-", ""), 16);
}
