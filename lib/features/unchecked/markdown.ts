// The section of `patterns` on work that was not checked.
import { stringify } from "yaml";
import { costText } from "../../output/cost.ts";
import { blocks, bullets, code, table } from "../../output/markdown.ts";
import { shortId } from "../../session/query.ts";
import { count, day, duration, number } from "../../util/format.ts";
import {
  CHECKS,
  type Comeback,
  type Comebacks,
  type Example,
  type UncheckedKind,
  type UncheckedReport,
} from "./report.ts";

const EXAMPLES = 2;
const MAX_NAME = 40;
const MAX_WORDS = 100;
/** One session is no habit. */
const MIN_SESSIONS = 2;

/** Empty where nothing recurs. `inPlaceOfGuard` speaks for a guard that was offered already or has landed. */
export function uncheckedMarkdown(
  report: UncheckedReport,
  inPlaceOfGuard?: (kind: UncheckedKind) => string | undefined,
): string {
  const kinds = report.kinds.filter(({ sessions }) => sessions >= MIN_SESSIONS);
  const [worst] = kinds;
  if (!worst) return "";
  const rows = kinds.map((kind) => [
    `${kind.check} (${code(kind.name, MAX_NAME)})`,
    `${number(kind.sessions)} of ${number(kind.chances)}`,
    ...[kind.neverPassed, kind.committed, kind.pushed, kind.red, kind.comebacks.reports.length, kind.excused],
  ]);
  const comebacks = report.comebacks.reports.slice(0, EXAMPLES);
  const others = worst.examples.filter(({ session }) => !comebacks.some(({ after }) => after.session === session));
  return blocks(
    "## Work that was not checked",
    `In ${number(report.sessions)} of ${count(report.chances, "session")} that changed code, the agent ended a turn, committed or pushed while one of the project's own checks had no pass on record since the last edit. ${comebacksText(report.comebacks)}`,
    table(["Check", "Sessions", "No later pass", "Committed", "Pushed", "Red", "Reported after", "Not counted"], rows),
    `Not counted: a subagent, a script or a hook may have run the check, or the change needed none.${report.unknown ? ` Nothing of this was kept for ${count(report.unknown, "deleted session")}.` : ""}`,
    bullets([...comebacks.map(comebackText), ...others.slice(0, EXAMPLES).map((example) => `${lapseText(example)}.`)]),
    inPlaceOfGuard?.(worst) ?? guardMarkdown(worst),
  );
}

function guardMarkdown(kind: UncheckedKind): string {
  return blocks(
    `This guard has the agent run ${CHECKS[kind.check]} before it ends a turn; it ${firesText(kind)}. For another check, take its guard from \`--json\`.`,
    `\`\`\`yaml\n${guardYaml(kind)}\n\`\`\``,
  );
}

export function firesText({ guardFires }: UncheckedKind): string {
  return `would have fired in ${count(guardFires, "session")}, those not counted included`;
}

/** As it stands in a finding for `propose`, where braces would set off a permission prompt. */
export function guardYaml({ guard }: UncheckedKind): string {
  return stringify({ guard }, { lineWidth: 0 }).trim();
}

function comebacksText({ reports, turns, activeMs, spend }: Comebacks): string {
  if (reports.length === 0) return "No failure that the person or CI then reported is on record.";
  const cost = turns
    ? `; the ${turns === 1 ? "turn" : count(turns, "turn")} that this opened took ${duration(activeMs)} and ${costText(spend)}`
    : "";
  return `The person or CI then reported a failure ${reports.length === 1 ? "once" : count(reports.length, "time")}${cost}.`;
}

function comebackText({ session, report, words, after }: Comeback): string {
  const who = report.by === "ci" ? "CI showed" : "the person reported";
  const what = words ? code(words, MAX_WORDS) : "a failure";
  const doubt = report.check ? "" : ", which may be of another check";
  return `${lapseText(after)}. At ${shortId(session)} ${report.cite} ${who} ${what}${doubt}.`;
}

function lapseText({ session, lapse: { cite, at, gate, check, state } }: Example): string {
  const how = gate === "pushed" ? "committed, and then pushed," : gate;
  return `${shortId(session)} ${cite} (${day(at)}): ${how} with ${CHECKS[check]} ${state}`;
}
