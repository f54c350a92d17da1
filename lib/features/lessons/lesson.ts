// What a lesson holds. docs/formats.md describes it for users; a change to it needs a new FORMAT or an optional field.
import * as z from "zod";
import { LINE_ENDS } from "../../instructions/patch/lines.ts";
import { OUTCOMES } from "../../session/model.ts";
import { LESSON_ID } from "../../util/lesson-folder.ts";
import { guardSchema } from "../guards/schema.ts";
import { gapEntrySchema } from "./ledger/gap.ts";
import { baselineSchema, watchSchema } from "./verdict/watch.ts";

export const FORMAT = "afteraction.lesson/1";
export const FINDING_KINDS = ["mistake", "friction", "drift", "save"] as const;
/** The ways in which a lesson can follow an earlier one. */
export const SUCCESSIONS = ["retire", "reword", "strengthen"] as const;

const id = z.string().regex(LESSON_ID);
const time = z.iso.datetime();
/** Relative to the checkout, or starting with `~/.claude/` or `~/.codex/` for the user's own folders. */
const file = z.string().min(1).max(1000);

const entrySchema = z.object({
  cite: z.string(),
  role: z.enum(["person", "agent", "call", "event"]),
  text: z.string(),
  tool: z.string().optional(),
  outcome: z.enum(OUTCOMES).optional(),
  output: z.string().optional(),
});

export const receiptSchema = z.object({
  session: z.string().min(1),
  client: z.string(),
  at: z.string(),
  /** Of the record that the citation starts at. */
  uuid: z.string(),
  time: time.optional(),
  quote: z.string().optional(),
  exchange: z.array(entrySchema),
  /** How many further entries the citation takes in. */
  left_out: z.number().optional(),
});

const ruleSchema = z.object({
  file,
  /** `added` lines and a `created` file are wholly the lesson's; a `corrected` line was there before it, changed or not. */
  how: z.enum(["added", "corrected", "created"]),
  text: z.string(),
});

const editSchema = z.object({
  file,
  line: z.number().int().min(1),
  removed: z.string(),
  added: z.string(),
  above: z.string(),
  below: z.string(),
  context: z.object({ above: z.string(), below: z.string(), gap: z.number().int().min(0) }).optional(),
  line_end: z.enum(LINE_ENDS).optional(),
});

const headingSchema = z.object({ lines: z.string(), below: z.string() });

const successionSchema = z.object({ how: z.enum(SUCCESSIONS), lesson: id });

export const lessonSchema = z.object({
  format: z.literal(FORMAT),
  id,
  kind: z.enum(FINDING_KINDS).optional(),
  summary: z.string(),
  landed: time,
  proposal: z.string(),
  finding: z.number().int().min(1),
  /** Git is told to ignore it, and its words stay out of the ledger. */
  private: z.boolean().optional(),
  /** The earlier lesson that this one retires, rewords or strengthens. */
  follows: successionSchema.optional(),
  /** The later lesson that did so to this one. The guard rests here until that lesson is undone. */
  ended: successionSchema.extend({ time, guard: guardSchema.optional() }).optional(),
  guard: guardSchema.optional(),
  watch: watchSchema.optional(),
  before: baselineSchema.optional(),
  /** The id of its entry in the gap ledger. */
  gap: z.string().optional(),
  /** What it added to that entry, from which a ledger that lost it in a merge gets it back. */
  gap_entry: gapEntrySchema.optional().catch(undefined),
  /** The name that a private lesson's gap was proposed under, which the ledger does not get. */
  gap_name: z.string().optional(),
  /** The text that it keeps in the instructions, as landed, with `\n` line ends. */
  rules: z.array(ruleSchema).default([]),
  receipts: z.array(receiptSchema).default([]),
  /** What `undo` reverses, in the order made. */
  edits: z.array(editSchema).default([]),
  /** Headings, files and folders that exist only to hold lessons' text. The last lesson to leave removes them. */
  scaffold: z.array(z.object({ path: file, heading: headingSchema.optional() })).default([]),
});

export type Lesson = z.output<typeof lessonSchema>;
export type Receipt = z.output<typeof receiptSchema>;
export type ReceiptEntry = z.output<typeof entrySchema>;
export type Rule = z.output<typeof ruleSchema>;

/** False for a lesson that a later one took over from, and for the record of a retirement. */
export function isInForce({ ended, follows }: Lesson): boolean {
  return !ended && follows?.how !== "retire";
}
