// `.wrangler/cache/gap-patterns.json`: a list of entries, bare or under `patterns`.
import { join } from "node:path";
import * as z from "zod";
import { isObject, type JsonObject } from "../../sources/values.ts";
import { readSharedJson, type SharedJson } from "./shared-json.ts";

const LEDGER_FILE = ".wrangler/cache/gap-patterns.json";

const text = z.string().optional().catch(undefined);
const sightingSchema = z.object({ session: z.string(), at: z.string(), time: z.string().optional() });

/** Entries may be others' work, so a field that is not as expected counts as absent. */
const entrySchema = z.object({
  id: z.string(),
  type: text,
  description: text,
  frequency: z.number().int().nonnegative().catch(1),
  severity: text,
  firstOccurrence: text,
  lastOccurrence: text,
  proposedSolution: text,
  status: text,
  /** The tracking issue's id, or `mcp`. */
  trackingIssue: text,
  /** The places cited so far, by which a second report of an incident is known. */
  afteractionEvidence: z.array(sightingSchema).catch([]),
});

export type LedgerEntry = z.output<typeof entrySchema>;

export interface Ledger extends SharedJson {
  /** The list inside `value`, as it stands in the file. Empty when there is a problem. */
  records: unknown[];
}

export function readLedger(checkout: string): Ledger {
  const json = readSharedJson(join(checkout, LEDGER_FILE));
  if (json.problem) return { ...json, records: [] };
  const value = json.value === undefined ? { version: 1 } : json.value;
  if (isObject(value) && !("patterns" in value)) value.patterns = [];
  const records = isObject(value) ? value.patterns : value;
  return Array.isArray(records)
    ? { ...json, value, records }
    : { ...json, records: [], problem: "holds no list of gaps" };
}

/** Each entry as read, beside the record that it was read from. */
export function entriesOf({ records }: Ledger): { entry: LedgerEntry; record: JsonObject }[] {
  return records.filter(isObject).flatMap((record) => {
    const entry = entrySchema.safeParse(record).data;
    return entry ? { entry, record } : [];
  });
}

/** An id without its date. */
export function nameOf(id: string): string {
  return id.replace(/-\d{4}-\d\d-\d\d$/, "");
}

/** The entry with this id, else with this name on any date. */
export function entryNamed(ledger: Ledger, name: string): { entry: LedgerEntry; record: JsonObject } | undefined {
  const entries = entriesOf(ledger);
  return (
    entries.find(({ entry }) => entry.id === name) ?? entries.find(({ entry }) => nameOf(entry.id) === nameOf(name))
  );
}

export function ledgerProblem({ problem }: Ledger): string | undefined {
  return problem && `${LEDGER_FILE} ${problem}, so it was left alone. Mend it or move it away.`;
}
