// What the features keep of each session. A feature that looks across sessions adds its findings here.
import { fileURLToPath } from "node:url";
import type { Summariser, SummaryHead } from "../../history/summary.ts";
import { signed, signersOf } from "../../session/guard-signature.ts";
import { clean } from "../../util/text.ts";
import { findingsOf } from "./summarise.ts";
import { type Findings, findingsSchema } from "./summary.ts";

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
