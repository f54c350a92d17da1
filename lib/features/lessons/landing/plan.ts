// Everything that landing some findings would write. The preview, the gate's question and `apply` all use this plan.

import { join } from "node:path";
import { type Draft, startDraft, writesOf } from "../../../instructions/patch/draft.ts";
import { storePlace } from "../../../instructions/patch/place.ts";
import { hashOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import { LESSONS_FOLDER, lessonPath, MAX_LESSON_BYTES } from "../../../util/lesson-folder.ts";
import { userStateFolder } from "../../../util/private-files.ts";
import { attempt } from "../../../util/problems.ts";
import type { Write } from "../../../util/transaction.ts";
import { UserError } from "../../../util/user-error.ts";
import { nameOf } from "../ledger/gap.ts";
import { aliasFor, followLessons, planOf, recordGap, startLedgerDraft } from "../ledger/plan.ts";
import { FORMAT, type Lesson } from "../lesson.ts";
import { lessonContent } from "../lesson-file.ts";
import { homePattern, keepFromGit, planIgnoring, shareableGap } from "../privacy.ts";
import type { Finding } from "../proposal/pending.ts";
import { leastOf } from "../proposal/receipt.ts";
import { patchFor, scaffoldFolders, scaffoldOf } from "./patches.ts";

export interface Setting {
  checkout: string;
  host: Host;
  /** Those that the project has now. */
  lessons: Lesson[];
  proposal: string;
}

export interface Plan {
  draft: Draft;
  writes: Write[];
  /** To be removed afterwards, if they are empty. */
  folders: string[];
  notes: string[];
  /** With any, nothing may be written. */
  problems: string[];
}

export interface Landing extends Plan {
  lessons: Lesson[];
}

export function planLanding(findings: Finding[], setting: Setting): Landing {
  const { checkout, host } = setting;
  const draft = startDraft(checkout, host);
  const landing: Landing = { draft, lessons: [], writes: [], folders: [], notes: [], problems: [] };
  const records = new Map(setting.lessons.map((lesson) => [lesson.id, lesson]));
  for (const finding of findings) {
    const where = `Finding ${finding.finding}`;
    const lesson = attempt(landing.problems, where, () => lessonOf(finding, records, landing, setting));
    if (lesson) landing.lessons.push(lesson);
  }
  const ledgerWrites = planLedger(findings, [...records.values()], landing, setting);
  const rewritten = [...records.values()].filter((lesson) => !setting.lessons.includes(lesson));
  const patched = writesOf(draft);
  const stored = attempt(landing.problems, "The project", () => [
    ...inStore([...planIgnoring(checkout, landing.lessons), ...ledgerWrites], checkout),
    ...rewritten.map((lesson) => lessonWrite(lesson, checkout)),
  ]);
  const markers = landing.lessons
    .flatMap((lesson) => undoMarkerOf(lesson, draft) ?? [])
    .map((file) => ({ file, content: "" }));
  const deleted = patched.flatMap(({ file, content }) => (content === undefined ? file : []));
  return {
    ...landing,
    writes: [...(stored ?? []), ...markers, ...patched],
    folders: scaffoldFolders(
      landing.lessons.flatMap(({ scaffold }) => scaffold),
      deleted,
      draft,
    ),
  };
}

/** The writes, each where its file really is. Refuses a link that leads out of the project. */
export function inStore(writes: Write[], checkout: string): Write[] {
  return writes.map(({ file, content }) => ({ file: storePlace(file, checkout), content }));
}

export function lessonWrite(lesson: Lesson, checkout: string): Write {
  const content = lessonContent(lesson, checkout);
  if (Buffer.byteLength(content) > MAX_LESSON_BYTES) {
    throw new UserError(`the lesson ${lesson.id} would be over 1 MB. Split its finding into several.`);
  }
  return { file: storePlace(lessonPath(checkout, lesson.id), checkout), content };
}

/** Makes the finding's edits in the draft, and puts its lesson, and the one that it ends, among the records. */
function lessonOf(finding: Finding, records: Map<string, Lesson>, landing: Landing, setting: Setting): Lesson {
  const { changes: _changes, cited: _cited, seen: _seen, shown: _shown, gap: _gap, rule: _rule, ...facts } = finding;
  const { id, follows } = facts;
  const earlier = follows && records.get(follows.lesson);
  if (follows && (!earlier || earlier.ended)) throw new UserError(`${follows.lesson} is no longer in force.`);
  const patches = patchFor(finding, earlier, landing.draft);
  landing.problems.push(...patches.problems);
  landing.notes.push(...patches.notes);
  const file = storePlace(lessonPath(setting.checkout, id), setting.checkout);
  const landed = new Date(setting.host.now).toISOString();
  const lesson: Lesson = {
    ...facts,
    format: FORMAT,
    landed,
    proposal: setting.proposal,
    gap: earlier?.gap,
    receipts: facts.receipts.map((receipt) => leastOf(receipt, homePattern(setting.host.home))),
    rules: patches.rules,
    edits: patches.edits,
    scaffold: scaffoldOf(patches, file, [...records.values()], landing.draft),
  };
  landing.notes.push(...keepFromGit(lesson, earlier, setting));
  records.set(id, lesson);
  if (follows && earlier) {
    const ended = { how: follows.how, lesson: id, time: landed, guard: earlier.guard };
    records.set(earlier.id, { ...earlier, guard: undefined, ended });
  }
  return lesson;
}

/** Plans the findings' gaps and the statuses of other gaps, and tells each lesson what it recorded. */
function planLedger(findings: Finding[], after: Lesson[], landing: Landing, setting: Setting): Write[] {
  const draft = startLedgerDraft(setting.checkout, setting.lessons);
  for (const { id, gap, summary, cited } of findings) {
    const lesson = landing.lessons.find((candidate) => candidate.id === id);
    if (!gap || !lesson) continue;
    const incidents = lesson.receipts.slice(0, cited);
    const files = [...lesson.edits.map(({ file }) => file), `${LESSONS_FOLDER}/${id}.md`];
    const alias = lesson.private ? aliasFor(gap.name, lesson, after) : undefined;
    // A proposal that version 0.1.0 left waiting has not been masked yet.
    const masked = shareableGap(gap, homePattern(setting.host.home));
    lesson.gap_entry = recordGap(draft, { gap: masked, summary, incidents, files, alias }, setting.host.now);
    lesson.gap = lesson.gap_entry.id;
    if (alias) lesson.gap_name = nameOf(gap.name);
  }
  followLessons(draft, setting.lessons, after);
  const { writes, notes } = planOf(draft);
  landing.notes.push(...notes);
  return writes;
}

/**
 * A lesson travels with its repository, but the user's own files do not. This empty file shows that the lesson's edits
 * to them were made on this machine, so that a stranger's lesson cannot "undo" text into them. Undefined when the
 * lesson touches none of the user's own files that the draft has open.
 */
export function undoMarkerOf({ id, edits }: Lesson, { files, host }: Draft): string | undefined {
  const personal = edits.filter((edit) => [...files.values()].some((file) => file.personal && file.name === edit.file));
  // Blank lines can pass from one lesson to another.
  const facts = edits.map(({ file, removed, added }) => [file, removed, added.trim()]);
  return personal.length ? join(userStateFolder(host), "landed", hashOf(JSON.stringify([id, facts]))) : undefined;
}
