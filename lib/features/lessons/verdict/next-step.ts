// A lesson starts as a rule, becomes a guard when it keeps being broken, and goes when it no longer earns its place.
import { isDeepStrictEqual } from "node:util";
import type { Guard } from "../../guards/schema.ts";
import type { Lesson } from "../lesson.ts";
import type { Standing } from "./review.ts";
import { watchOf } from "./watch.ts";

/** About a month of daily work. */
const IDLE_SESSIONS = 30;

export interface NextStep {
  /** As the keys of a proposal name them. */
  step: "strengthen" | "reword" | "retire";
  why: string;
  /** To start from, where what the lesson watches can be guarded. */
  guard?: Guard;
}

export function nextStepOf({ lesson, verdict, since, rules, tokens }: Omit<Standing, "next">): NextStep | undefined {
  if (rules.length > 0 && rules.every(({ state }) => state === "gone") && !lesson.guard) {
    return { step: "retire", why: "its rule is no longer there" };
  }
  if (rules.some(({ stale }) => stale)) return { step: "reword", why: "its rule names something that is not there" };
  if (verdict.name === "not working") return remedyFor(lesson);
  if (verdict.name === "no chance to fail yet" && since.sessions >= IDLE_SESSIONS && tokens > 0) {
    return { step: "retire", why: `it cost context in ${since.sessions} sessions and applied to none` };
  }
  return undefined;
}

function remedyFor(lesson: Lesson): NextStep | undefined {
  const { guard, rules } = lesson;
  if (!guard) return { step: "strengthen", why: "the rule keeps being broken", guard: guardFor(lesson) };
  if (guard.action === "warn" && guard.on !== "output") {
    return { step: "strengthen", why: "its warning is being ignored", guard: { ...guard, action: "deny" } };
  }
  if (guard.on === "output" && rules.length > 0) {
    return { step: "reword", why: "the guard only helps afterwards, and the rule does not prevent it" };
  }
  if (deniesAllItWatches(lesson)) return undefined;
  if (guard.action === "ask" && guardsAllItWatches(lesson)) {
    return { step: "retire", why: "the calls that its guard asks about keep being let through" };
  }
  return { step: "strengthen", why: "it keeps happening in a way that its guard does not stop" };
}

/** Then a relapse means that the guard was not running, and no other guard would do better. */
export function deniesAllItWatches(lesson: Lesson): boolean {
  return lesson.guard?.action === "deny" && lesson.guard.on !== "unverified" && guardsAllItWatches(lesson);
}

function guardsAllItWatches({ guard, watch }: Lesson): boolean {
  const { chance: _chance, ...matcher } = watch ?? {};
  return guard !== undefined && isDeepStrictEqual(matcher, watchOf(guard));
}

function guardFor({ watch }: Lesson): Guard | undefined {
  if (!watch) return undefined;
  const { chance: _chance, ...matcher } = watch;
  const says = { action: "deny", message: "<what to do instead>" } as const;
  if (matcher.on === "claim") return { on: "unverified", check: matcher.check ?? "tests", before: "stop", ...says };
  if (matcher.on !== "failure" && matcher.on !== "output") return { ...matcher, ...says };
  const { command, contains } = matcher;
  if (contains) return { on: "output", contains, command, ...says, action: "warn" };
  return command && { on: "command", ...command, ...says };
}
