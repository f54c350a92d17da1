// `.wrangler/cache/gap-patterns.json`: a list of entries, bare or under `patterns`, as any merge may have left it.
//
// Git merges the file by keeping the lines of both sides, so it is laid out to stay JSON whichever lines meet:
//
//     {
//       "afteractionLayout": 1
//       ,"id":"first", …
//     },{"id":"second", …
//     }
//
// Each entry is one line that brings its own separator. The first has a comma too, and the marker is there to precede it.
import { isObject, type JsonObject } from "../../../clients/values.ts";
import { isInForce, type Lesson } from "../lesson.ts";
import { listLessons } from "../lesson-file.ts";
import { combine, gapEntrySchema, isOurStatus, type LedgerEntry, nameOf } from "./gap.ts";
import { LEDGER_FILE, parseJson, readSharedFile, rewrite, type SharedFile, type Write } from "./shared-file.ts";

const MARKER = "afteractionLayout";
const ENTRY_LINE = /^[ \t]*(?:\},\{|,)(?="id":)/;
const ID_KEY = /(?<!\\)"id"\s*:/g;

export interface Ledger extends SharedFile {
  /** The whole document. */
  value?: unknown;
  /** The list inside `value`, to be changed in place. Empty when there is a problem. */
  records: unknown[];
  /** Reading added up what a merge had left apart or dropped, so the file is behind. */
  repaired: boolean;
}

/** An entry as read, beside the record that it was read from, which may hold other tools' fields. */
export interface Row {
  entry: LedgerEntry;
  record: JsonObject;
}

export function readLedger(checkout: string, lessons: Lesson[] = listLessons(checkout).lessons): Ledger {
  const file = readSharedFile(checkout, LEDGER_FILE);
  const unreadable = (problem: string): Ledger => ({ ...file, records: [], repaired: false, problem });
  const { text, repaired } = joinEntryLines(file.text ?? "");
  const { value = { version: 1 }, problem = file.problem } = parseJson(text);
  if (problem) return unreadable(problem);
  // JSON.parse keeps only the last of two equal keys, and writing that back would lose an entry.
  if (countIds(text) > countIds(JSON.stringify(value))) return unreadable("has entries that a merge ran together");
  if (isObject(value) && !("patterns" in value)) value.patterns = [];
  const records = isObject(value) ? value.patterns : value;
  if (!Array.isArray(records)) return unreadable("holds no list of gaps");
  for (const record of records.filter(isObject)) delete record[MARKER];
  const ledger = { ...file, value, records, repaired };
  foldDuplicates(ledger);
  recoverFromLessons(ledger, lessons);
  return ledger;
}

function countIds(json: string): number {
  return json.match(ID_KEY)?.length ?? 0;
}

/**
 * The text with every entry line as an entry of its own. A merge can leave two first lines, and under git's `diff3`
 * conflict style a second copy of the lines around the list.
 */
function joinEntryLines(text: string): { text: string; repaired: boolean } {
  const lines = text.split("\n");
  const first = lines.findIndex((line) => ENTRY_LINE.test(line));
  if (!lines[first - 1]?.includes(MARKER)) return { text, repaired: false };
  const last = lines.findLastIndex((line) => ENTRY_LINE.test(line));
  const [head, list, tail] = [lines.slice(0, first), lines.slice(first, last + 1), lines.slice(last + 1)];
  const frame = new Set([...head, ...tail].map((line) => line.trim()));
  const entries = list.filter((line) => !frame.has(line.trim()));
  if (!entries.every((line) => ENTRY_LINE.test(line))) return { text, repaired: false };
  const joined = entries.map((line, index) => line.replace(ENTRY_LINE, index ? "},{" : ","));
  const repaired = joined.some((line, index) => line.trim() !== list[index]?.trim());
  return { text: [...head, ...joined, ...tail].join("\n"), repaired };
}

/** Makes one entry of those that two branches each wrote for the same gap. */
function foldDuplicates(ledger: Ledger): void {
  const kept: Row[] = [];
  for (const row of entriesOf(ledger)) {
    const twin = kept.find((other) => isSameGap(other, row));
    if (!twin) {
      kept.push(row);
      continue;
    }
    const folded = fold(twin.entry, row.entry);
    for (const [key, value] of Object.entries(row.record)) twin.record[key] ??= value;
    updateRow(twin, folded);
    ledger.records.splice(ledger.records.indexOf(row.record), 1);
    ledger.repaired = true;
  }
}

