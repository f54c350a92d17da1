// What the features keep of each session. A feature that looks across sessions adds its findings here.
import { fileURLToPath } from "node:url";
import { findingsOf } from "../analysis/patterns/summarise.ts";
import { type Findings, findingsSchema } from "../analysis/patterns/summary.ts";
import { signed, signersOf } from "../guards/signature.ts";
import type { Summariser, SummaryHead } from "../history/summary.ts";
import { clean } from "../text/clean.ts";

export type SessionSummary = SummaryHead & Findings;

export const SUMMARISER: Summariser<Findings> = {
  findingsOf,
  schema: findingsSchema,
  signaturesIn: (text) =>
    signersOf(text)
      .map((lesson) => signed(clean(lesson), ""))
      .join(""),
  workerScript: fileURLToPath(new URL("worker.ts", import.meta.url)),
};
