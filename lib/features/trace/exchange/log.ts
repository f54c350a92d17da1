// The lines of a long log that matter: what failed and why, each check's result, and how it ended.

import { showsCommit } from "../../../session/commits.ts";
import type { Call } from "../../../session/model.ts";
import { causeLines } from "../../../shell/cause.ts";
import { showsPass, showsRedCheck } from "../../../shell/signs.ts";
import { count } from "../../../util/format.ts";
import { clean, clip } from "../../../util/text.ts";
import { CHECK_KINDS } from "../../claims/claim.ts";
import { checksRunBy, hookedActionOf } from "../../claims/runs.ts";

const MAX_CAUSES = 5;
const LINES_AFTER_A_CAUSE = 8;
const MAX_RESULTS = 10;
const LAST_LINES = 5;
/** A shorter gap is filled, since saying that it is one takes a line too. */
const MIN_GAP = 3;
const MAX_LINE = 300;
/** `causeLines` joins and tidies lines, so one is found again by its start. */
const CAUSE_START = 40;

/**
 * Lines of the output in their order, with each gap marked. Undefined for one of up to `most` lines, and for one that
 * is no log: what `cat` or `git diff` prints was asked for, line by line.
 */
export function logDigest(call: Call, most: number): string | undefined {
  const wentWell = call.outcome === "ok" || call.outcome === "probe";
  if (most === Infinity || !call.command) return undefined;
  if (wentWell && checksRunBy(call).length === 0 && !hookedActionOf(call)) return undefined;
  const lines = clean(call.output).trimEnd().split("\n");
  if (lines.length <= most) return undefined;
  const starts = lines.map((line) => clip(line, MAX_LINE));
  const kept = new Set([
    0,
    ...(wentWell ? [] : aroundCauses(starts, call.output)),
    ...resultsIn(starts, wentWell),
    ...[...lines.keys()].slice(-LAST_LINES),
  ]);
  return withGaps(starts, kept);
}

function aroundCauses(lines: string[], output: string): number[] {
  const tidy = lines.map((line) => line.replace(/\s+/g, " ").trim());
  return causeLines(output, MAX_CAUSES).flatMap((cause) => {
    const start = cause.slice(0, CAUSE_START);
    const at = tidy.findIndex((line) => line.includes(start) || (line.length > 3 && cause.startsWith(`${line} `)));
    return at < 0 ? [] : Array.from({ length: 1 + LINES_AFTER_A_CAUSE }, (_, offset) => at + offset);
  });
}

/** Passing tests log errors too, so a call that went well shows none. */
function resultsIn(lines: string[], wentWell: boolean): number[] {
  const isResult = (line: string): boolean =>
    showsCommit(line) ||
    /^\s*[1-9]\d* pass\b/.test(line) ||
    CHECK_KINDS.some((kind) => showsPass(line, kind)) ||
    (!wentWell && showsRedCheck(line));
  return lines.flatMap((line, at) => (isResult(line) ? at : [])).slice(-MAX_RESULTS);
}

function withGaps(lines: string[], kept: Set<number>): string {
  const shown: string[] = [];
  let from = 0;
  for (const [at, line] of lines.entries()) {
    if (!kept.has(at)) continue;
    const gap = at - from;
    shown.push(...(gap < MIN_GAP ? lines.slice(from, at) : [`[${count(gap, "line")} left out]`]), line);
    from = at + 1;
  }
  return shown.join("\n");
}
