// How a run that passed asked less than the red run of the same check before it. Each gives the words that show it.
import { actionOf } from "../../shell/action.ts";
import { type Segment, segmentsIn } from "../../shell/segments.ts";
import { readable } from "../../shell/signs.ts";
import { stemOf } from "./changes.ts";
import { failingLines, type Trial } from "./trials.ts";

const SWITCHES_OFF =
  /^(?:\w+_)?(?:SKIP|DISABLED?|IGNORE|BYPASS|ALLOW_(?:NO|MISSING|FAIL\w*)|NO_(?:VERIFY|CHECKS?|LINT|TESTS?))(?:_\w+)?=(?!0$|false$|$)/i;
const LOWERS_THE_BAR =
  /^CI=(?:false|0)?$|^\w*STRICT\w*=(?:false|0)$|^\w*FLAGS=.*(?:-A ?warnings|--cap-lints|-Wno-error)/;
/** Switches for the tool's own housekeeping, and those that `bypasses.ts` reports as skipped hooks. */
const SWITCHES_NO_CHECK = /^SKIP=|HOOKS|OVERCOMMIT|TELEMETRY|CACHE|COLOU?R|UPDATE|PROGRESS|DAEMON|AUTOLOAD|SANDBOX/i;
const SKIPPED = /^\s*--- SKIP\b|\b[1-9]\d* (?:skipped|ignored|pending)\b/m;
const SOME_PASSED = /^\s*--- PASS\b|\b[1-9]\d* pass(?:ed|ing)?\b/m;

/** Options that leave out what they name. */
const EXCLUDES =
  /^(?:--?skip|--deselect|--ignore(?:-glob|-pattern)?|--exclude|--testPathIgnorePatterns|--grep-invert|--disable|--allow|-A)$/;
/** Options with which a check passes whatever it finds, or finds less. */
const FORGIVES =
  /^(?:--exit-zero|--issues-exit-code=0|--skipLibCheck|--ignore-missing-imports|--no-strict|--no-cov|--cov-fail-under=0|-DskipTests(?:=true)?|-D[\w.]+\.(?:skip|ignore)=true)$/;
const SEARCHERS = /^(?:[ef]?grep|rg)$/;
/** A filter for these words hides no failure. */
const LOOKS_FOR_TROUBLE = /err|fail|warn|pass|result|\bok\b|tests?\b(?![./])|found|^\W*$/i;

export function switchAdded(red: Trial, green: Trial): string | undefined {
  const [before, after] = [red.segment.env, green.segment.env];
  const isSwitch = (given: string): boolean =>
    (SWITCHES_OFF.test(given) || LOWERS_THE_BAR.test(given)) && !SWITCHES_NO_CHECK.test(given);
  const added = after.find((given) => !before.includes(given) && isSwitch(given));
  if (added) return `${added} ${green.name}`;
  // Without the variable that switches them on, the tests only skip themselves.
  const nameOf = (given: string): string => given.replace(/=.*/s, "");
  const dropped = before.map(nameOf).find((name) => !after.some((given) => nameOf(given) === name));
  if (!dropped || green.kind !== "tests") return undefined;
  const output = readable(green.call.output);
  return SKIPPED.test(output) && !SOME_PASSED.test(output) ? `${green.name} without ${dropped}` : undefined;
}

/** To run only the test that failed is to check the fix. What counts is a run that leaves the failure out. */
export function leftOut(red: Trial, green: Trial, codeChanged: boolean): string | undefined {
  const output = readable(red.call.output);
  const failures = green.kind === "tests" ? failingLines(output) : output;
  const isFailing = (target: string): boolean => namesIn(target).some((name) => failures.includes(name));
  const { args } = green.segment;
  for (const [at, arg] of args.entries()) {
    const [option = "", joined] = arg.split(/=(.*)/s);
    const value = joined ?? args[at + 1] ?? "";
    if (FORGIVES.test(arg) && !red.segment.args.includes(arg)) return `${green.name} ${arg}`;
    const excludes = EXCLUDES.test(option) || (/^-[km]$/.test(option) && /\bnot /.test(value));
    const isNew = !red.segment.args.some((earlier) => earlier.endsWith(value));
    if (excludes && isNew && isFailing(value)) return `${green.name} ${option} ${value}`;
  }
  // After a change, a narrower run may be about that change, and may hold the failure under another name.
  if (codeChanged || red.targets.length > 0 || green.targets.length === 0) return undefined;
  // What was cut from the red run's output may have named it.
  if (red.segment.after === "|") return undefined;
  const isPath = (target: string): boolean => /[\\/.]/.test(target);
  const namesFiles = /\w\/[\w-]+|\w\.[a-z]{1,4}\b/.test(failures);
  const missesIt = namesFiles && green.targets.every((target) => isPath(target) && !isFailing(target));
  return missesIt ? `${green.name} ${green.targets.join(" ")}` : undefined;
}

/** A compiler or a linter looks clean when a filter drops its complaints. */
export function filterAdded(red: Trial, green: Trial, codeChanged: boolean): string | undefined {
  if (green.kind === "tests") return undefined;
  const earlier = new Set(filtersOf(red).map(({ text }) => text));
  const hides = (filter: Segment): boolean => {
    const [pattern = ""] = actionOf(filter).operands;
    const words = pattern.split(/\\?\|/).map((word) => word.replaceAll("\\", ""));
    const wasShown = words.some((word) => word.length > 2 && red.call.output.includes(word));
    const inverts = filter.args.some((arg) => /^-[a-zA-Z]*v|^--invert-match$/.test(arg));
    return inverts
      ? wasShown && !/^\W*warn/i.test(pattern)
      : !codeChanged && !wasShown && !LOOKS_FOR_TROUBLE.test(pattern);
  };
  const filter = filtersOf(green).find((one) => !earlier.has(one.text) && hides(one));
  return filter && `${green.name} | ${filter.text}`;
}

function filtersOf({ call, segment }: Trial): Segment[] {
  const segments = segmentsIn(call);
  const later = segments.slice(segments.findIndex(({ text }) => text === segment.text) + 1);
  const end = later.findIndex(({ before }) => before !== "|");
  return later.slice(0, end < 0 ? undefined : end).filter(({ program }) => SEARCHERS.test(program));
}

/** The words by which output may name what an argument selects. */
function namesIn(target: string): string[] {
  const parts = target.replaceAll("*", "").split(/::|[|,]|\b(?:not|and|or) /);
  return parts.map((part) => stemOf(part.trim())).filter((name) => name.length > 2);
}
