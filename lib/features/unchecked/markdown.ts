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

const TITLE = "## Work that was not checked";
const EXAMPLES = 2;
const MAX_NAME = 40;
const MAX_WORDS = 100;
/** One session is no habit. */
const MIN_SESSIONS = 2;

/** `inPlaceOfGuard` speaks for a guard that was offered already or has landed. */
export function uncheckedMarkdown(
  report: UncheckedReport,
  inPlaceOfGuard?: (kind: UncheckedKind) => string | undefined,
): string {
  const kinds = report.kinds.filter(({ sessions }) => sessions >= MIN_SESSIONS);
  const unhooked = kinds.find(({ hook }) => !hook);
  const worst = unhooked ?? kinds[0];
  if (!worst) return blocks(TITLE, nothingText(report));
  const rows = kinds.map((kind) => [
    `${kind.check} (${code(kind.name, MAX_NAME)})`,
    `${number(kind.sessions)} of ${number(kind.chances)}`,
    ...[kind.neverPassed, kind.committed, kind.pushed, kind.red, kind.comebacks.reports.length, kind.excused],
  ]);
  const comebacks = report.comebacks.reports.slice(0, EXAMPLES);
  const others = worst.examples.filter(({ session }) => !comebacks.some(({ after }) => after.session === session));
  return blocks(
    TITLE,
    `In ${number(report.sessions)} of ${count(report.chances, "session")} that changed code, the agent ended a turn, committed or pushed while one of the project's own checks had no pass on record since the last edit.${comebacksText(report.comebacks)}${doubtfulText(report.doubtful)}`,
    table(["Check", "Sessions", "No later pass", "Committed", "Pushed", "Red", "Reported after", "Not counted"], rows),
    `Not counted: a subagent, a script or a hook may have run the check, or the change needed none.${report.unknown ? ` Nothing of this was kept for ${count(report.unknown, "deleted session")}.` : ""}`,
    bullets([...comebacks.map(comebackText), ...others.slice(0, EXAMPLES).map((example) => `${lapseText(example)}.`)]),
    hooksText(kinds),
    unhooked && (inPlaceOfGuard?.(unhooked) ?? guardMarkdown(unhooked)),
  );
}

function guardMarkdown(kind: UncheckedKind): string {
  return blocks(
    `This guard has the agent run ${CHECKS[kind.check]} before it ends a turn. ${firesText(kind)} For another check, take its guard from \`--json\`.`,
    `\`\`\`yaml\n${guardYaml(kind)}\n\`\`\``,
  );
}

/** The count that a proposal's preview gives too, and why it is not the report's. */
export function firesText({ guardFires, sessions, chances }: UncheckedKind): string {
  const fires = `Replayed, it fires in ${number(guardFires)} of the ${count(chances, "session")}`;
  return guardFires === sessions
    ? `${fires}.`
    : `${fires}, not ${number(sessions)}: it looks only at the ends of turns, and also fires where the check may have run unseen or was not needed.`;
}

function nothingText({ chances }: UncheckedReport): string {
  return chances === 0
    ? "Not measurable: no check was run after edits often enough to count as the project's own."
    : `No check is on record as left out in more than one of the ${count(chances, "session")} that changed code.`;
}

function hooksText(kinds: UncheckedKind[]): string | false {
  const hooked = kinds.flatMap(({ check, hook }) =>
    hook ? `${CHECKS[check]} (${shortId(hook.session)} ${hook.cite})` : [],
  );
  return hooked.length > 0 && `No guard is offered for what a git hook was seen to run: ${hooked.join(", ")}.`;
}

function doubtfulText(doubtful: Comeback[]): string {
  const places = doubtful.slice(0, EXAMPLES).map(({ session, report }) => `${shortId(session)} ${report.cite}`);
  return doubtful.length > 0
    ? ` Left out: ${count(doubtful.length, "reported failure")} that may be of another check (${places.join(", ")}).`
    : "";
}

/** As it stands in a finding for `propose`, where braces would set off a permission prompt. */
export function guardYaml({ guard }: UncheckedKind): string {
  return stringify({ guard }, { lineWidth: 0 }).trim();
}

function comebacksText({ reports, turns, activeMs, spend }: Comebacks): string {
  // Only some failures can be traced to a lapse, so having none is no all-clear.
  if (reports.length === 0) return "";
  const cost = turns
    ? `; the ${turns === 1 ? "turn" : count(turns, "turn")} that this opened took ${duration(activeMs)} and ${costText(spend)}`
    : "";
  return ` The person or CI then reported a failure ${reports.length === 1 ? "once" : count(reports.length, "time")}${cost}.`;
}

function comebackText({ session, report, words, after }: Comeback): string {
  const who = report.by === "ci" ? "CI showed" : "the person reported";
  const what = words ? code(words, MAX_WORDS) : "a failure";
  return `${lapseText(after)}. At ${shortId(session)} ${report.cite} ${who} ${what}.`;
}

function lapseText({ session, lapse: { cite, at, gate, check, state } }: Example): string {
  const how = gate === "pushed" ? "committed, and then pushed," : gate;
  return `${shortId(session)} ${cite} (${day(at)}): ${how} with ${CHECKS[check]} ${state === "not run" ? "not run since the last edit" : state}`;
}
