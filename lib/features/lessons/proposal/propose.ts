// Verifies a proposal and works out its preview. All that it writes is the pending proposal.

import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Target } from "../../../clients/target.ts";
import type { Progress } from "../../../history/scope.ts";
import { frontMatterOf } from "../../../instructions/front-matter.ts";
import { type Instructions, instructionsOf } from "../../../instructions/loaded.ts";
import { generatedBlockChanged } from "../../../instructions/patch/add.ts";
import {
  changedFiles,
  type DraftFile,
  diffsOf,
  type FileDiff,
  linesMarked,
} from "../../../instructions/patch/draft.ts";
import { nearDuplicates } from "../../../instructions/patch/duplicates.ts";
import { plainWords } from "../../../instructions/patch/normalize.ts";
import { nameOf } from "../../../instructions/patch/place.ts";
import type { Match } from "../../../instructions/search.ts";
import type { Coverage } from "../../../session/model.ts";
import { sumOf } from "../../../util/collections.ts";
import { isWritable, realPath, statOf } from "../../../util/files.ts";
import { tokensIn } from "../../../util/format.ts";
import type { Host } from "../../../util/host.ts";
import { attempt, refuseIfAny } from "../../../util/problems.ts";
import { UserError } from "../../../util/user-error.ts";
import type { Replay } from "../../guards/replay.ts";
import { unreachedNotes } from "../landing/clients.ts";
import { previewed } from "../landing/freshness.ts";
import { type Landing, planLanding } from "../landing/plan.ts";
import { isInForce, type Lesson } from "../lesson.ts";
import { listLessons } from "../lesson-file.ts";
import { type Trial, tryOnHistory } from "../verdict/trial.ts";
import { parseProposal, REFUSED } from "./input.ts";
import { type Finding, keptTexts, savePending } from "./pending.ts";
import { startVerification, type Verified, verifyFinding } from "./verify.ts";

/** The preview never cuts the text that lessons would keep, and needs room for the patches too. */
const MAX_KEPT_TEXT = 16_000;
const KEPT_TEXT_LABEL = 20;
const MAX_UNREAD_NOTES = 3;

export interface PreviewedFinding {
  finding: Finding;
  diffs: FileDiff[];
  /** An estimate, less what is removed. */
  tokens: number;
  nearDuplicates: Match[];
  replay?: Replay;
  notes: string[];
}

export interface Preview {
  /** Absent when there are no findings, so nothing to wait for. */
  id?: string;
  /** The sessions cited, each once. */
  targets: Target[];
  /** What a guard's replay or a watch's count read, the cited sessions included. */
  history?: Coverage;
  findings: PreviewedFinding[];
}

const OWNER_WRITES = 0o200;

