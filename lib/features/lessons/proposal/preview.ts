// What `propose` prints: the findings, then the exact patches that a yes would land.
import * as z from "zod";
import type { Change } from "../../../instructions/patch/change.ts";
import { coverageSchema, documentText, sessionJson, sessionSchema } from "../../../output/json.ts";
import { blocks, bullets, code, DATA_NOTICE, fence, largestThatFits, table } from "../../../output/markdown.ts";
import { coverageLine, sessionLine } from "../../../output/session-frame.ts";
import { sumCoverage } from "../../../session/coverage.ts";
import type { Coverage } from "../../../session/model.ts";
import { shortId } from "../../../session/query.ts";
import { groupBy } from "../../../util/collections.ts";
import { count, firstFew, number } from "../../../util/format.ts";
import { clip, excerpt } from "../../../util/text.ts";
import { replayBlock, replayJson, replaySchema } from "../../guards/markdown.ts";
import { guardSchema } from "../../guards/schema.ts";
import {
  diffBlock,
  fileCode,
  followsText,
  guardText,
  isCut,
  noteText,
  patchJson,
  patchSchema,
} from "../landing/describe.ts";
import { gapSchema } from "../ledger/gap.ts";
import { lessonSchema, type Receipt, receiptSchema } from "../lesson.ts";
import { type Finding, isActionable, keptTexts } from "./pending.ts";
import type { Preview, PreviewedFinding } from "./propose.ts";
import { standingRuleSchema } from "./schema.ts";

const MAX_DIFF = 24_000;
const MIN_DIFF = 600;
const MAX_SUMMARY = 200;
const MAX_QUOTE = 80;
const MAX_CITATIONS = 3;
const MAX_CHANGES = 2;
const MAX_NAME = 45;
const MAX_SESSIONS = 3;
const MAX_WARNINGS = 5;

const proposalSchema = z.object({
  kind: z.literal("afteraction.proposal/1"),
  /** The id to give to `apply`. Null when there are no findings. */
  proposal: z.string().nullable(),
  sessions: z.array(sessionSchema),
  findings: z.array(
    lessonSchema.pick({ kind: true, summary: true, follows: true, watch: true, before: true }).extend({
      number: z.number(),
      /** The id that its lesson would get. */
      lesson: z.string(),
      evidence: z.array(receiptSchema.pick({ session: true, at: true, quote: true, exchange: true })),
      patches: z.array(patchSchema),
      tokens: z.number(),
      near_duplicates: z.array(z.object({ file: z.string(), line: z.number(), text: z.string() })),
      guard: guardSchema.optional(),
      replay: replaySchema.optional(),
      rule: standingRuleSchema.optional(),
      gap: gapSchema.optional(),
      notes: z.array(z.string()),
    }),
  ),
  coverage: coverageSchema,
});

export function previewMarkdown(preview: Preview): string {
  const actionable = preview.findings.filter(({ finding }) => isActionable(finding));
  const { length } = preview.findings;
  // Long diffs are shortened first. Only when that is not enough are the last patches left out, and then the last rows.
  return largestThatFits(length + actionable.length + MAX_DIFF, (size) => {
    const shown = actionable.slice(0, Math.max(0, size - length));
    const max = MIN_DIFF + Math.max(0, size - length - actionable.length);
    const cut =
      size < length ||
      shown.length < actionable.length ||
      shown.some(({ diffs }) => diffs.some((diff) => isCut(diff, max)));
    return blocks(
      `# ${titleOf(preview)} | ${count(preview.findings.length, "finding")}`,
      ...preview.targets.slice(0, MAX_SESSIONS).map(sessionLine),
      preview.targets.length > MAX_SESSIONS &&
        `And ${count(preview.targets.length - MAX_SESSIONS, "more session")}, which --json lists.`,
      DATA_NOTICE,
      preview.findings.length > 0 &&
        table(
          ["#", "Kind", "Finding", "Proposed change"],
          preview.findings.slice(0, size).map((one) => rowOf(one, preview)),
        ),
      actionable.length > 0 && "Patches for approval:",
      ...shown.map((one) => findingBlock(one, max)),
      keptBlock(preview),
      nextStep(preview, actionable),
      coverageLine(coverageOf(preview), [
        cut && "The preview was cut to fit: the same command with --json prints it whole.",
      ]),
    );
  });
}

/** A retro is about one session, though further evidence may come from others. */
function titleOf({ targets, findings }: Preview): string {
  const subjects = new Set(findings.flatMap(({ finding }) => finding.receipts[0]?.session ?? []));
  const [id = targets[0]?.session.id ?? "lessons"] = subjects;
  const isRetro = subjects.size <= 1 && !findings.some(({ finding }) => finding.gap ?? finding.follows ?? finding.rule);
  if (!isRetro && targets.length > 1) return `Proposal — ${count(targets.length, "session")}`;
  if (subjects.size > 1) return "Proposal — lessons";
  return `${isRetro ? "Retro" : "Proposal"} — ${excerpt(shortId({ id }), MAX_NAME)}`;
}

function rowOf({ finding }: PreviewedFinding, { targets }: Preview): (string | number)[] {
  const citation = ({ session, at, quote }: Receipt, index: number): string => {
    const isOnlySession = targets.length === 1 && targets[0]?.session.id === session;
    const place = code(isOnlySession ? at : `${shortId({ id: session })} ${at}`, 60);
    return quote && index === 0 ? `${place} ${code(quote, MAX_QUOTE)}` : place;
  };
  const citations = firstFew(finding.receipts.map(citation), MAX_CITATIONS);
  const effects = [
    followsText(finding),
    firstFew([...new Set(finding.changes.map(changeText))], MAX_CHANGES),
    isTie(finding) && `watch the rule in ${code(finding.rule?.file ?? "", MAX_NAME)}`,
    finding.guard && `guard (${finding.guard.action})`,
    finding.gap && "record the gap",
  ];
  return [
    finding.finding,
    finding.kind ?? "",
    `${clip(finding.summary, MAX_SUMMARY)} (${citations})`,
    effects.filter(Boolean).join("; ") || "no patch",
  ];
}

