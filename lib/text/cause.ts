import { clean, clip } from "./clean.ts";

const MAX_LINE = 240;
const NAMES_A_CAUSE = /\b(?:error|fatal|panic|failed|fail|not ok|not found|no such|cannot|denied|missing)\b/i;

/** The lines of a failed call's output that name its cause, cleaned, the most telling first. */
export function causeLines(output: string, max = 3): string[] {
  const lines = clean(output)
    .split("\n")
    .map((line) => clip(line.trim(), MAX_LINE))
    .filter((line) => line && !/^Exit code \d+$/.test(line));
  const telling = lines.filter((line) => NAMES_A_CAUSE.test(line));
  return [...new Set(telling.length ? telling : lines)].slice(0, max);
}
