// Which of a session's calls and claims are its own, and not copied by a fork.
import type { HistoryEntry } from "../../history/forks.ts";
import { type History, placesIn } from "../../history/walk.ts";
import { markOf } from "../../session/marks.ts";
import type { Placed } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import type { SessionSummary } from "./summariser.ts";

export function holdsNewWork(
  history: History<SessionSummary>,
  entry: HistoryEntry<SessionSummary>,
  isNew: (place: Placed) => boolean,
): boolean {
  const fork = entry.originals.length > 0 ? history.callsOf(entry.summary) : undefined;
  return fork ? workOf(fork).some(isNew) : entry.summary.turns.length > 0;
}

/** A test that is false for what a fork copied from its originals. */
export function isNewIn(
  history: History<SessionSummary>,
  { originals }: HistoryEntry<SessionSummary>,
): (place: Placed) => boolean {
  const places = originals.flatMap((original) => {
    const session = history.callsOf(original);
    return [...original.claims, ...(session ? placesIn(session) : [])];
  });
  const copied = new Set(places.map((place) => markOf(place)));
  return (place) => copied.size === 0 || !copied.has(markOf(place));
}