function isTie({ rule, watch }: Finding): boolean {
  return rule !== undefined && watch !== undefined;
}

function changeText({ file, section, add, replace, remove }: Change): string {
  const place = code(file, MAX_NAME) + (section ? ` › ${code(section, MAX_NAME)}` : "");
  if (add) return `add to ${place}`;
  if (replace) return `correct ${code(replace, MAX_NAME)} in ${place}`;
  return remove ? `remove ${code(remove, MAX_NAME)} from ${place}` : `create ${place}`;
}

function findingBlock(
  { finding, diffs, tokens, nearDuplicates, replay, notes }: PreviewedFinding,
  max: number,
): string {
  const { guard, before, follows, watch, rule } = finding;
  const facts = [
    follows && `${followsText(finding)}.`,
    rule &&
      isTie(finding) &&
      `Its lesson keeps a copy of the line of ${code(rule.file)} that holds ${code(rule.text)}, and \`/lessons\` will give that rule a verdict.`,
    diffs.length > 0 && `${tokens < 0 ? "Saves" : "Adds"} about ${count(Math.abs(tokens), "token")}.`,
    ...nearDuplicates.map(({ file, line, text }) => `Near-duplicate at ${code(`${file}:${line}`)}: ${code(text, 200)}`),
    guard && !replay && `Keeps its guard: ${guardText(finding)}`,
    before &&
      (watch?.on === "theme"
        ? `So far it was asked in ${number(before.failed)} of ${count(before.chances, "sorted session")}.`
        : `So far its watch matches in ${number(before.failed)} of ${count(before.chances, "session")} that had the chance to fail (${number(before.sessions)} read).`),
    before &&
      rule &&
      "That is no count of breaches: like the verdict, it takes every match, also one that an audit read as excused or unclear. It also takes sessions older than the rule.",
    !watch && follows?.how !== "retire" && "It has no `watch`, so `/lessons` cannot tell whether it worked.",
    ...notes.map(noteText),
  ];
  return blocks(
    `## ${finding.finding}. ${clip(finding.summary, MAX_SUMMARY)}`,
    ...diffs.map((diff) => blocks(diff.target && `${fileCode(diff)}:`, diffBlock(diff, max))),
    guard && replay && replayBlock(guard, replay),
    bullets(facts),
  );
}

function keptBlock({ findings }: Preview): string | undefined {
  const lines = findings.flatMap(({ finding }) =>
    keptTexts(finding).map(({ label, text }) => `${finding.finding}. ${label}: ${text.replace(/\s+/g, " ")}`),
  );
  if (lines.length === 0) return undefined;
  return blocks(
    "Besides its patches, an approved finding's lesson keeps this text, which is committed unless the lesson is private:",
    fence(lines.join("\n"), Infinity),
  );
}

function nextStep({ id }: Preview, actionable: PreviewedFinding[]): string {
  if (actionable.length === 0) return "Nothing is proposed for a change, so there is nothing to approve.";
  const numbers = actionable.map(({ finding }) => finding.finding).join(",");
  return (
    `Nothing has been changed. \`afteraction apply ${id} --only ${numbers}\` lands the findings named and drops the ` +
    `others; \`afteraction propose --discard ${id}\` drops them all.`
  );
}

export function coverageOf({ targets, history }: Preview): Coverage {
  const parts = targets.map(({ session }) => session.coverage);
  const own = history || targets.length > 1 ? warningsBySession(targets) : parts.flatMap((part) => part.warnings);
  return {
    ...(history ?? sumCoverage(parts)),
    warnings: [...(history?.warnings ?? []), ...own].slice(0, MAX_WARNINGS),
  };
}

/** Each kind of warning once, without the number that it starts with, and with the sessions that it speaks of. */
function warningsBySession(targets: Preview["targets"]): string[] {
  const warnings = targets.flatMap(({ session }) =>
    session.coverage.warnings.map((text) => ({
      id: excerpt(shortId(session), MAX_NAME),
      text: text.replace(/^[\d,]+ (\w+?)s? /, "Some $1s "),
    })),
  );
  return [...groupBy(warnings, ({ text }) => text)].map(([text, alike]) => {
    const ids = alike.map(({ id }) => code(id));
    return `In ${firstFew(ids, MAX_SESSIONS)}: ${text}`;
  });
}

export function previewJson(preview: Preview): string {
  return documentText(proposalSchema, {
    kind: "afteraction.proposal/1",
    proposal: preview.id ?? null,
    sessions: preview.targets.map(({ session }) => sessionJson(session)),
    findings: preview.findings.map(({ finding, diffs, tokens, nearDuplicates, replay, notes }) => ({
      ...finding,
      number: finding.finding,
      lesson: finding.id,
      evidence: finding.receipts,
      patches: diffs.map(patchJson),
      tokens,
      near_duplicates: nearDuplicates,
      replay: replay && replayJson(replay),
      notes,
    })),
    coverage: coverageOf(preview),
  });
}

export function discardedJson(proposal: string, discarded: boolean): string {
  const schema = z.object({ kind: z.literal("afteraction.discard/1"), proposal: z.string(), discarded: z.boolean() });
  return documentText(schema, { kind: "afteraction.discard/1", proposal, discarded });
}
