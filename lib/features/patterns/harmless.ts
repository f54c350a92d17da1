// The lines that look like causes and are none, since runs that pass print them too.
import type { Call, Session } from "../../session/model.ts";
import { actionOf, hasRole } from "../../shell/action.ts";
import { LABEL } from "../../shell/cause-lines.ts";
import { segmentsWith } from "../../shell/check-status.ts";
import { checksOf } from "../../shell/checks.ts";
import { isLook } from "../../shell/roles.ts";
import { flatMap } from "../../util/collections.ts";
import { excerpt } from "../../util/text.ts";
import { commandLineOf } from "../backtrack/detect/command-line.ts";
import { workingParts } from "./failing-part.ts";
import { type Nature, signsOfLines, withinProject } from "./signs.ts";

/** The passing runs of one command print much the same each time. */
const PASSING_RUNS_PER_COMMAND = 4;
const MAX_LINES_PER_RUN = 40;
const MAX_LINE = 240;
/** A failed run that names no cause is known by these many lines at either end. */
const END_LINES = 2;
const ALARMING =
  /error|exception|fail|fatal|panic|warn|not |no such|can't|unable|denied|refused|missing|invalid|timed out/i;

/** Only checks and commands that also failed are asked: `cat` of a log passes too, and proves nothing harmless. */
export function harmlessIn(session: Session, work: Call[], natures: Nature[]): string[] {
  const failedAims = new Set(natures.map(({ aim }) => aim));
  const runs = new Map<string, number>();
  const read = new Set<string>();
  const keys = flatMap(work, (call) => {
    const part = call.kind === "shell" && call.outcome === "ok" && call.output ? workingParts(call).at(-1) : undefined;
    if (!part) return [];
    const { name } = actionOf(part);
    const check = checksOf(part).length > 0;
    // A commit or a push prints the checks that the repository's hooks run.
    const telling = check || hasRole(part, "milestone") || (failedAims.has(name) && !isLook(part));
    const earlier = runs.get(name) ?? 0;
    if (!telling || earlier >= PASSING_RUNS_PER_COMMAND || !surelyPassed(call)) return [];
    runs.set(name, earlier + 1);
    const fresh = alarmingLines(call.output).filter((line) => read.size < read.add(line.replace(/\d+/g, "")).size);
    const lines = fresh.map((line) => excerpt(withinProject(session, line), MAX_LINE).replace(LABEL, ""));
    return signsOfLines(lines, "failure", name, check).map(({ key }) => key);
  });
  return [...new Set(keys)];
}

function alarmingLines(output: string): string[] {
  const lines = output.trim().split("\n");
  const alarming = lines.filter((line, at) => at < END_LINES || at >= lines.length - END_LINES || ALARMING.test(line));
  return [...new Set(alarming)].slice(0, MAX_LINES_PER_RUN);
}

/** Behind a pipe, or before `;` or `||`, a part can fail unnoticed. */
function surelyPassed(call: Call): boolean {
  const { work, checks } = commandLineOf(call);
  const passed = segmentsWith("passed", checks);
  return work.every((part) => passed.has(part) || (!call.exitUnknown && (part.after ?? "&&") === "&&"));
}
