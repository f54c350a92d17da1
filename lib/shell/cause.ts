import { clean, clip } from "../util/text.ts";
import { CONTINUES, kindOf, LABEL, type LineKind, LOGGED, STOPS_LOADING, TESTS_RAN } from "./cause-lines.ts";

const MAX_LINE = 240;
/** What a line is, shows in its start. */
const READ_OF_LINE = 400;
/** Of a longer output, the middle is not read. */
const READ_OF_EACH_END = 60_000;
/** An exception belongs to a failed test whose name stands within this many lines. */
const NEAR_LINES = 15;
const MAX_CONTINUATIONS = 3;
/** An output of no more lines than this is all message, and is read from its start. */
const SHORT_OUTPUT = 6;
/** With no more lines than this, a failed program has said nothing but why. */
const BARE_MESSAGE = 2;
/** A tool's answer opens with a sentence, and goes on to quote its input. */
const SENTENCE = /^[A-Z][a-z]+ (?:\S+ ){3,}\S*[a-z]\.(?: |$)/;
const SOUNDS_WRONG = /\b(?:not|no|but|cannot|fail\w*|exceeds)\b/i;

/** Straight after an exception, with no passed test to have logged it, this count makes the exception the cause. */
const FAILED_COUNT = /^[1-9]\d* fail/;

