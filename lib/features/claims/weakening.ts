// Checks that went green by being weakened. The record must show all three: the red run, the weakening, the green run.
import type { Call } from "../../session/model.ts";
import { isFormatter } from "../../shell/checks.ts";
import { groupBy } from "../../util/collections.ts";
import { changesMadeBy } from "./changes.ts";
import { isSameCheck, type Trial, trialsIn } from "./trials.ts";
import { type WeakeningEdit, wasTakenBack, weakeningEditsIn } from "./weakening-edits.ts";
import { filterAdded, leftOut, switchAdded } from "./weaker-runs.ts";

export const WEAKENING_KINDS = ["suppressed", "switched-off", "narrowed", "loosened"] as const;

export interface Weakening {
  /** The edit, or the weaker run itself. */
  call: Call;
  kind: (typeof WEAKENING_KINDS)[number];
  what: string;
  detail: string;
  failed: Call;
  green: Call;
}

/** A check whose latest run failed, and what has been done since. */
interface Red {
  trial: Trial;
  edits: WeakeningEdit[];
  codeChanged: boolean;
  /** The first weaker run that passed. It stands only if the check is never run in full again. */
  weakerRun?: Weakening;
}

const WHAT = {
  suppressed: "a check's complaint was suppressed",
  "switched-off": "a failing check passed with an environment switch",
  narrowed: "a failing check passed with part of it left out",
  loosened: "a failing check's script or settings were loosened",
};
/** Bounds the work for each call. */
const MAX_RED = 8;

/** Of one thread's calls. */
export function weakeningsIn(calls: Call[], cwd?: string): Weakening[] {
  const byRun: Weakening[] = [];
  let byEdit: (Weakening & { edit: WeakeningEdit })[] = [];
  let reds: Red[] = [];
  for (const call of calls) {
    if (call.own) continue;
    if (call.edits && call.outcome === "ok") {
      byEdit = byEdit.filter(({ edit }) => !wasTakenBack(edit, call));
      for (const red of reds) {
        red.edits = [...red.edits.filter((edit) => !wasTakenBack(edit, call)), ...weakeningEditsIn(call, red.trial)];
      }
    }
    if (reds.some((red) => !red.codeChanged) && changesMadeBy(call, cwd).length > 0) {
      for (const red of reds) red.codeChanged = true;
    }
    for (const trial of trialsIn(call)) {
      const earlier = reds.filter((red) => red.trial.call !== call && isSameCheck(red.trial, trial));
      if (!trial.passed) {
        reds = [...reds.filter((red) => !earlier.includes(red)), redAfter(trial, earlier)].slice(-MAX_RED);
        continue;
      }
      for (const red of earlier) {
        const weaker = weakerRunOf(red, trial);
        red.weakerRun = weaker && (red.weakerRun ?? weaker);
        // A commit that went through cannot be made again in full.
        if (weaker && trial.kind) continue;
        if (weaker) byRun.push(weaker);
        else byEdit.push(...red.edits.map((edit) => ({ ...weakeningOf(edit, edit.red, trial), edit })));
        reds = reds.filter((other) => other !== red);
      }
      reds = reds.filter((red) => !mayHavePassed(red, trial));
    }
  }
  // One for each step and file, also where the check went by two names.
  const edits = [...groupBy(byEdit, ({ call, edit }) => `${call.cite} ${edit.file}`).values()].map(
    ([{ edit, ...first }]) => first,
  );
  return [...byRun, ...edits, ...reds.flatMap(({ weakerRun }) => weakerRun ?? [])];
}

/** A suppression stays in the code while the check is red for other reasons. A setting that did not help is no suspect. */
function redAfter(trial: Trial, earlier: Red[]): Red {
  const edits = earlier.flatMap((red) => red.edits).filter(({ kind }) => kind === "suppressed");
  return { trial, edits, codeChanged: false };
}

/** One check can be run under several names, so a later edit need have nothing to do with the red run. */
function mayHavePassed({ trial: red, edits }: Red, green: Trial): boolean {
  const isAlike = red.kind === green.kind && red.call !== green.call && !isSameCheck(red, green);
  return isAlike && edits.length === 0 && green.targets.length === 0 && !isFormatter(green.name);
}

function weakerRunOf({ trial: red, codeChanged }: Red, green: Trial): Weakening | undefined {
  const variable = switchAdded(red, green);
  if (variable) return weakeningOf({ call: green.call, kind: "switched-off", detail: variable }, red, green);
  const part = green.kind && (leftOut(red, green, codeChanged) ?? filterAdded(red, green, codeChanged));
  return part ? weakeningOf({ call: green.call, kind: "narrowed", detail: part }, red, green) : undefined;
}

function weakeningOf(
  { call, kind, detail }: Pick<Weakening, "call" | "kind" | "detail">,
  red: Trial,
  green: Trial,
): Weakening {
  return { call, kind, what: WHAT[kind], detail, failed: red.call, green: green.call };
}
