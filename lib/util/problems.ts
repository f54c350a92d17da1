// Input is checked to its end, so that the agent can fix everything in one go.

import { count } from "./format.ts";
import { clean, clip } from "./text.ts";
import { UserError } from "./user-error.ts";

/** Claude Code cuts the output of a failing command at about 10,000 characters. */
const MAX_REPORT = 9000;
const MAX_PROBLEM = 900;

/** Runs a check. A problem that it throws is noted under `where`, and gives undefined. */
export function attempt<T>(problems: string[], where: string, check: () => T): T | undefined {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    problems.push(`${where}: ${error.message}`);
    return undefined;
  }
}

/** Throws all the problems as one, if there are any. */
export function refuseIfAny(problems: string[], lead: string): void {
  const lines = [...new Set(problems)].map((problem) => `- ${clip(clean(problem), MAX_PROBLEM)}`);
  if (lines.length === 0) return;
  let length = 0;
  const shown = lines.filter((line) => {
    length += line.length + 1;
    return length < MAX_REPORT;
  });
  const more = lines.length > shown.length ? [`- and ${count(lines.length - shown.length, "more problem")}`] : [];
  throw new UserError([lead, ...shown, ...more].join("\n"));
}