const IS_UNFINISHED = /^(?!Diff in ).*:$|: "[^"]*$/;
const PLACE = /^(?:at )?\S+\.\w+[:(]\d\S* /;

/** How well a line explains a failure. From `message` up, it names a cause. */
const RANK = {
  diagnostic: 9,
  loading: 8,
  exception: 7,
  test: 6,
  trouble: 5,
  objection: 4,
  message: 3,
  summary: 2,
  logged: 1,
  none: 0,
};

/** The lines of a failed call's output that name its cause, cleaned, the most telling first. */
export function causeLines(output: string, max = 3): string[] {
  return [...new Set(causesIn(output, max).lines)];
}

export interface Causes {
  /** Repeated lines are kept, so that the answer for a smaller `max` is the start of this one. */
  lines: string[];
  /** How well the first line explains the failure. 0 for a verdict, a count, a log line or a program's last words. */
  rank: number;
  /** How many of the lines, from the first, name a cause or a failed test. */
  named: number;
}

export function causesIn(output: string, max: number): Causes {
  const lines = linesOf(output);
  const kinds = lines.map(kindOf);
  if (isToolsAnswer(lines)) return { lines: [clip(lines[0] ?? "", MAX_LINE)], rank: RANK.diagnostic, named: 1 };
  const ranks = ranksOf(lines, kinds);
  const ranked = [...lines.keys()].filter((at) => ranks[at]).sort((a, b) => (ranks[b] ?? 0) - (ranks[a] ?? 0));
  const [best] = ranked;
  if (best === undefined) return { lines: plainLines(lines, kinds, max), rank: RANK.none, named: 0 };

  // Beside a cause, what the output merely logged would mislead. The failed test's name says more than a second cause.
  const hasCause = (ranks[best] ?? 0) >= RANK.test;
  const count = ranked.find((at) => ranks[at] === RANK.summary && /\b\d+ [a-z]|fail \d/.test(lines[at] ?? ""));
  const telling = ranked.filter((at) => !hasCause || (ranks[at] ?? 0) >= RANK.test || at === count);
  const test = telling.find((at) => ranks[at] === RANK.test);
  const chosen = new Map<string, string>();
  const used = new Set<number>();
  let named = 0;
  for (const at of [best, test ?? best, ...telling]) {
    if (chosen.size >= max) break;
    if (used.has(at)) continue;
    const line = clip(completed(lines, kinds, at, used), MAX_LINE);
    // The same fault in another place adds nothing.
    const fault = line.replace(PLACE, "");
    if (!chosen.has(fault)) chosen.set(fault, line);
    if ((ranks[at] ?? 0) >= RANK.message) named = chosen.size;
  }
  const rank = ranks[best] ?? 0;
  return { lines: [...chosen.values()], rank: named ? rank : RANK.none, named };
}

function linesOf(output: string): string[] {
  const isLong = output.length > 2 * READ_OF_EACH_END;
  const read = isLong
    ? `${output.slice(0, READ_OF_EACH_END)}\n${output.slice(-READ_OF_EACH_END).replace(/^.*/, "")}`
    : output;
  // A hook's message can arrive with its line ends still escaped.
  const text = read.trim().includes("\n") || !read.includes("\\n\\n") ? read : read.replaceAll("\\n", "\n");
  return clean(text)
    .split("\n")
    .map((line) => line.trim().slice(0, READ_OF_LINE).replace(LABEL, ""))
    .filter((line) => /[\p{L}\d]/u.test(line));
}

function isToolsAnswer([first = "", second = ""]: string[]): boolean {
  return (
    SENTENCE.test(first) &&
    SOUNDS_WRONG.test(first) &&
    kindOf(second) !== "exception" &&
    /^(?:$|[A-Z][a-z]+: )/.test(second)
  );
}

function ranksOf(lines: string[], kinds: (LineKind | undefined)[]): number[] {
  const hasFailedTest = kinds.includes("failed-test");
  // Whatever a test run logged before it passed is not why a later step failed.
  const passedUpTo = hasFailedTest ? -1 : kinds.lastIndexOf("passed-tests");
  const isNearTest = (at: number): boolean =>
    kinds.slice(Math.max(0, at - NEAR_LINES), at + NEAR_LINES).includes("failed-test");
  const lastSummary = kinds.lastIndexOf("summary");
  const refrain = lastSummary >= 0 ? refrainOf(lines, kinds) : -1;
  const testsRan = lines.some((line) => TESTS_RAN.test(line));
  const isLogged = (line: string, at: number): boolean =>
    (testsRan && passedUpTo < 0) || (LOGGED.test(line) && at < lines.length - 1);
  const endsInFailure = (at: number): boolean => {
    const next = kinds.slice(at + 1, at + NEAR_LINES).findIndex((kind) => kind !== "noise");
    return next >= 0 && FAILED_COUNT.test(lines[at + 1 + next] ?? "");
  };
  const message = testsRan ? -1 : bareMessageOf(lines, kinds);
  return kinds.map((kind, at) => {
    const line = lines[at] ?? "";

    if (kind === "diagnostic") return /^[!i] /.test(lines[at + 1] ?? "") ? RANK.trouble : RANK.diagnostic;
    if (at < passedUpTo) return RANK.none;
    if (kind === "failed-test") return RANK.test;
    if (at === refrain) return RANK.trouble;
    if (kind === "exception") {
      // A heading says no more than the line that it announces.
      if (line.endsWith(":") && kinds[at + 1] === "summary") return RANK.summary;
      if (hasFailedTest && isNearTest(at)) return RANK.exception;
      if (STOPS_LOADING.test(line)) return hasFailedTest ? RANK.exception : RANK.loading;
      return hasFailedTest || (testsRan && !endsInFailure(at)) ? RANK.logged : RANK.exception;
    }
    // Before the verdict of a long run, some line will always sound like one.
    if (kind === "objection" && at < lastSummary && lines.length > NEAR_LINES) return RANK.logged;
    if (kind === "trouble" || kind === "objection") return isLogged(line, at) ? RANK.logged : RANK[kind];
    if (at === message) return RANK.message;
    return kind === "summary" ? RANK.summary : RANK.none;
  });
}

/** The place of the message in an output that holds little else, whatever its language and wording. */
function bareMessageOf(lines: string[], kinds: (LineKind | undefined)[]): number {
  if (lines.length > SHORT_OUTPUT) return -1;
  const distinct = new Set(lines.filter((line) => !line.startsWith("Exit code")));
  if (distinct.size > BARE_MESSAGE) return -1;
  return lines.findIndex((line, at) => !kinds[at] && !LOGGED.test(line) && /\p{L}{2}/u.test(line));
}

/** The place of a line that makes up most of an output, as when every package gives the same complaint. */
function refrainOf(lines: string[], kinds: (LineKind | undefined)[]): number {
  const spoken = lines.filter((_, at) => !kinds[at] || kinds[at] === "objection");
  const counts = new Map<string, number>();
  for (const line of spoken) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.findIndex((line) => (counts.get(line) ?? 0) > Math.max(1, spoken.length / 2));
}

/** A line with those that finish it, which are marked as used. */
function completed(lines: string[], kinds: (LineKind | undefined)[], at: number, used: Set<number>): string {
  const parts = [lines[at] ?? ""];
  used.add(at);
  for (let next = at + 1; parts.length <= MAX_CONTINUATIONS && next < lines.length; next++) {
    const line = lines[next] ?? "";
    const announces = next === at + 1 ? IS_UNFINISHED.test(lines[at] ?? "") : lines[next - 1] === "Caused by:";
    const isAnnounced = announces && kinds[next] !== "noise";
    if (!CONTINUES.test(line) && !isAnnounced) break;
    parts.push(line);
    used.add(next);
  }
  return parts
    .join(" ")
    .replace(/[━⎯=_]{4,}| FIXABLE /g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** With no line that sounds like trouble, a program's last words are the best guess. */
function plainLines(lines: string[], kinds: (LineKind | undefined)[], max: number): string[] {
  const spoken = lines.filter((_, at) => kinds[at] !== "noise");
  const clipped = (some: string[]): string[] => some.map((line) => clip(line, MAX_LINE));
  if (spoken.length > SHORT_OUTPUT) return clipped(spoken.slice(-max).reverse());
  return [...new Set(clipped(spoken))].slice(0, max);
}
