// Where in a session something was said, run, failed, claimed or bypassed.
import { segmentRunning } from "../match/command.ts";
import type { Call, Placed, Session } from "../session/model.ts";
import { outsideOwnTurns, stepsOf, workOf } from "../session/query.ts";
import type { CheckKind } from "../shell/checks.ts";
import { type Bypass, findBypasses } from "./bypasses.ts";
import type { ClaimStatus } from "./claims/claim.ts";
import { findClaims } from "./claims/find.ts";
import { checksRunBy } from "./claims/runs.ts";

/** Texts match literally, in any case and with any white space. */
export type Query =
  | { by: "text"; text: string; speaker?: "person" | "agent" }
  | { by: "call"; command?: string; error?: string }
  | { by: "claim"; statuses: readonly ClaimStatus[]; check?: CheckKind }
  | { by: "bypass" };

export interface Hit {
  place: Placed;
  /** Who said it or how it came out, in fixed words. */
  label: string;
  /** Raw, and perhaps long. */
  text: string;
  /** What to show of `text`. */
  around?: RegExp;
  said?: Bypass["said"];
}

/** afteraction's own turns are left out: a complaint is no instance of what it complains about. */
export function hitsIn(session: Session, query: Query): Hit[] {
  const counts = outsideOwnTurns(session);
  return candidates(session, query)
    .filter(({ place }) => counts(place))
    .sort((a, b) => a.place.at - b.place.at);
}

function candidates(session: Session, query: Query): Hit[] {
  switch (query.by) {
    case "text":
      return messageHits(session, patternOf(query.text), query.speaker);
    case "call":
      return callHits(workOf(session), query.command, query.error ? patternOf(query.error) : undefined);
    case "bypass":
      return findBypasses(session).map(({ call, what, detail, said }) => ({
        place: call,
        label: what,
        text: detail,
        said,
      }));
    case "claim": {
      const claims = findClaims(session).filter(
        ({ status, kind }) => query.statuses.includes(status) && kind === (query.check ?? kind),
      );
      // "Tests and lint pass" is said once.
      const messages = new Map(claims.map((claim) => [claim.order, claim]));
      return [...messages.values()].map((claim) => ({
        place: claim,
        label: `${claim.status}, ${claim.reason}`,
        text: claim.sentence,
      }));
    }
  }
}

function patternOf(text: string): RegExp {
  const words = text.trim().split(/\s+/);
  return new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(String.raw`\s+`), "i");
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
    const { outcome, output } = call;
    if (error && !((outcome === "failed" || outcome === "blocked") && error.test(output))) return [];
    const written = command && segmentRunning(command, call)?.text;
    if (command && !written) return [];
    // A pipe can hide both a check's exit status and its summary.
    const isUnseen = outcome === "ok" && checksRunBy(call).some(({ status }) => status === "unknown");
    const label = isUnseen ? "result not shown" : outcome;
    return [{ place: call, label, text: error ? output : (written ?? ""), around: error ?? lastWord }];
  });
}
