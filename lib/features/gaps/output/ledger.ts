// An entry of the gap ledger. Others write the ledger too, so all of its text is quoted.
import * as z from "zod";
import { code } from "../../../output/markdown.ts";
import { count } from "../../../util/format.ts";
import type { LedgerEntry } from "../../lessons/ledger/gap.ts";

export function ledgerLine({
  id,
  type,
  severity,
  status,
  frequency,
  lastOccurrence,
  description,
}: LedgerEntry): string {
  const facts = [
    code(id, 100),
    code([type, severity, status].join(" "), 60),
    count(frequency, "incident"),
    lastOccurrence && `last ${code(lastOccurrence.slice(0, 10))}`,
    code(description ?? ""),
  ];
  return facts.filter(Boolean).join(" · ");
}

export const ledgerEntrySchema = z.object({
  id: z.string(),
  type: z.string().optional(),
  description: z.string().optional(),
  frequency: z.number(),
  severity: z.string().optional(),
  status: z.string().optional(),
  last_occurrence: z.string().optional(),
  sessions: z.array(z.string()),
});

export function ledgerEntryJson(entry: LedgerEntry): z.input<typeof ledgerEntrySchema> {
  const sessions = [...new Set(entry.afteractionEvidence.map(({ session }) => session))];
  return { ...entry, last_occurrence: entry.lastOccurrence, sessions };
}