/** Another tool may list one name on several days, and means them to stay apart. */
function isSameGap(one: Row, other: Row): boolean {
  if (nameOf(one.entry.id) !== nameOf(other.entry.id)) return false;
  const cited = [one, other].filter(({ entry }) => entry.afteractionEvidence.length > 0).length;
  if (cited === 0) return JSON.stringify(one.record) === JSON.stringify(other.record);
  return cited === 2 || one.entry.id === other.entry.id;
}

function fold(one: LedgerEntry, other: LedgerEntry): LedgerEntry {
  // Start from the one that knows more, since the other may be a stale copy of it.
  const [ahead, behind] = other.frequency > one.frequency ? [other, one] : [one, other];
  const folded = combine(ahead, behind);
  // With the same incidents on both sides, `PENDING` is the status that nobody has moved.
  const moved = folded.frequency === behind.frequency && folded.status === "PENDING";
  const status = behind.status && (moved || !isOurStatus(behind.status)) ? behind.status : folded.status;
  return { ...folded, id: one.id.localeCompare(other.id) < 0 ? one.id : other.id, status };
}

/** Lessons never conflict, so they bring back what was dropped by taking one side of a conflict. */
function recoverFromLessons(ledger: Ledger, lessons: Lesson[]): void {
  for (const { gap_entry: reported } of lessons) {
    if (!reported) continue;
    const row = entryNamed(ledger, reported.id);
    if (row) {
      const combined = combine(row.entry, reported);
      if (combined.frequency === row.entry.frequency) continue;
      updateRow(row, combined);
    } else {
      const open = lessons.some((lesson) => lesson.gap === reported.id && isInForce(lesson));
      ledger.records.push({ ...reported, status: open ? "PENDING" : "RETIRED" });
    }
    ledger.repaired = true;
  }
}

export function entriesOf({ records }: Ledger): Row[] {
  return records.filter(isObject).flatMap((record) => {
    const entry = gapEntrySchema.safeParse(record).data;
    return entry ? { entry, record } : [];
  });
}

/** The entry with this id, else with this name on any date. */
export function entryNamed(ledger: Ledger, name: string): Row | undefined {
  const namesakes = ledger.records.filter((record) => isObject(record) && nameOf(`${record.id}`) === nameOf(name));
  const rows = entriesOf({ ...ledger, records: namesakes });
  return rows.find(({ entry }) => entry.id === name) ?? rows[0];
}

/** Sets only what changed, so a value of others' that could not be read stays as it is. */
export function updateRow(row: Row, entry: LedgerEntry): void {
  const changes = Object.entries(entry).filter(([key, value]) => value !== row.entry[key as keyof LedgerEntry]);
  Object.assign(row.record, Object.fromEntries(changes));
  row.entry = entry;
}

export function ledgerProblem({ problem }: Ledger): string | undefined {
  return problem && `${LEDGER_FILE} ${problem}, so it was left alone. Fix it, or after a merge take either side.`;
}

export function ledgerWrite(ledger: Ledger): Write {
  const { value, records, indent } = ledger;
  const rows = entriesOf(ledger);
  if (rows.length === 0 || rows.length < records.length) {
    return rewrite(ledger, `${JSON.stringify(value, null, indent)}\n`);
  }
  const [first, ...rest] = rows.map(({ entry, record }) => JSON.stringify({ id: entry.id, ...record }).slice(1, -1));
  const lines = ["{", `${indent}"${MARKER}": 1`, `${indent},${first}`, ...rest.map((fields) => `},{${fields}`), "}"];
  const margin = isObject(value) ? indent : "";
  const list = `[\n${lines.map((line) => `${margin}${indent}${line}\n`).join("")}${margin}]`;
  if (!isObject(value)) return rewrite(ledger, `${list}\n`);
  const key = `\n${indent}"patterns": `;
  const document = JSON.stringify({ ...value, patterns: [] }, null, indent);
  return rewrite(ledger, `${document.replace(`${key}[]`, () => key + list)}\n`);
}
