import type { Call } from "../session/model.ts";
import { gather } from "../text/collections.ts";
import type { Dialect, Segment } from "./segment.ts";

/** A finished command line. */
export interface Run {
  command: string;
  dialect?: Dialect;
  output: string;
  /** Whether the command line as a whole exited non-zero. Old clients do not record the number. */
  exitedNonZero: boolean;
  exitCode?: number;
  /** The exit status was not recorded, so only the output can tell. */
  exitUnknown?: boolean;
}

/** The run of a shell call that came to an end: one that is `ok`, `failed` or a `probe`. */
export function runOf(
  call: Pick<Call, "command" | "dialect" | "output" | "outcome" | "hidden" | "exitCode" | "exitUnknown">,
): Run {
  const { command = "", dialect, output, outcome, hidden, exitCode, exitUnknown } = call;
  const exitedNonZero = exitCode === undefined ? outcome !== "ok" && !hidden : exitCode !== 0;
  return { command, dialect, output, exitedNonZero, exitCode, exitUnknown };
}

/**
 * The segments whose failure would make the whole line exit non-zero: those of its last `&&` chain that are not piped
 * on. Any other can fail unnoticed.
 */
export function decidingSegments(segments: Segment[], run: Pick<Run, "exitUnknown">): Set<Segment> {
  const deciding = new Set<Segment>();
  if (run.exitUnknown) return deciding;
  const settings = gather(segments, ({ program, args }) => (program === "set" ? args : []));
  const pipefail = settings.includes("pipefail");
  const stopsAtFailure = settings.some((flag) => /^-[a-z]{0,4}e/.test(flag));
  let reachesEnd = true;
  for (const segment of segments.toReversed()) {
    const { captured, after, asked, background } = segment;
    if (captured) continue;
    if (after === "||") reachesEnd = false;
    if (after === ";") reachesEnd = stopsAtFailure;
    if (reachesEnd && (after !== "|" || pipefail) && !asked && !background) deciding.add(segment);
  }
  return deciding;
}

/** Whether a segment succeeded, where the `echo` after it tells: `tsc && echo OK`, `pytest; echo "exit: $?"`. */
export function echoedSuccess(segment: Segment, next: Segment | undefined, text: string): boolean | undefined {
  if (!next || !/^(?:echo|write-(?:host|output))$/i.test(next.program) || segment.after === "|") return undefined;
  const [lead = "", afterStatus] = next.args.join(" ").split(/\$\?|\$LASTEXITCODE/i);
  const lines = `\n${text}\n`;
  if (afterStatus === undefined) {
    return segment.after === "&&" && lead.trim() && lines.includes(`\n${lead}\n`) ? true : undefined;
  }
  // A bare number can be told from other output only where it comes last.
  const lastLineAt = next.after ? -1 : lines.trimEnd().lastIndexOf("\n");
  const at = lead.trim() ? lines.indexOf(`\n${lead}`) : lastLineAt;
  const status = at < 0 ? Number.NaN : Number.parseInt(lines.slice(at + 1 + lead.length, at + 5 + lead.length), 10);
  return Number.isNaN(status) ? undefined : status === 0;
}
