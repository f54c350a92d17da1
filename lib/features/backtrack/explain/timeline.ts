import type { Call, HumanMessage, Session, SessionEvent, Thread } from "../../../session/model.ts";
import { firstIndexWhere } from "../../../util/collections.ts";
import type { Measured } from "../measure.ts";

export type Happening = Call | HumanMessage | SessionEvent;

export interface Surroundings {
  before: Happening[];
  /** What a person or the client did in the middle of it. */
  meanwhile: Happening[];
  after: Happening[];
  /** Gaps in which nothing ran, from just before the backtrack to just after it. */
  pauses: { at: number; ms: number }[];
  /** The tools that its tries used in turn, when there was more than one. */
  toolSwitch?: string[];
}

const EVENTS_EACH_SIDE = 2;
const LONG_PAUSE_MS = 2 * 60_000;

/** What happened in the backtrack's thread on either side of it. */
export function surroundingsOf(
  session: Session,
  thread: Thread,
  { attempts: [first], last, tries }: Measured,
): Surroundings {
  const all = [
    ...near(thread.calls, first, last, ({ kind, own }) => kind !== "notes" && !own),
    ...near(session.human, first, last, ({ agentId }) => agentId === first.agentId),
    ...near(session.events, first, last, ({ agentId }) => agentId === first.agentId),
  ].sort((a, b) => a.order - b.order);
  const before = all.filter(({ order }) => order < first.order).slice(-EVENTS_EACH_SIDE);
  const within = all.filter(({ order }) => order >= first.order && order <= last.order);
  const after = all.filter(({ order }) => order > last.order).slice(0, EVENTS_EACH_SIDE);
  const tools = tries.map(({ tool }) => tool).filter((tool, index, used) => tool !== used[index - 1]);
  const around = [...before, ...within, ...after];
  const [from, to] = [around[0]?.at ?? 0, around.at(-1)?.at ?? 0];
  const switched = session.imported?.toolSwitches.find(({ at }) => at >= first.at && at <= last.endedAt);
  return {
    before,
    meanwhile: within
      .filter((happening) => !("tool" in happening) && happening.kind !== "task-notice")
      .slice(0, EVENTS_EACH_SIDE),
    after,
    pauses:
      session.imported?.pauses.filter(({ at, ms }) => at >= from && at < to && ms >= LONG_PAUSE_MS) ?? pausesIn(around),
    toolSwitch: tools.length > 1 ? tools : switched && [switched.from, switched.to],
  };
}

/** What is worth showing from `first` to `last`, and as much on each side as can be shown. */
function near<Item extends Happening>(
  items: Item[],
  first: Call,
  last: Call,
  isShown: (item: Item) => boolean,
): Item[] {
  let start = firstIndexWhere(items, ({ order }) => order >= first.order);
  let end = firstIndexWhere(items, ({ order }) => order > last.order);
  for (let found = 0; found < EVENTS_EACH_SIDE && start > 0; ) if (isShown(items[--start] as Item)) found++;
  for (let found = 0; found < EVENTS_EACH_SIDE && end < items.length; ) if (isShown(items[end++] as Item)) found++;
  return items.slice(start, end).filter(isShown);
}

function pausesIn(happenings: Happening[]): Surroundings["pauses"] {
  const pauses: Surroundings["pauses"] = [];
  let busyUntil = happenings[0]?.at ?? 0;
  for (const happening of happenings) {
    if (happening.at - busyUntil >= LONG_PAUSE_MS) pauses.push({ at: busyUntil, ms: happening.at - busyUntil });
    busyUntil = Math.max(busyUntil, "tool" in happening && !happening.background ? happening.endedAt : happening.at);
  }
  return pauses;
}
