// What the person reads in the permission prompt, as plain text. It is made from the plan that would be carried out.
import { MAX_MESSAGE } from "../../guards/signature.ts";
import { isWithin } from "../../instructions/folders.ts";
import { diffsOf } from "../../instructions/patch/diff.ts";
import { nameOf } from "../../instructions/patch/place.ts";
import { parseChoice, planApplication } from "../../lessons/landing/apply.ts";
import type { GatedCall } from "../../lessons/landing/gate.ts";
import type { Plan } from "../../lessons/landing/plan.ts";
import { planUndo } from "../../lessons/landing/undo.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import type { Host } from "../../store/host.ts";
import { clean, clip, excerpt } from "../../text/clean.ts";
import { count } from "../../text/format.ts";
import { UserError } from "../../text/user-error.ts";
import { code, largestThatFits } from "../markdown.ts";
import { followsText, guardText, noteText } from "./effects.ts";
import { changeSummary } from "./patch.ts";

/** Claude Code moves a hook's text of over 10,000 characters to a file. */
const BUDGET = 8000;
const MAX_LINES_OF_FILE = 200;
const MAX_LINE = 1000;
const MAX_SUMMARY = 120;
const MAX_CALLS = 5;
const UNCLEAR =
  "This command may run `afteraction apply` or `undo`, which change your instruction files. It is written in a way " +
  "that hides what would change. Say no, and the agent can run it plainly.";

const quote = (text: string): string => code(text, MAX_MESSAGE);

export function gateQuestion(calls: GatedCall[], host: Host): string {
  const plain = calls.length > MAX_CALLS ? [] : calls.filter((call) => call.verb !== "unclear");
  const parts = plain.map((call) => partOf(call, { ...host, cwd: call.cwd }));
  const doubt = plain.length < calls.length ? [UNCLEAR] : [];
  const render = (shown: number): string => [...doubt, ...parts.map((part) => part(shown))].join("\n\n");
  return clip(largestThatFits(MAX_LINES_OF_FILE, render, BUDGET), BUDGET);
}

/** The text for one call, given how many lines of each file it may show. */
function partOf(call: Exclude<GatedCall, { verb: "unclear" }>, host: Host): (shown: number) => string {
  try {
    if (call.verb === "undo") {
      const { lesson, revived, ...plan } = planUndo(call.lesson, host, call);
      const facts = [
        lesson.guard && `Guard switched off: ${guardText(lesson, quote)}`,
        revived && `In force again: ${revived.id}. ${guardText(revived, quote) ?? ""}`,
      ];
      return describe(
        [`afteraction will take back the lesson ${lesson.id}: ${excerpt(lesson.summary, MAX_SUMMARY)}`, ...facts],
        plan,
      );
    }
    const { lessons, ...plan } = planApplication(call.proposal, parseChoice(call.only), host);
    if (lessons.length === 0) return () => "afteraction has nothing left to land from this proposal.";
    return describe(
      [`afteraction will land ${count(lessons.length, "finding")}:`, ...lessons.flatMap(lessonLines)],
      plan,
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const reason = excerpt(error.message, MAX_LINE);
    return () =>
      `\`afteraction ${call.verb}\` changes your instruction files. What this one would change cannot be shown: ${reason}`;
  }
}

function lessonLines(lesson: Lesson): (string | undefined)[] {
  return [
    `${lesson.finding}. ${excerpt(lesson.summary, MAX_SUMMARY)}`,
    lesson.follows && `   ${followsText(lesson, quote)}.`,
    lesson.guard && `   Guard: ${guardText(lesson, quote)}`,
  ];
}

function describe(opening: (string | undefined)[], { draft, writes, notes }: Plan): (shown: number) => string {
  const { checkout, host, files } = draft;
  const diffs = diffsOf(draft);
  const records = writes
    .filter(({ file }) => !files.has(file) && isWithin(checkout, file))
    .map(({ file }) => nameOf(file, checkout, host));
  return (shown) => {
    const patches = diffs.map((diff) => {
      const changed = diff.lines.filter((line) => /^[+-]/.test(line));
      return [
        `${diff.file}${diff.target ? ` (a link to ${diff.target})` : ""}: ${changeSummary(diff)}`,
        ...changed.slice(0, shown).map((line) => `  ${line.charAt(0)} ${clip(line.slice(1), MAX_LINE)}`),
        ...(changed.length > shown ? [`  … and ${count(changed.length - shown, "more line")}`] : []),
      ].join("\n");
    });
    const closing = [...notes.map(noteText), `Records, in ${checkout}: ${records.join(", ")}`];
    return clean([opening.filter(Boolean).join("\n"), ...patches, closing.join("\n")].join("\n\n"));
  };
}
