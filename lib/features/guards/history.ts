// A session of the history as guards would have met it.

import { checkoutsOf } from "../../clients/project.ts";
import type { Walked } from "../../history/forks.ts";
import { type History, placesIn } from "../../history/walk.ts";
import { markOf } from "../../session/marks.ts";
import type { Placed } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import type { SessionSummary } from "../patterns/summariser.ts";
import { type Recording, recordingOf } from "./fires.ts";

export interface Visit extends Recording {
  claims: SessionSummary["claims"];
  /** False for what a fork copied. */
  isNew(place: Placed): boolean;
  /** It holds a call that is new and not afteraction's own. */
  holdsWork: boolean;
}

/**
 * Gives each session's visit, or undefined where its calls cannot be read.
 * With `commands`, a visit serves only matchers that look at nothing else.
 */
export function visitorOf(
  history: History<SessionSummary>,
  part?: "calls" | "commands",
): (walked: Walked<SessionSummary>) => Visit | undefined {
  const checkouts = history.project ? checkoutsOf(history.project) : [];
  return (walked) => {
    const session = history.callsOf(walked.summary, part);
    if (!session) return undefined;
    const isNew = isNewIn(history, walked);
    const holdsWork = holdsNewWork(history, walked, isNew);
    return { ...recordingOf(session, checkouts), claims: walked.summary.claims, isNew, holdsWork };
  };
}

export function holdsNewWork(
  history: History<SessionSummary>,
  walked: Walked<SessionSummary>,
  isNew: Visit["isNew"],
): boolean {
  const fork = walked.originals.length > 0 ? history.callsOf(walked.summary) : undefined;
  return fork ? workOf(fork).some(isNew) : walked.summary.turns.length > 0;
}

export function isNewIn(history: History<SessionSummary>, { originals }: Walked<SessionSummary>): Visit["isNew"] {
  const places = originals.flatMap((original) => {
    const session = history.callsOf(original);
    return [...original.claims, ...(session ? placesIn(session) : [])];
  });
  const copied = new Set(places.map((place) => markOf(place)));
  return (place) => copied.size === 0 || !copied.has(markOf(place));
}
