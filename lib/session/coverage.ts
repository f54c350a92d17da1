// How much of a transcript was read, and how much was skipped.
import { sumOf } from "../util/collections.ts";
import type { Coverage } from "./model.ts";

export function unknownRecords({ unknown }: Coverage): number {
  return sumOf(Object.values(unknown), (records) => records);
}

/** What was read of several sessions. Their warnings are left to the caller, since each speaks of one session. */
export function sumCoverage(parts: Coverage[]): Coverage {
  const total: Coverage = { files: 0, bytes: 0, lines: 0, damaged: 0, unknown: {}, warnings: [] };
  const unknown = new Map<string, number>();
  for (const part of parts) {
    for (const field of ["files", "bytes", "lines", "damaged"] as const) total[field] += part[field];
    for (const [type, records] of Object.entries(part.unknown)) unknown.set(type, (unknown.get(type) ?? 0) + records);
  }
  return { ...total, unknown: Object.fromEntries(unknown) };
}
