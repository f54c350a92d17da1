import { instructionsOf } from "../../../instructions/loaded.ts";
import {
  type Draft,
  type DraftFile,
  openFile,
  startDraft,
  switchedOff,
  writesOf,
} from "../../../instructions/patch/draft.ts";
import { copiesIn, filesWithRules } from "../../../instructions/patch/duplicates.ts";
import { anchorAbove, findRule } from "../../../instructions/patch/edit.ts";
import { nameOf, placeOf } from "../../../instructions/patch/place.ts";
import { handOverPadding, revertCopies, revertEdit, withoutEmptyHeading } from "../../../instructions/patch/revert.ts";
import { tagsIn } from "../../../instructions/patch/tag.ts";
import { realPath, statOf } from "../../../util/files.ts";
import type { Host } from "../../../util/host.ts";
import { lessonPath } from "../../../util/lesson-folder.ts";
import { attempt, refuseIfAny } from "../../../util/problems.ts";
import { UserError } from "../../../util/user-error.ts";
import { planGapStatuses } from "../ledger/plan.ts";
import { isInForce, type Lesson } from "../lesson.ts";
import { checkoutOf, listLessons, readLesson } from "../lesson-file.ts";
import { planIgnoring } from "../privacy.ts";
import type { Request } from "./approval.ts";
import { scaffoldFolders } from "./patches.ts";
import { inStore, lessonWrite, type Plan, undoMarkerOf } from "./plan.ts";
import { writePlan } from "./write-plan.ts";

export interface Undoing extends Plan {
  request: Request;
  lesson: Lesson;
  /** The lesson that it had ended, which is in force again. */
  revived?: Lesson;
}

interface UndoOptions {
  /** Leave in place the text that cannot be taken back, instead of refusing. */
  keepEdited?: boolean;
}

type Edit = Lesson["edits"][number];

export function undoLesson(name: string, host: Host, options: UndoOptions = {}): Undoing {
  return writePlan(checkoutOf(host), argsOf(name, options), host, () => planUndo(name, host, options));
}

function argsOf(name: string, { keepEdited }: UndoOptions): string[] {
  return ["undo", name, ...(keepEdited ? ["--keep-edited"] : [])];
}

export function planUndo(name: string, host: Host, { keepEdited }: UndoOptions = {}): Undoing {
  const checkout = checkoutOf(host);
  const lesson = readLesson(checkout, name);
  const { lessons } = listLessons(checkout);
  const others = lessons.filter(({ id }) => id !== lesson.id);
  const successor = others.find(({ id, follows }) => id === lesson.ended?.lesson && follows?.lesson === lesson.id);
  if (successor) throw new UserError(`${successor.id} followed ${lesson.id}. Undo that one first.`);

  const plan: Plan = { draft: startDraft(checkout, host), writes: [], folders: [], notes: [], problems: [] };
  const { draft, notes, problems } = plan;
  const rewritten = new Set<Lesson>();
  for (const edit of lesson.edits.toReversed()) {
    attempt(problems, edit.file, () => {
      const file = openFile(draft, edit.file);
      takeBack(leavingPadding(edit, file, others, rewritten), file, lesson, others, plan);
    });
  }
  if (keepEdited) notes.push(...problems.splice(0).map((problem) => `Left as it is. ${problem}`));
  refuseIfAny(
    problems,
    `${lesson.id} was not undone. With --keep-edited, undo leaves this as it is and does the rest:`,
  );
  for (const file of draft.files.values()) clearScaffold(file, lesson);
  for (const { lost, by, rule } of switchedOff(draft)) notes.push(rule.warning(by, lost));

  const earlier = others.find(({ ended }) => ended?.lesson === lesson.id);
  const revived = earlier && { ...earlier, guard: earlier.ended?.guard, ended: undefined };
  const remaining = others.map((other) => (other === earlier && revived) || other);
  const statuses = planGapStatuses(checkout, lessons, remaining);
  const marker = undoMarkerOf(lesson, draft);
  const removal = { file: lessonPath(checkout, lesson.id), content: undefined };
  const writes = [
    ...writesOf(draft),
    ...remaining
      .filter((other) => other === revived || rewritten.has(other))
      .map((other) => lessonWrite(other, checkout)),
    ...(marker ? [{ file: marker, content: undefined }] : []),
    ...inStore([...statuses.writes, removal, ...planIgnoring(checkout, [], lesson)], checkout),
  ];
  const deleted = writes.flatMap(({ file, content }) => (content === undefined && file !== marker ? file : []));
  const folders = scaffoldFolders(lesson.scaffold, deleted, draft);
  // Blank lines are left out, since undoing one lesson can hand them to another.
  const content = [lesson.landed, lesson.edits.map(({ file, removed, added }) => [file, removed, added.trim()])];
  const request = { checkout, args: argsOf(lesson.id, { keepEdited }), content };
  return { ...plan, request, writes, folders, notes: [...notes, ...statuses.notes], lesson, revived };
}

