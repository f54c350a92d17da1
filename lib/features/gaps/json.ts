// `afteraction gaps --json`.
import * as z from "zod";
import { coverageSchema, documentText, sessionJson, sessionSchema } from "../../output/json.ts";
import { OUTCOMES } from "../../session/model.ts";
import { excerpt, passage } from "../../util/text.ts";
import { bypassJson, bypassSchema, claimJson, claimSchema } from "../claims/json.ts";
import { looseEndJson, looseEndSchema } from "../claims/loose-end-text.ts";
import { gitHookSchema } from "../instructions/git-hooks.ts";
import type { GapEvidence } from "./evidence.ts";
import { rateOf } from "./frequency.ts";
import { type Message, RECENT_MESSAGES } from "./messages.ts";
import { frequencyJson, frequencySchema, ledgerEntryJson, ledgerEntrySchema } from "./search-report.ts";

const MAX_TEXT = 4000;
const MAX_SUBJECT = 400;

const text = z.string();
const clauses = z.array(z.object({ line: z.number(), title: text.optional(), text }));
const messageSchema = z.object({
  number: z.number(),
  cite: text,
  from: text,
  text,
  calls: z.array(z.object({ tool_name: text, subject: text, outcome: z.enum(OUTCOMES) })),
});

const gapsSchema = z.object({
  kind: z.literal("afteraction.gaps/1"),
  session: sessionSchema,
  chosen: z.enum(["named", "current", "latest"]),
  project: text,
  claims: z.array(claimSchema.extend({ next_run: text.optional(), borne_out: z.boolean().optional() })),
  bypasses: z.array(bypassSchema),
  blocked_bypasses: z.array(bypassSchema),
  loose_ends: z.array(looseEndSchema),
  trouble_spots: z.array(z.object({ type: text, cite: text, attempts: z.number(), resolved: z.boolean() })),
  messages: z.array(messageSchema),
  /** The messages that match `--about`. */
  incident: z.array(messageSchema).optional(),
  commands: z.array(z.object({ name: text, check: z.boolean(), results: z.array(text), cites: z.array(text) })),
  skills: z.array(
    z.object({
      name: text,
      kind: text,
      scope: text,
      file: text,
      description: text,
      unlisted: z.boolean(),
      problem: text.optional(),
    }),
  ),
  invoked: z.array(z.object({ name: text, cite: text, by: z.enum(["person", "agent"]), failed: z.boolean() })),
  hooks: z.array(z.object({ event: text, matcher: text.optional(), runs: text, file: text, scope: text })),
  git_hooks: z.array(gitHookSchema),
  guards: z.array(text),
  frequency: z.array(frequencySchema.extend({ partial: z.boolean() })),
  ledger: z.array(ledgerEntrySchema),
  constitution: z
    .object({ file: text, principles: clauses, anti_patterns: clauses, questions: clauses, problem: text.optional() })
    .nullable(),
  problems: z.array(text),
  coverage: coverageSchema,
});

export function gapsJson(evidence: GapEvidence): string {
  const { target, outline, history, constitution, skills, invoked, hooks, problems } = evidence;
  return documentText(gapsSchema, {
    kind: "afteraction.gaps/1",
    session: sessionJson(target.session),
    chosen: target.chosen,
    project: evidence.project.checkout,
    claims: evidence.claims.map((claim) => ({
      ...claimJson(claim),
      next_run: claim.next?.call.cite,
      borne_out: claim.borneOut,
    })),
    bypasses: outline.bypasses.map(bypassJson),
    blocked_bypasses: evidence.blocked.map(bypassJson),
    loose_ends: outline.looseEnds.map((end) => looseEndJson(target.session, end)),
    trouble_spots: outline.backtracks.map(({ type, attempts, resolvedBy }) => {
      return { type, cite: attempts[0].cite, attempts: attempts.length, resolved: resolvedBy !== undefined };
    }),
    messages: evidence.messages.slice(-RECENT_MESSAGES).map(messageJson),
    incident: evidence.incident?.places.map(({ message }) => messageJson(message)),
    commands: evidence.commands.map(({ name, results, calls }) => ({
      name,
      check: results.length > 0,
      results,
      cites: calls.map(({ cite }) => cite),
    })),
    skills,
    invoked,
    hooks,
    problems,
    git_hooks: evidence.gitHooks,
    guards: evidence.guards.map(({ id }) => id),
    frequency:
      history?.frequencies.map((frequency) => ({
        ...frequencyJson(frequency, rateOf(frequency, history.searched)),
        partial: history.partial,
      })) ?? [],
    ledger: evidence.ledger.map(ledgerEntryJson),
    constitution: constitution ? { ...constitution, anti_patterns: constitution.antiPatterns } : null,
    coverage: target.session.coverage,
  });
}

function messageJson({ number, cite, from, text, calls }: Message): z.input<typeof messageSchema> {
  const made = calls.map(({ tool, subject, outcome }) => ({
    tool_name: tool,
    subject: excerpt(subject, MAX_SUBJECT),
    outcome,
  }));
  return { number, cite, from, text: passage(text, MAX_TEXT), calls: made };
}
