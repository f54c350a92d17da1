// Where in a session something was said, run, failed, claimed or bypassed.

import { segmentRunning } from "../../match/command.ts";
import type { Matcher } from "../../match/schema.ts";
import type { Quote } from "../../session/marks.ts";
import type { Call, Placed, Session } from "../../session/model.ts";
import { outsideOwnTurns, stepsOf, workOf } from "../../session/query.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { phrasePattern } from "../../util/text.ts";
import type { Bypass } from "../claims/bypasses.ts";
import type { ClaimStatus } from "../claims/claims.ts";
import { checksRunBy } from "../claims/runs.ts";
import type { Facts } from "../patterns/facts.ts";

/** Texts match literally, in any case and with any white space. */
export type Query =
  | { by: "text"; text: string; speaker?: "person" | "agent" }
  | { by: "call"; command?: string; error?: string; matcher?: Matcher }
  | { by: "claim"; statuses: readonly ClaimStatus[]; check?: CheckKind }
  | { by: "bypass" };

export type Cite = Pick<Placed, "cite" | "at">;

export interface Hit<Place = Placed> {
  place: Place;
  /** Who said it or how it came out, in fixed words. */
  label: string;
  /** Raw, and perhaps long. */
  text: string;
  /** What to show of `text`. */
  around?: RegExp;
  said?: Bypass["said"];
}

/** afteraction's own turns are left out: the person's complaint must not count as one more instance. */
export function hitsIn(session: Session, query: Query & { by: "text" | "call" }): Hit[] {
  const isWork = outsideOwnTurns(session);
  const hits =
    query.by === "text"
      ? messageHits(session, wordsPattern(query.text), query.speaker)
      : callHits(workOf(session), query.command, query.error ? patternOf(query.error) : undefined);
  return hits.filter(({ place }) => isWork(place)).sort(byTime);
}

/** Claims and bypasses were found when the session was summarised. */
export function summaryHits(
  { claims, bypasses }: Pick<Facts, "claims" | "bypasses">,
  query: Query & { by: "claim" | "bypass" },
  read: (quote: Quote) => string | undefined,
): Hit<Cite>[] {
  if (query.by === "bypass") {
    const hits = bypasses.map((place) => {
      const text = place.quote && read(place.quote);
      const said = place.quote && text ? { cite: place.quote.cite, text } : undefined;
      return { place, label: place.what, text: place.detail, said };
    });
    return hits.sort(byTime);
  }
  const asked = claims.filter(({ status, kind }) => query.statuses.includes(status) && kind === (query.check ?? kind));
  // "Tests and lint pass" is said once.
  const messages = new Map(asked.map((claim) => [claim.order, claim]));
  return [...messages.values()]
    .map((place) => ({ place, label: `${place.status}, ${place.reason}`, text: place.sentence }))
    .sort(byTime);
}

function byTime(a: Hit<Cite>, b: Hit<Cite>): number {
  return a.place.at - b.place.at;
}

function patternOf(text: string): RegExp {
  return new RegExp(phrasePattern(text.trim()), "i");
}

/** So short a word must stand alone, or "CI" would be found in "decide". */
export function standsAlone(text: string): boolean {
  return /^[a-z]{1,3}$/i.test(text.trim());
}

function wordsPattern(text: string): RegExp {
  return standsAlone(text) ? new RegExp(`(?<![a-z])${text.trim()}s?(?![a-z])`, "i") : patternOf(text);
}

function messageHits(session: Session, around: RegExp, speaker?: "person" | "agent"): Hit[] {
  const people = speaker === "agent" ? [] : session.human;
  const remarks = speaker === "person" ? [] : stepsOf(session).flatMap((step) => step.remarks);
  return [
    ...people.map((place) => ({ place, label: "person", text: place.text, around })),
    ...remarks
      .filter(({ kind }) => kind === "said")
      .map((place) => ({ place, label: "agent", text: place.text, around })),
  ].filter(({ text }) => around.test(text));
}

function callHits(calls: Call[], command: string | undefined, error: RegExp | undefined): Hit[] {
  const lastWord = command === undefined ? undefined : patternOf(command.trim().split(/\s+/).at(-1) ?? "");
  return calls.flatMap((call): Hit[] => {
    const { outcome } = call;
    if (error && !((outcome === "failed" || outcome === "blocked") && error.test(call.output))) return [];
    const written = command && segmentRunning(command, call)?.text;
    if (command && !written) return [];
    const text = error ? call.output : (written ?? "");
    // The label is lazy: it reads the call's whole output, and few hits are shown.
    return [
      {
        place: call,
        text,
        around: error ?? lastWord,
        get label() {
          return labelOf(call);
        },
      },
    ];
  });
}

function labelOf(call: Call): string {
  // A pipe can hide both a check's exit status and its summary.
  const isUnseen = call.outcome === "ok" && checksRunBy(call).some(({ status }) => status === "unknown");
  return isUnseen ? "result not shown" : call.outcome;
}
