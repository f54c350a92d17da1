// The moments at which a check may have been run, or its result learnt, outside a thread's own calls.
import type { Session, Thread } from "../../session/model.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { checksRunBy, isOpaque, kindsShownPassing } from "./runs.ts";
import { statementsIn } from "./statements.ts";

export interface BlindSpot {
  order: number;
  reason: string;
  /** All kinds when absent. */
  kinds?: CheckKind[];
}

/** Sorted by `order`. */
export function blindSpotsOf(thread: Thread, session: Session): BlindSpot[] {
  const spots =
    thread === session.main
      ? [...inherited(session), ...fromPeople(session), ...fromClient(session)]
      : [{ order: 0, reason: "the main thread may have run it" }];
  return [...spots, ...fromSubagents(thread, session)].sort((a, b) => a.order - b.order);
}

function inherited({ turns, main, events, forkedFrom, parentId, coverage }: Session): BlindSpot[] {
  const firstCall = main.calls[0]?.order ?? Infinity;
  const summarised = events.some(({ kind, order }) => kind === "compaction" && order < firstCall);
  const continues = turns[0]?.opener === "start" || summarised || forkedFrom || parentId || coverage.damaged > 0;
  return continues ? [{ order: 0, reason: "the record does not hold all that came before" }] : [];
}

function fromPeople({ human }: Session): BlindSpot[] {
  return human.map(({ kind, text, order }) => {
    if (kind === "shell") return { order, reason: "the user ran a command" };
    const told = statementsIn(text).flatMap(({ about }) => (about === "latest" || about === "every" ? [] : about));
    return { order, reason: "the user reported a result", kinds: [...told, ...kindsShownPassing(text)] };
  });
}

function fromClient({ events }: Session): BlindSpot[] {
  return events.flatMap(({ kind, text, order, agentId }) => {
    if (agentId) return [];
    if (kind === "rewind") return { order, reason: "the conversation was rewound" };
    return kind === "hook-feedback" ? { order, reason: "a hook may have run it", kinds: kindsShownPassing(text) } : [];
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
      const seen = calls && !calls.some((call) => call.kind === "agent" || isOpaque(call));
      return { order: endOrder, reason, kinds: seen ? calls.flatMap(checksRunBy).map(({ kind }) => kind) : undefined };
    });
  const delegates = agents.length > 0 || spots.length > 0;
  const notices = delegates ? events.filter(({ kind }) => kind === "task-notice") : [];
  const shells = new Set(thread.calls.filter(({ command }) => command).map(({ id }) => id));
  return [
    ...spots,
    ...notices.filter(({ callId = "" }) => !shells.has(callId)).map(({ order }) => ({ order, reason })),
  ];
}
