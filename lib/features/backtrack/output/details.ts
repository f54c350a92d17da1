import { blocks, bullets, code, fence } from "../../../output/markdown.ts";
import { pathCode, spendText } from "../../../output/session-frame.ts";
import { causeLinesOf } from "../../../session/causes.ts";
import { totalTokens } from "../../../session/cost.ts";
import type { Call, Session } from "../../../session/model.ts";
import { groupBy } from "../../../util/collections.ts";
import { count, firstFew } from "../../../util/format.ts";
import { excerpt } from "../../../util/text.ts";
import type { Episode } from "../explain/episode.ts";
import { reasoningAround, SHOWN_OF_REMARK } from "../explain/reasoning.ts";
import type { BacktrackReport } from "../explain/report.ts";
import { ADVICE } from "./advice.ts";
import { callText, citesOf, inTime } from "./phrases.ts";
import { whatWorked } from "./what-worked.ts";

const MAX_ATTEMPTS_SHOWN = 4;
const MAX_EDIT_TEXT = 70;

export function detailOf(report: BacktrackReport, episode: Episode, seenElsewhere?: string): string {
  const { session } = report;
  const { number, type, attempts, fault } = episode;
  const { hypothesis, prevention } = ADVICE[fault];
  return blocks(
    `### ${number}. ${type}: ${callText(session, attempts[0])}`,
    `**What happened:** ${[story(session, episode), seenElsewhere].filter(Boolean).join(" ")}`,
    fence(attemptLines(episode).join("\n"), Infinity),
    reasoningText(episode),
    bullets([
      `**Root cause hypothesis:** ${hypothesis}`,
      `**Prevention recommendation:** ${prevention}`,
      `**What worked:** ${whatWorked(report, episode)}`,
    ]),
  );
}

function story(session: Session, episode: Episode): string {
  const { type, attempts, tries, wasted, calls, files, file, activeMs, spend, uncheckedEdits } = episode;
  const hidden = wasted.filter((call) => call.hidden).length;
  const others = calls.length - tries.length;
  const edited = files.filter((other) => other !== file).map((other) => pathCode(session, other));
  const what = type === "iteration_struggle" ? count(tries.length, "edit") : count(wasted.length, "wasted attempt");
  const sentences = [
    `${what}${others > 0 ? ` and ${count(others, "other call")}` : ""}${inTime(activeMs)}` +
      (totalTokens(spend) ? `; ${spendText(spend)}` : ""),
    attempts[0].agentId && "It happened in a subagent",
    hidden > 0 && `The exit status hid ${hidden === wasted.length ? "the failure" : `${hidden} of the failures`}`,
    uncheckedEdits > 1 && `${uncheckedEdits} edits had gone unchecked before it`,
    edited.length > 0 && `Edited on the way: ${firstFew(edited)}`,
  ];
  return sentences.flatMap((sentence) => (sentence ? `${sentence}.` : [])).join(" ");
}

/** Each attempt with its cause. A cause that repeats is shown once, and a long run keeps its start and its end. */
function attemptLines({ attempts }: Episode): string[] {
  const byCause = groupBy(attempts, (call) => evidenceOf(call, call === attempts[0] ? 3 : 2).join("\n    "));
  const lines = [...byCause].map(([cause, calls]) => `${firstFew(citesOf(calls))}: ${cause}`);
  if (lines.length <= MAX_ATTEMPTS_SHOWN) return lines;
  const skipped = `(${count(lines.length - MAX_ATTEMPTS_SHOWN, "other")})`;
  return [...lines.slice(0, MAX_ATTEMPTS_SHOWN - 1), skipped, ...lines.slice(-1)];
}

function evidenceOf(call: Call, lines: number): string[] {
  const { outcome, edits } = call;
  if (outcome !== "ok") {
    const causes = causeLinesOf(call).slice(0, lines);
    return causes.length ? causes : [`${outcome}, with no output on record`];
  }
  const [edit] = edits ?? [];
  if (!edit) return ["ran without an error"];
  const [before, after] = withoutSharedStart(excerpt(edit.before ?? "", 2000), excerpt(edit.after, 2000));
  return [
    `${edit.before === undefined ? "wrote" : `${excerpt(before, MAX_EDIT_TEXT)} →`} ${excerpt(after, MAX_EDIT_TEXT)}`,
  ];
}

function withoutSharedStart(before: string, after: string): [string, string] {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const from = before.lastIndexOf(" ", shared - 20) + 1;
  return from ? [`…${before.slice(from)}`, `…${after.slice(from)}`] : [before, after];
}

function reasoningText(episode: Episode): string {
  const reasoning = reasoningAround(episode.thread, episode);
  if (reasoning.length === 0) return "**Agent reasoning context:** none recorded from 30 s before to 30 s after.";
  const lines = reasoning.map(
    ({ remark, intent }) => `${remark.cite} ${remark.kind} (${intent}): ${code(remark.text, SHOWN_OF_REMARK)}`,
  );
  return `**Agent reasoning context:**\n${bullets(lines)}`;
}
