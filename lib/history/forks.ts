// A fork repeats its original's records. Each record counts once, for the session that made it.
import { isSecondary } from "../clients/registry.ts";
import type { Marked } from "../session/marks.ts";
import { compareText } from "../util/collections.ts";
import type { SummaryHead } from "./summary.ts";

/** What sessions are ordered by. A file's time of writing is no use: a title, a copy or a restore changes it. */
interface Extent {
  id: string;
  file: string;
  endedAt: number;
  bytes: number;
}

export interface HistoryEntry<Summary> {
  summary: Summary;
  /** The earlier sessions that it shares records with. Most have none. */
  originals: Summary[];
}

/**
 * Opens each item in turn: the earliest to end first, and a fork after the session that it names. A fork that has to
 * wait is opened again, so that only one is held at a time.
 */
export function* originalsFirst<Item, Opened extends { forkedFrom?: string } | undefined>(
  items: Item[],
  extentOf: (item: Item) => Extent,
  open: (item: Item) => Opened,
): Generator<[Item, Opened]> {
  const sorted = items
    .map((item) => ({ item, ...extentOf(item) }))
    .sort((a, b) => a.endedAt - b.endedAt || a.bytes - b.bytes || compareText(a.file, b.file));
  const waiting = new Set(sorted.map(({ id }) => id));
  const deferred = new Map<(typeof sorted)[number], string>();

  function* openNext(next: (typeof sorted)[number]): Generator<[Item, Opened]> {
    const opened = open(next.item);
    if (opened?.forkedFrom && waiting.has(opened.forkedFrom)) return void deferred.set(next, opened.forkedFrom);
    deferred.delete(next);
    waiting.delete(next.id);
    yield [next.item, opened];
    for (const [fork, original] of deferred) if (original === next.id) yield* openNext(fork);
  }

  for (const next of sorted) yield* openNext(next);
  // These name each other in a circle.
  waiting.clear();
  for (const next of deferred.keys()) yield* openNext(next);
}

/** Originals first. Of several summaries of one session, as after a move to a worktree, only the fullest stays. */
export function withOriginals<Summary extends SummaryHead>(summaries: Summary[]): HistoryEntry<Summary>[] {
  const fullestLast = summaries.toSorted(
    (a, b) =>
      Number(isSecondary(b)) - Number(isSecondary(a)) ||
      a.endedAt - b.endedAt ||
      Number(!a.deleted) - Number(!b.deleted) ||
      a.coverage.bytes - b.coverage.bytes,
  );
  const byId = new Map(fullestLast.map((summary) => [summary.id, summary]));
  const extentOf = ({ id, file, endedAt, source }: Summary): Extent => ({ id, file, endedAt, bytes: source.bytes });
  const holders = new Map<string, Summary[]>();
  return [...originalsFirst([...byId.values()], extentOf, (summary) => summary)].map(([summary]) => {
    const originals = new Set(holders.get(summary.forkedFrom ?? ""));
    for (const key of [summary.id, ...summary.marks]) {
      const earlier = holders.get(key) ?? [];
      for (const other of earlier) if (other !== summary) originals.add(other);
      holders.set(key, [...earlier, summary]);
    }
    return { summary, originals: [...originals] };
  });
}

/** Those of a session's items that none of its originals has. */
export function uncopied<Summary, Item extends Marked>(
  { summary, originals }: HistoryEntry<Summary>,
  itemsOf: (summary: Summary) => Item[],
): Item[] {
  if (originals.length === 0) return itemsOf(summary);
  const copied = new Set(originals.flatMap(itemsOf).map(({ mark }) => mark));
  return itemsOf(summary).filter(({ mark }) => !copied.has(mark));
}
