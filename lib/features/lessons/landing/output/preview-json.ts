import * as z from "zod";
import { coverageSchema, documentText, sessionJson, sessionSchema } from "../../../../output/json.ts";
import { replayJson, replaySchema } from "../../../guards/markdown.ts";
import { guardSchema } from "../../../guards/schema.ts";
import { gapSchema } from "../../ledger/gap.ts";
import { lessonSchema, receiptSchema } from "../../lesson.ts";
import type { Preview } from "../../proposal/propose.ts";
import { patchJson, patchSchema } from "./patch.ts";
import { coverageOf } from "./preview.ts";

const proposalSchema = z.object({
  kind: z.literal("afteraction.proposal/1"),
  /** The id to give to `apply`. Null when there are no findings. */
  proposal: z.string().nullable(),
  sessions: z.array(sessionSchema),
  findings: z.array(
    lessonSchema.pick({ kind: true, summary: true, follows: true, watch: true, before: true }).extend({
      number: z.number(),
      /** The id that its lesson would get. */
      lesson: z.string(),
      evidence: z.array(receiptSchema.pick({ session: true, at: true, quote: true, exchange: true })),
      patches: z.array(patchSchema),
      tokens: z.number(),
      near_duplicates: z.array(z.object({ file: z.string(), line: z.number(), text: z.string() })),
      guard: guardSchema.optional(),
      replay: replaySchema.optional(),
      gap: gapSchema.optional(),
      notes: z.array(z.string()),
    }),
  ),
  coverage: coverageSchema,
});

export function previewJson(preview: Preview): string {
  return documentText(proposalSchema, {
    kind: "afteraction.proposal/1",
    proposal: preview.id ?? null,
    sessions: preview.targets.map(({ session }) => sessionJson(session)),
    findings: preview.findings.map(({ finding, diffs, tokens, nearDuplicates, replay, notes }) => ({
      ...finding,
      number: finding.finding,
      lesson: finding.id,
      evidence: finding.receipts,
      patches: diffs.map(patchJson),
      tokens,
      near_duplicates: nearDuplicates,
      replay: replay && replayJson(replay),
      notes,
    })),
    coverage: coverageOf(preview),
  });
}

export function discardedJson(proposal: string, discarded: boolean): string {
  const schema = z.object({ kind: z.literal("afteraction.discard/1"), proposal: z.string(), discarded: z.boolean() });
  return documentText(schema, { kind: "afteraction.discard/1", proposal, discarded });
}
