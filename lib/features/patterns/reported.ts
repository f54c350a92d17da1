// A pattern as reports show it: with its id, the instructions that mention it, and in its final order.
import { checksumOf } from "../../util/hash.ts";
import type { Pattern } from "./find.ts";
import type { InstructionMention } from "./instruction-mentions.ts";

const ID_DIGITS = 6;
/** A missing path that the instructions name matters more, since they send every session there. */
const MISLED_WEIGHT = 3;
const CHEAP_MS_PER_SESSION = 60_000;

export interface ReportedPattern extends Pattern {
  /** Names it on the command line. It stays the same from run to run. */
  id: string;
  instructions: InstructionMention[];
}

/** The most important first, and cheap slips and feedback on plans last. */
export function reportedPatterns(patterns: Pattern[], mentions: Map<Pattern, InstructionMention[]>): ReportedPattern[] {
  return patterns
    .map((pattern) => {
      const instructions = mentions.get(pattern) ?? [];
      const misled = pattern.kind === "missing-path" && instructions.length > 0 && pattern.cause.includes("/");
      const score = pattern.score * (misled ? MISLED_WEIGHT : 1);
      return { ...pattern, score, id: checksumOf(pattern.key).slice(-ID_DIGITS), instructions };
    })
    .sort((a, b) => Number(isAside(a)) - Number(isAside(b)) || b.score - a.score);
}

function isAside(pattern: Pattern): boolean {
  return isCheapSlip(pattern) || isPlanFeedback(pattern);
}

/** The client records feedback on a plan as a refusal of the tool that presents it. */
export function isPlanFeedback({ kind, routine, cause }: Pattern): boolean {
  return kind === "refused" && routine && /^exit_?plan_?mode$/i.test(cause);
}

export function isCheapSlip({ kind, lostMs, sessions }: Pattern): boolean {
  return kind === "slip" && lostMs < CHEAP_MS_PER_SESSION * sessions.length;
}
