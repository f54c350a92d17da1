// What the person reads at the permission prompt, as plain text. It is made from the plan that would be carried out.
// Claude Code shows its first ten rows, so it opens with every file's name and the shortest changes come first.

import { projectOf } from "../../../clients/project.ts";
import { diffsOf, type FileDiff } from "../../../instructions/patch/draft.ts";
import { withoutTags } from "../../../instructions/patch/tag.ts";
import { largestThatFits } from "../../../output/markdown.ts";
import { count } from "../../../util/format.ts";
import type { Host } from "../../../util/host.ts";
import { clean, clip, excerpt } from "../../../util/text.ts";
import { UserError } from "../../../util/user-error.ts";
import { checkoutOf } from "../lesson-file.ts";
import { checkoutOfProposal, parseChoice, planApplication } from "./apply.ts";
import type { Request } from "./approval.ts";
import { changeSummary, followsText, guardText, noteText } from "./describe.ts";
import type { GatedCall } from "./gate.ts";
import type { Plan } from "./plan.ts";
import { planUndo } from "./undo.ts";
import { recoveryNeeded } from "./write-plan.ts";

/** Claude Code drops the rest of a longer reason. */
const BUDGET = 2000;
const MAX_REASON = 600;
const UNCLEAR =
  "This command may run `afteraction apply` or `undo`, which change your instruction files. It is written in a way " +
  "that hides what would change, so afteraction will refuse it. The agent can run it plainly instead.";

interface Effects {
  /** What is done, and to which files. */
  opening: string;
  /** Lines that belong together: the guards, a file's changes, the notes. */
  groups: string[][];
  request?: Request;
}

/** The question, and the changes that it shows: a yes is good for those alone. */
export function gateQuestion(calls: GatedCall[], host: Host): { text: string; requests: Request[] } {
  const all: Effects[] = calls.map((call) =>
    call.verb === "unclear" ? { opening: UNCLEAR, groups: [] } : effectsOf(call, host),
  );
  const openings = new Set(all.map(({ opening }) => excerpt(opening, BUDGET)));
  const groups = all.flatMap((effects) => effects.groups);
  const render = (max: number): string =>
    [...openings, ...groups.flatMap((group) => firstLines(group, max))].join("\n");
  const text = clip(largestThatFits(BUDGET, render, BUDGET), BUDGET);
  const shown = all.filter(({ opening }) => text.includes(excerpt(opening, MAX_REASON).slice(0, -1)));
  return { text, requests: shown.flatMap(({ request }) => request ?? []) };
}

/** The lines that fit in `max` characters, and how many do not. */
function firstLines(lines: string[], max: number): string[] {
  let left = max;
  const shown = lines.flatMap((line) => {
    const part = left > 0 ? excerpt(line, left) : [];
    left -= line.length;
    return part;
  });
  return shown.length < lines.length ? [...shown, `… and ${count(lines.length - shown.length, "more line")}`] : shown;
}

function effectsOf(call: Exclude<GatedCall, { verb: "unclear" }>, start: Host): Effects {
  const host = { ...start, cwd: call.cwd };
  try {
    const checkout = call.verb === "undo" ? checkoutOf(host) : checkoutOfProposal(call.proposal, host);
    const needed = recoveryNeeded(checkout, host);
    if (needed) {
      const opening = `afteraction will take back what an earlier run, cut off half-way, wrote to ${needed.files.join(", ")}`;
      return { opening, groups: [], request: needed.request };
    }
    if (call.verb === "undo") {
      const { lesson, revived, ...plan } = planUndo(call.lesson, host, call);
      return describe(`take back the lesson ${lesson.id}`, plan, start, [
        lesson.guard && `Guard switched off: ${guardText(lesson)}`,
        revived && `In force again: ${revived.id}. ${guardText(revived) ?? ""}`,
      ]);
    }
    const { lessons, ...plan } = planApplication(call.proposal, parseChoice(call.only), host);
    if (lessons.length === 0) return { opening: "afteraction has nothing to land from this proposal.", groups: [] };
    const numbers = lessons.map(({ finding }) => finding).join(", ");
    const facts = lessons.flatMap((lesson) => [followsText(lesson), lesson.guard && `Guard: ${guardText(lesson)}`]);
    return describe(`land ${lessons.length > 1 ? "findings" : "finding"} ${numbers}`, plan, start, facts);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const lead = `\`afteraction ${call.verb}\` changes your instruction files. What this one would change cannot be shown`;
    return { opening: `${lead}: ${excerpt(error.message, MAX_REASON)}`, groups: [] };
  }
}

function describe(
  act: string,
  { draft, notes, request }: Plan & { request: Request },
  start: Host,
  facts: (string | undefined)[],
): Effects {
  const diffs = diffsOf(draft).sort((a, b) => a.lines.length - b.lines.length);
  const files = diffs.map((diff) => `${diff.file}${diff.target ? ` → ${diff.target}` : ""} (${changeSummary(diff)})`);
  const where = draft.checkout === projectOf(start.cwd).checkout ? "" : ` in ${draft.checkout}`;
  return {
    request,
    opening: `afteraction will ${act}${where}: ${[...files, "its records in .claude/afteraction"].join(", ")}`,
    groups: [
      facts.filter((fact) => fact !== undefined),
      ...diffs.map((diff) => changedLines(diff, diffs.length > 1)),
      notes.map(noteText),
    ],
  };
}

/** Blank lines and citations would take rows and say nothing. */
function changedLines({ file, lines }: FileDiff, named: boolean): string[] {
  const changed = lines.filter((line) => /^[+-]\s*\S/.test(line));
  const text = clean(changed.map((line) => `${line.charAt(0)} ${withoutTags(line.slice(1))}`).join("\n"));
  return (named ? `${file}: ${text}` : text).split("\n");
}
