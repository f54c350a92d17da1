// A proposal as the agent writes it. Unknown keys are refused, since a misspelt one would be lost in silence.
import * as z from "zod";
import { changeSchema, newText } from "../../../instructions/patch/change.ts";
import { guardSchema } from "../../guards/schema.ts";
import { gapSchema } from "../ledger/gap.ts";
import { FINDING_KINDS, SUCCESSIONS } from "../lesson.ts";
import { watchSchema } from "../verdict/watch.ts";

const MAX_FINDINGS = 30;
export const MAX_EVIDENCE = 30;
const MAX_CHANGES = 20;
export const MAX_SUMMARY = 500;
const MAX_QUOTE = 2000;

const name = z.string().trim().min(1).max(1000);
const listOf = <Item extends z.ZodType>(item: Item, max: number) =>
  z.preprocess(
    (value) => (value === undefined || Array.isArray(value) ? (value ?? []) : [value]),
    z.array(item).max(max),
  );

/** As reports print it (`19ce1f4c #7.3`), or as it ends a rule. */
const WITH_SESSION = /^\(?(?:afteraction:)?([\w-]{4,}) (#[^\s()]+)\)?$/;

const evidenceSchema = z.preprocess(
  (piece) => (typeof piece === "string" ? { at: piece } : piece),
  z
    .strictObject({
      at: z.string({ error: 'it needs a citation in quotes, such as "#7.3"' }).trim().max(200),
      quote: z.string().trim().min(1).max(MAX_QUOTE).optional(),
      session: name.optional(),
    })
    .transform((piece) => {
      const [, session = piece.session, at = piece.at] = WITH_SESSION.exec(piece.at) ?? [];
      return { ...piece, session, at };
    }),
);

/** A line that the instructions already have, by a phrase of it. */
export const standingRuleSchema = z.strictObject({ file: changeSchema.shape.file, text: name });

export const findingSchema = z
  .strictObject({
    kind: z.string().toLowerCase().pipe(z.enum(FINDING_KINDS)).optional(),
    summary: z.string().trim().min(1).max(MAX_SUMMARY).optional(),
    evidence: listOf(evidenceSchema, MAX_EVIDENCE),
    change: listOf(changeSchema, MAX_CHANGES),
    rule: standingRuleSchema.optional(),
    guard: guardSchema.optional(),
    watch: watchSchema.optional(),
    gap: gapSchema.optional(),
    retire: name.optional(),
    reword: name.optional(),
    to: newText().optional(),
    strengthen: name.optional(),
  })
  .superRefine((finding, context) => {
    const { evidence, change, rule, guard, watch, gap, retire, reword, to, strengthen } = finding;
    const follows = SUCCESSIONS.filter((how) => finding[how]);
    // The line itself is evidence enough to watch it or to take it out. New text always carries a citation.
    const restsOnRule = rule && change.every(({ remove }) => remove);
    const faults = [
      rule && follows.length > 0 && "`rule` starts a lesson: one that follows another keeps that one's rule",
      rule && !(guard ?? watch ?? change[0]) && "`rule` needs a `watch`, a `guard` or a `change`",
      follows.length > 1 && `give only one of ${follows.join(" and ")}`,
      evidence.length === 0 &&
        ((follows.length === 0 && !restsOnRule) || gap) &&
        'it has no evidence. Cite where it happened, with a line such as `- at: "#7.3"` under `evidence:`',
      Boolean(reword) !== Boolean(to) && "`reword` names the lesson and `to` gives the new words: they go together",
      strengthen && !guard && change.length === 0 && "`strengthen` needs a `guard` or a `change`",
      retire && (guard ?? watch ?? gap) && "a retirement takes no `guard`, `watch` or `gap`",
    ];
    for (const message of faults) if (message) context.addIssue({ code: "custom", message });
  });

/** Each finding is checked by itself, so that a fault in one does not hide those in the others. */
export const proposalSchema = z.strictObject({
  session: name.optional(),
  findings: z.array(z.unknown()).max(MAX_FINDINGS),
});

export type ProposedFinding = z.output<typeof findingSchema>;
export type Evidence = z.output<typeof evidenceSchema>;
