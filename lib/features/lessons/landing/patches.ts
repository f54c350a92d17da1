// What one finding does to the instruction files: its own changes, and taking away the rules that it retires.

import { applyChange, type Change } from "../../../instructions/patch/change.ts";
import { type Draft, type DraftFile, openFile, switchedOff } from "../../../instructions/patch/draft.ts";
import { copiesIn, duplicateIn, filesWithRules } from "../../../instructions/patch/duplicates.ts";
import { type Edited, editLines, findRule, withoutPadding } from "../../../instructions/patch/edit.ts";
import { decode, linesOf, withLf } from "../../../instructions/patch/lines.ts";
import { isUnderline, normalizeLines, passagesIn } from "../../../instructions/patch/normalize.ts";
import { nameOf } from "../../../instructions/patch/place.ts";
import { reachOf, textsOf } from "../../../instructions/patch/reach.ts";
import { removeLines } from "../../../instructions/patch/replace.ts";
import { emptyHeadingIn } from "../../../instructions/patch/revert.ts";
import { tagOf, withoutTags } from "../../../instructions/patch/tag.ts";
import { statementsWith } from "../../../instructions/phrase.ts";
import { foldersDownTo, realPath, statOf } from "../../../util/files.ts";
import { attempt } from "../../../util/problems.ts";
import { missingFolders } from "../../../util/transaction.ts";
import { UserError } from "../../../util/user-error.ts";
import type { Lesson, Rule } from "../lesson.ts";
import type { Finding } from "../proposal/pending.ts";

export interface Patches extends Pick<Lesson, "rules" | "edits" | "scaffold"> {
  files: Set<DraftFile>;
  notes: string[];
  problems: string[];
}

type Scaffold = Lesson["scaffold"];

export function patchFor(finding: Finding, earlier: Lesson | undefined, draft: Draft): Patches {
  const patches: Patches = { rules: [], edits: [], scaffold: [], files: new Set(), notes: [], problems: [] };
  const [receipt] = finding.receipts;
  const tag = tagOf(receipt?.session ?? "unknown", receipt?.at ?? "#0");
  const within = (name: string, patch: (file: DraftFile) => void): void =>
    attempt(patches.problems, `Finding ${finding.finding}, ${name}`, () => patch(openFile(draft, name)));
  const textsBefore = textsOf(draft);
  const retires = finding.follows?.how === "retire";
  for (const rule of earlier && retires ? earlier.rules : []) {
    within(rule.file, (file) => retire(rule, earlier?.scaffold ?? [], file, patches, draft));
  }
  const { rule } = finding;
  if (rule) within(rule.file, (file) => refuseUnlessOneLine(rule.text, file));
  for (const change of finding.changes) within(change.file, (file) => make(change, tag, file, patches));
  const written = [...patches.files].filter(({ name }) => patches.rules.some(({ file }) => file === name));
  if (earlier && !retires) carryOn(earlier.rules, patches);
  if (rule && patches.problems.length === 0) within(rule.file, (file) => tieTo(rule.text, file, patches));
  if (patches.files.size === 0) return patches;
  const lost = switchedOff(draft).map(
    ({ lost, by, rule }) => `${by}: this would switch off ${lost}, ${rule.explanation}`,
  );
  const { problems, notes } = reachOf(draft, textsBefore, written, receipt?.client);
  patches.problems.push(...[...lost, ...problems].map((problem) => `Finding ${finding.finding}, ${problem}`));
  patches.notes.push(...notes);
  return patches;
}

function make(change: Change, tag: string, file: DraftFile, patches: Patches): void {
  const { how, heading, ...edited } = applyChange(file, change, tag);
  if (file.text === undefined) patches.scaffold.push({ path: file.name });
  record(edited, file, patches);
  if (heading) patches.scaffold.push({ path: file.name, heading });
  if (how) {
    const text = withLf(withoutPadding(linesOf(edited.edit.added)).join("")).trimEnd();
    patches.rules.push({ file: file.name, how, text });
    if (how === "corrected" && !text.includes(tag)) {
      patches.notes.push(
        `Line ${edited.edit.line} of ${file.name} cannot carry a citation. The lesson has its receipt.`,
      );
    }
  }
}

function refuseUnlessOneLine(phrase: string, file: DraftFile): void {
  const holders = statementsWith(file.text ?? "", phrase);
  if (holders.length === 0)
    throw new UserError("no statement in it holds the `text` of `rule`. Copy a phrase of the line.");
  if (new Set(holders.map(({ text }) => text)).size > 1) {
    throw new UserError(
      `the \`text\` of \`rule\` is on the lines ${holders.map(({ line }) => line).join(", ")}. Quote more of it.`,
    );
  }
}