/** The edit without the blank lines that another lesson's rule still needs. That lesson is changed to own them. */
function leavingPadding(edit: Edit, { text = "" }: DraftFile, others: Lesson[], rewritten: Set<Lesson>): Edit {
  for (const other of others) {
    for (const [index, next] of other.edits.entries()) {
      const pair = next.file === edit.file && handOverPadding(text, edit, next);
      if (!pair) continue;
      other.edits[index] = pair[1];
      rewritten.add(other);
      return pair[0];
    }
  }
  return edit;
}

function takeBack(edit: Edit, file: DraftFile, lesson: Lesson, others: Lesson[], { draft, notes }: Plan): void {
  // A citation that stands in the file shows that the edit was made here, also when the marker is lost.
  if (file.personal && !statOf(undoMarkerOf(lesson, draft) ?? "") && tagsIn(edit.added).length === 0) {
    throw new UserError("it is your own file, and nothing shows that this lesson changed it on this machine.");
  }
  const hadEmptiedIt = edit.added === "" && edit.above === anchorAbove([], 0) && edit.below === edit.above;
  const result = file.text === undefined && !hadEmptiedIt ? undefined : revertEdit(file.text ?? "", edit);
  if (result?.state === "reverted" || result?.state === "adrift") {
    file.text = result.text;
    if (result.state === "adrift")
      notes.push(`The lines went back near line ${edit.line} of ${file.name}: check the place.`);
    clearCopies(edit, file, lesson, others, draft, true);
    return;
  }
  const overwrote = ({ file: name, removed }: Edit): boolean =>
    name === edit.file && edit.added !== "" && findRule(removed, edit.added) === "intact";
  const later = others.find(({ landed, edits }) => landed >= lesson.landed && edits.some(overwrote));
  if (later) throw new UserError(`the lesson ${later.id} has changed these lines since. Undo that one first.`);
  if (result?.state === "edited") throw new UserError(`what the lesson wrote has been edited, at line ${result.line}.`);
  clearCopies(edit, file, lesson, others, draft, false);
  const [tag] = tagsIn(edit.added);
  const citing = [lesson, ...others].flatMap(({ edits }) => edits).filter(({ added }) => tag && added.includes(tag));
  if (tag && citing.length === 1 && !edit.removed.includes(tag) && tagsIn(file.text ?? "").includes(tag)) {
    throw new UserError("what the lesson wrote has been rewritten, and still carries its citation.");
  }
  notes.push(`${file.name} no longer holds the change that was made at line ${edit.line}.`);
  const [unread] = edit.added ? instructionsOf({ ...draft.host, cwd: draft.checkout }).unread : [];
  if (unread) notes.push(`It may have been moved to ${unread.file}, which was not read (${unread.why}).`);
}

/** Takes back the cited copies of an edit's text in its file, and refuses while the rule stands anywhere else. */
function clearCopies(
  edit: Edit,
  file: DraftFile,
  lesson: Lesson,
  others: Lesson[],
  draft: Draft,
  found: boolean,
): void {
  if (edit.added === "") return;
  const { checkout, host } = draft;
  // Edits are taken back last first, so the lesson's own earlier ones still stand.
  const position = lesson.edits.findIndex(({ file: name, line }) => name === edit.file && line === edit.line);
  const standing = [...lesson.edits.slice(0, position), ...others.filter(isInForce).flatMap(({ edits }) => edits)];
  const accountedFor = standing
    .filter(({ added }) => copiesIn([{ file: "", text: added }], edit.added).length > 0)
    .map(({ file: name }) => realPath(placeOf(name, checkout, host)));
  if (file.text !== undefined && !accountedFor.includes(file.real)) file.text = revertCopies(file.text, edit);
  const files = filesWithRules(checkout, host)
    .map(({ file: path, text }) => ({ file: realPath(path), text }))
    .filter(({ file: path }) => path !== file.real)
    .concat({ file: file.real, text: "" })
    .filter(({ file: path }) => !accountedFor.includes(path))
    .map((one) => (draft.files.has(one.file) ? { ...one, text: draft.files.get(one.file)?.text ?? "" } : one));
  // `add` refuses a rule that its file has, so there even a copy without the citation came later.
  const isNew = edit.removed === "";
  const copy = copiesIn(files, edit.added).find(({ file: path, cited }) =>
    path === file.real ? isNew : cited || (isNew && !found),
  );
  if (!copy) return;
  const where = nameOf(copy.file, checkout, host);
  throw new UserError(
    `its rule ${found ? "also" : "now"} stands in ${where}, near line ${copy.line}. Remove it there first.`,
  );
}

function clearScaffold(file: DraftFile, { scaffold }: Lesson): void {
  // What a lesson lists counts only for a file in which some of its text was found.
  if (file.text === undefined || (file.personal && file.text === file.original.text)) return;
  const own = scaffold.filter(({ path }) => path === file.name).reverse();
  for (const { heading } of own) if (heading) file.text = withoutEmptyHeading(file.text, heading);
  if (file.text.trim() === "" && own.some(({ heading }) => !heading)) file.text = undefined;
}
