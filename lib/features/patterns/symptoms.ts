// Turns the cause lines of a call into the symptoms by which it is grouped with others.
import { kindOf } from "../../shell/cause-lines.ts";
import { excerpt } from "../../util/text.ts";
import { causeKeyOf } from "./cause-key.ts";
import type { Incident, Symptom } from "./facts.ts";

/** A run can fail for several reasons at once, and the one that recurs need not come first. */
export const MAX_SYMPTOMS = 8;
export const MAX_TEXT = 200;
const MAX_TEST_NAME = 120;

/** Such a line is the same whatever was run, and is one problem only for one command. */
const ABOUT_THE_RUN = /^(?:Command timed out|Killed|Terminated|Segmentation fault)/i;
/** A hook's message is one cause whichever tool it stopped. */
const HOOK_HEADING = /^\S+ hook error: (?:\[.*?\]: )?/;

type Failed = Pick<Incident, "kind" | "aim" | "subject" | "check" | "wrappers">;

/** What a call's cause lines show, the most telling first. */
export function symptomsOf(failed: Failed, lines: readonly string[]): Symptom[] {
  const { kind, aim, subject, check = false, wrappers } = failed;
  const symptoms = symptomsOfLines(withoutTestNames(lines, failed), kind, aim, check).slice(0, MAX_SYMPTOMS);
  // A status code says something only of the site that gave it.
  const site = !wrappers && /^https?:\/\/([^/]+)/.exec(subject)?.[1];
  return site ? symptoms.map((symptom) => ({ ...symptom, key: `${symptom.key} at ${site}` })) : symptoms;
}

export function symptomsOfLines(
  lines: readonly string[],
  kind: Incident["kind"],
  aim: string,
  check: boolean,
): Symptom[] {
  const symptoms = new Map<string, Symptom>();
  const [program = ""] = aim.split(" ");
  for (const line of lines) {
    // The key is made from what is stored, so that a later version can make it again.
    const shown = excerpt(line.replace(HOOK_HEADING, ""), MAX_TEXT);
    const cause = causeKeyOf(shown, { program, check });
    const key = `${kind} ${cause}${ABOUT_THE_RUN.test(line) ? ` in ${aim}` : ""}`;
    if (cause && !symptoms.has(key)) symptoms.set(key, { key, shown });
  }
  return [...symptoms.values()];
}

/**
 * An incident with the keys that this version gives its lines. The summary of a deleted transcript cannot be made
 * again, and would otherwise fill a second row for the same cause, or a row for a line that names none.
 */
export function withCurrentKeys(incident: Incident): Incident {
  const { kind, signs, wrappers } = incident;
  if (kind !== "failure" && kind !== "blocked") return incident;
  const lines = signs.filter(({ shown, vague }) => shown && !vague).map(({ shown }) => shown);
  const symptoms = symptomsOf(incident, lines);
  const ofTheCall = signs.filter(({ shown, vague }) => !shown || (vague && (wrappers || symptoms.length === 0)));
  return { ...incident, signs: [...symptoms, ...ofTheCall] };
}

/** One test fails for many reasons, so its name counts only where the output gives no reason that stands alone. */
function withoutTestNames(lines: readonly string[], { aim, check = false }: Failed): readonly string[] {
  const [first = ""] = lines;
  const test = lines.find((line) => kindOf(line) === "failed-test");
  if (!test || test === first) return lines;
  const reasons = lines.filter((line) => kindOf(line) !== "failed-test");
  // "Expected 3 to be 4" means something only together with its test.
  return causeKeyOf(first, { program: aim, check })
    ? reasons
    : [`${excerpt(test, MAX_TEST_NAME)} × ${first}`, ...reasons];
}