/** What the text of a skill or command can do besides instructing. */
const POWERS: [string, (text: string) => unknown][] = [
  ["lets the agent use tools without asking (allowed-tools)", (text) => frontMatterOf(text).data["allowed-tools"]],
  ["sets up hooks, which run commands", (text) => frontMatterOf(text).data.hooks],
  ["runs shell commands whenever it is loaded", (text) => text.match(/(?<!\S)!`[^`\n]{1,2000}`|^```!\n[^`]{0,2000}/gm)],
];

export function propose(input: Buffer, host: Host, onProgress?: Progress): Preview {
  const proposed = parseProposal(input);
  const verification = startVerification(proposed, host);
  const { checkout, problems, targets } = verification;
  if (proposed.findings.length === 0) attempt(problems, "Session", () => verification.open(undefined));
  const verified = proposed.findings.flatMap((finding, index) =>
    finding ? verifyFinding(finding, index + 1, verification) : [],
  );
  const { lessons } = listLessons(checkout);
  const setting = { checkout, host, lessons, proposal: "" };
  // Any choice of findings may be approved, so each must hold by itself and beside the others.
  const planned = verified.map((one) => ({ ...one, landing: planLanding([one.finding], setting) }));
  problems.push(
    ...planned.flatMap(({ landing }) => landing.problems),
    ...verified.flatMap((one) => repeatedGuard(one, lessons)),
    ...planned.flatMap((one) => repeatedRule(one, lessons)),
  );
  const sound = planned.flatMap(({ finding, landing }) => (landing.problems.length ? [] : finding));
  const clashes = sound.length > 1 ? planLanding(sound, setting).problems : [];
  problems.push(...clashes.map((clash) => `${clash} (This is after the findings above it: merge those that overlap.)`));
  const candidates = verified.map(({ candidate }) => candidate);
  const trials = tryOnHistory(candidates, { ...host, cwd: checkout }, onProgress);
  for (const [index, { finding }] of verified.entries()) {
    const { refusal, watchRefusal } = trials[index] ?? {};
    if (watchRefusal) problems.push(`Finding ${finding.finding}, watch: ${watchRefusal}`);
    if (refusal) problems.push(`Finding ${finding.finding}, guard: ${refusal}`);
  }
  refuseIfAny(problems.sort(byFinding), REFUSED);

  const sessions = [...new Map([...targets.values()].map((target) => [target.session.id, target])).values()];
  const instructions = instructionsOf(host, sessions[0]?.session.client);
  const findings = planned.map((one, index) => previewOf(one, trials[index] ?? {}, instructions));
  for (const one of findings) one.notes.push(...sharedHeadings(one, findings));
  const pending = findings.map(({ finding }) => finding);
  if (sumOf(pending.flatMap(keptTexts), ({ text }) => text.length + KEPT_TEXT_LABEL) > MAX_KEPT_TEXT) {
    throw new UserError("Its lessons would hold more text than one preview can show. Cite less, or propose in parts.");
  }
  const transcripts = sessions.map(({ session }) => session.file);
  const id = pending.length ? savePending(checkout, pending, transcripts, host) : undefined;
  return { id, targets: sessions, history: trials[0]?.coverage, findings };
}

/** Each patch is shown as it lands alone, so every finding that needs a new section shows its heading. */
function sharedHeadings(one: PreviewedFinding, all: PreviewedFinding[]): string[] {
  const newSections = ({ finding, diffs }: PreviewedFinding): string[] =>
    finding.changes.flatMap(({ file, section, add }) => {
      const added = diffs.flatMap((diff) => linesMarked("+", diff).match(/^#{1,2} .*/gm) ?? []);
      const isNew = add && section && added.some((heading) => plainWords(heading) === plainWords(section));
      return isNew ? `${file} ${plainWords(section)}` : [];
    });
  const own = newSections(one);
  const first = all.find((other) => newSections(other).some((section) => own.includes(section)));
  return first && first !== one
    ? [`Finding ${first.finding.finding} starts the same section. Its heading is written once, whichever you approve.`]
    : [];
}

function byFinding(a: string, b: string): number {
  const numberOf = (problem: string): number => Number(/^Finding (\d+)/.exec(problem)?.[1] ?? 0);
  return numberOf(a) - numberOf(b);
}

function repeatedGuard({ finding, candidate: { guard } }: Verified, lessons: Lesson[]): string[] {
  const twin = guard && lessons.find((lesson) => isInForce(lesson) && isDeepStrictEqual(lesson.guard, guard));
  return twin ? [`Finding ${finding.finding}, guard: the lesson ${twin.id} already has this very guard.`] : [];
}

function repeatedRule({ finding, landing }: Verified & { landing: Landing }, lessons: Lesson[]): string[] {
  const [tied] = (finding.rule && landing.lessons[0]?.rules) || [];
  const watchesIt = ({ rules, watch }: Lesson): boolean =>
    watch !== undefined && rules.some(({ file, text }) => file === tied?.file && text === tied.text);
  const twin = lessons.find((lesson) => isInForce(lesson) && watchesIt(lesson));
  return twin ? [`Finding ${finding.finding}, rule: it has a lesson already. Use \`strengthen: ${twin.id}\`.`] : [];
}

function previewOf(
  { finding, earlier, landing }: Verified & { landing: Landing },
  { watch, before, replay }: Trial,
  instructions: Instructions,
): PreviewedFinding {
  const { draft } = landing;
  const diffs = diffsOf(draft);
  const tokensOf = (sign: "+" | "-"): number => tokensIn(diffs.map((diff) => linesMarked(sign, diff)).join(""));
  const removedWords = plainWords(diffs.map((diff) => linesMarked("-", diff)).join(""));
  const similar = finding.changes.flatMap((change) =>
    nearDuplicates(instructions.files, change.add ?? change.with ?? ""),
  );
  // The earlier lesson's counts are all that is left of failures whose transcripts have been deleted.
  const keepsCounts = before?.failed === 0 && isDeepStrictEqual(watch, earlier?.watch);
  const unsearched = (finding.changes.length ? instructions.unread : [])
    .slice(0, MAX_UNREAD_NOTES)
    .map(
      ({ file, why }) =>
        `${nameOf(file, draft.checkout, draft.host) || "The project"} was not searched for near-duplicates (${why}).`,
    );
  return {
    finding: { ...finding, watch, before: (keepsCounts && earlier?.before) || before, ...previewed(finding, draft) },
    diffs,
    tokens: tokensOf("+") - tokensOf("-"),
    nearDuplicates: similar
      .filter(({ text }) => !removedWords.includes(plainWords(text)))
      .map((match) => ({ ...match, file: nameOf(match.file, draft.checkout, draft.host) })),
    replay,
    notes: [
      ...changedFiles(draft).flatMap((file) => cautionsOf(file, draft.checkout, instructions)),
      ...landing.notes,
      ...unreachedNotes(landing),
      ...unsearched,
    ],
  };
}

/** What the person should know about a change before approving it. None of these is a reason to refuse it. */
function cautionsOf(file: DraftFile, checkout: string, { files }: Instructions): string[] {
  const { name, real, original, text = "" } = file;
  const loaded = files.find((other) => realPath(other.file) === real);
  const isReadOnly = ((statOf(real)?.mode ?? OWNER_WRITES) & OWNER_WRITES) === 0;
  const generated = generatedBlockChanged(original.text, text);
  const gained = POWERS.filter(
    ([, powerIn]) => powerIn(text) && JSON.stringify(powerIn(text)) !== JSON.stringify(powerIn(original.text)),
  );
  return [
    loaded && loaded.encoding !== "utf-8" && `${name} is ${loaded.note}.`,
    isReadOnly && `${name} is read-only. A yes changes it all the same, and it stays read-only.`,
    generated && `The change to ${name} lies under ${generated}: a tool that rewrites that block would drop it.`,
    !(isWritable(dirname(real)) && isWritable(checkout)) &&
      `${name} or its lesson cannot be written from here, as in a sandbox. \`apply\` will give a command for the person's own terminal.`,
    ...(/SKILL\.md$|\/(?:commands|agents)\//.test(name) ? gained.map(([power]) => `${name} ${power}.`) : []),
  ].filter((caution) => typeof caution === "string");
}
