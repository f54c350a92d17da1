// What a lesson watches for, to tell later whether it worked.
import * as z from "zod";
import {
  checkKindSchema,
  commandMatcherSchema,
  commandPatternSchema,
  editMatcherSchema,
  oneOrMore,
  outputMatcherSchema,
  outputTextSchema,
  pathFields,
  unverifiedMatcherSchema,
} from "../../../match/schema.ts";
import type { Guard } from "../../guards/schema.ts";
import { MAX_THEME_NAME } from "../../said/memory.ts";

/** What a session must have done to have had the chance to fail: run such a command, or edit such a path. */
const chance = { chance: oneOrMore(z.union([commandPatternSchema, z.strictObject(pathFields)])).optional() };

export const watchSchema = z.discriminatedUnion("on", [
  commandMatcherSchema.extend(chance),
  editMatcherSchema.extend(chance),
  outputMatcherSchema.extend(chance),
  unverifiedMatcherSchema.extend(chance),
  z
    .strictObject({
      on: z.literal("failure"),
      command: commandPatternSchema.optional(),
      contains: outputTextSchema.optional(),
      ...chance,
    })
    .refine(({ command, contains }) => command ?? contains, "a failure needs `command`, `contains` or both"),
  z.strictObject({
    on: z.literal("claim"),
    status: oneOrMore(z.enum(["stale", "contradicted", "unrun"])).optional(),
    check: checkKindSchema.optional(),
    ...chance,
  }),
  z.strictObject({ on: z.literal("theme"), theme: z.string().trim().min(1).max(MAX_THEME_NAME) }),
]);

const sessions = z.number().int().min(0).max(1_000_000);

/** The counts from before a lesson, kept because the transcripts behind them will be deleted. */
export const baselineSchema = z
  .object({ sessions, chances: sessions, failed: sessions })
  .refine((counts) => counts.failed <= counts.chances && counts.chances <= counts.sessions, "the counts do not add up");

export type Watch = z.output<typeof watchSchema>;
/** A watch on what the agent does, which the record shows without anyone sorting it. */
export type RecordWatch = Exclude<Watch, { on: "theme" }>;
export type Baseline = z.output<typeof baselineSchema>;

/** What a lesson with this guard watches, unless it says otherwise. */
export function watchOf({ action: _action, message: _message, ...matcher }: Guard): Watch {
  return matcher;
}