/** The line stays as it is. Like a corrected one it was there before its lesson, and outlasts it. */
function tieTo(phrase: string, file: DraftFile, patches: Patches): void {
  const [statement] = statementsWith(file.text ?? "", phrase);
  const isRewritten = patches.rules.some((rule) => rule.file === file.name && statementsWith(rule.text, phrase).length);
  if (!statement || isRewritten) return;
  const lines = linesOf(file.text ?? "").slice(statement.line - 1, statement.endLine);
  patches.rules.unshift({ file: file.name, how: "corrected", text: withLf(lines.join("")).trimEnd() });
}

function record({ text, edit }: Edited, file: DraftFile, patches: Patches): void {
  if (decode(file.original.encode(text)).text !== text) {
    throw new UserError(
      "its stray bytes would read differently after this, so it could not be undone. Edit it by hand.",
    );
  }
  file.text = text;
  patches.files.add(file);
  patches.edits.push({ file: file.name, ...edit });
}

function retire(rule: Rule, scaffold: Lesson["scaffold"], file: DraftFile, patches: Patches, draft: Draft): void {
  if (rule.how === "corrected") {
    patches.notes.push(`Its line in ${file.name} was there before it, and stays. A \`change\` can remove it.`);
    return;
  }
  const lines = linesOf(file.text ?? "");
  const copies = passagesIn(normalizeLines(lines), linesOf(rule.text));
  for (const { at, count } of copies.toReversed()) {
    record(removeLines(file.text ?? "", at, count + Number(isUnderline(lines, at + count))), file, patches);
  }
  const own = copies.length ? scaffold.filter(({ path }) => path === file.name) : [];
  for (const { heading } of own) {
    const span = heading && emptyHeadingIn(file.text ?? "", heading);
    if (span) record(editLines(file.text ?? "", span.at, span.count, []), file, patches);
  }
  if (file.text === "" && own.some(({ heading }) => !heading)) file.text = undefined;
  const text = file.text ?? "";
  if (copies.length ? duplicateIn(text, rule.text) : findRule(text, rule.text) !== "gone") {
    patches.notes.push(`Its rule in ${file.name} was edited by hand, and stays. A \`change\` can remove it.`);
  }
  const others = copies.length ? [] : filesWithRules(draft.checkout, draft.host);
  for (const moved of copiesIn(others, rule.text).filter((copy) => realPath(copy.file) !== file.real)) {
    const name = nameOf(moved.file, draft.checkout, draft.host);
    patches.notes.push(`Its rule now stands in ${name}, and stays. A \`change\` can remove it.`);
  }
}

/** A lesson that rewords or strengthens another keeps its rules. One that it rewrote is still wholly a lesson's. */
function carryOn(rules: Rule[], patches: Patches): void {
  const holds = (text: string, rule: string): boolean =>
    [rule, withoutTags(rule)].some((form) => findRule(text, form) === "intact");
  const rewrote = (rule: Rule): Lesson["edits"][number] | undefined =>
    patches.edits.find(({ file, removed }) => file === rule.file && holds(removed, rule.text));
  for (const rule of rules) {
    const edit = rewrote(rule);
    const successor = edit && patches.rules.find(({ text }) => withLf(edit.added).includes(text));
    if (successor) successor.how = rule.how;
    else if (!edit) patches.rules.push(rule);
  }
}

/**
 * Headings, files and folders that were made only to hold what lessons add. Every lesson that uses one lists it, so
 * that it goes with the last of them, in whatever order they are undone.
 */
export function scaffoldOf(
  patches: Patches,
  lessonFile: string,
  others: Lesson[],
  { checkout, host }: Draft,
): Scaffold {
  const files = [...patches.files];
  const paths = [...files.map(({ real }) => real), lessonFile];
  const name = (path: string): string => nameOf(path, checkout, host);
  const used = new Set([...paths.flatMap(foldersDownTo).map(name), ...files.map((file) => file.name)]);
  const holdsSomething = ({ path, heading }: Scaffold[number]): boolean =>
    !heading || !files.some((file) => file.name === path && emptyHeadingIn(file.original.text, heading));
  const shared = others
    .flatMap(({ scaffold }) => scaffold)
    .filter((part) => used.has(part.path) && holdsSomething(part));
  const made = paths.flatMap(missingFolders).map((folder) => ({ path: name(folder) }));
  const all: Scaffold = [...made, ...shared, ...patches.scaffold];
  return [...new Map(all.map((part) => [JSON.stringify(part), part])).values()];
}

/** Of the folders above some deleted files, those that a lesson lists. A lesson cannot name any other for removal. */
export function scaffoldFolders(scaffold: Scaffold, deleted: string[], { checkout, host }: Draft): string[] {
  const listed = new Set(scaffold.map(({ path }) => path));
  const folders = [...new Set(deleted.flatMap(foldersDownTo))];
  return folders.filter((folder) => listed.has(nameOf(folder, checkout, host)) && statOf(folder)?.isDirectory());
}
