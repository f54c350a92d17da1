// The moments at which a check may have been run, or its result learnt, outside a thread's own calls.

import type { Call, Session, Thread } from "../../session/model.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { flatMap } from "../../util/collections.ts";
import { checksRunBy, isOpaque, showsPassing } from "./runs.ts";
import type { Doubt } from "./standing.ts";
import { statementsIn } from "./statements.ts";

export interface BlindSpot {
  order: number;
  doubt: Doubt;
}

function spot(order: number, reason: string, concerns: (kind: CheckKind) => boolean = () => true): BlindSpot {
  return { order, doubt: (kind) => (concerns(kind) ? reason : undefined) };
}

/** Sorted by `order`. */
export function blindSpotsOf(thread: Thread, session: Session): BlindSpot[] {
  const spots =
    thread === session.main
      ? [...inherited(session), ...fromPeople(session), ...fromClient(session)]
      : [spot(0, "the main thread may have run it")];
  return [...spots, ...fromSubagents(thread, session)].sort((a, b) => a.order - b.order);
}

function inherited({ turns, main, events, forkedFrom, parentId, coverage }: Session): BlindSpot[] {
  const firstCall = main.calls[0]?.order ?? Infinity;
  const summarised = events.some(({ kind, order }) => kind === "compaction" && order < firstCall);
  const continues = turns[0]?.opener === "start" || summarised || forkedFrom || parentId || coverage.damaged > 0;
  return continues ? [spot(0, "the record does not hold all that came before")] : [];
}

function fromPeople({ human }: Session): BlindSpot[] {
  return human.map(({ kind, text, order }) => {
    if (kind === "shell") return spot(order, "the user ran a command");
    const tellsOf = (check: CheckKind): boolean =>
      statementsIn(text).some(({ about }) => about === check) || showsPassing(text, check);
    return spot(order, "the user reported a result", tellsOf);
  });
}

function fromClient({ events }: Session): BlindSpot[] {
  return flatMap(events, ({ kind, text, order, agentId }) => {
    if (agentId) return [];
    if (kind === "rewind") return [spot(order, "the conversation was rewound")];
    return kind === "hook-feedback"
      ? [spot(order, "a hook may have run it", (check) => showsPassing(text, check))]
      : [];
  });
}

/** A subagent in the background reports later, so each notice of a finished task renews the doubt. */
function fromSubagents(thread: Thread, { agents, events }: Session): BlindSpot[] {
  const reason = "a subagent may have run it";
  const byCall = new Map(agents.map((agent) => [agent.callId, agent]));
  const spots = thread.calls
    .filter(({ kind, outcome }) => kind === "agent" && outcome !== "refused" && outcome !== "blocked")
    .map(({ id, endOrder }): BlindSpot => {
      const calls = byCall.get(id)?.calls;
      const mayRun = (call: Call, check: CheckKind): boolean =>
        call.kind === "agent" || isOpaque(call) || checksRunBy(call).some(({ kind }) => kind === check);
      return spot(endOrder, reason, (check) => calls?.some((call) => mayRun(call, check)) ?? true);
    });
  if (agents.length === 0 && spots.length === 0) return [];
  const notices = events.filter(({ kind }) => kind === "task-notice");
  const shells = new Set(thread.calls.filter(({ command }) => command).map(({ id }) => id));
  return [
    ...spots,
    ...notices.filter(({ callId = "" }) => !shells.has(callId)).map(({ order }) => spot(order, reason)),
  ];
}
