// `afteraction audit --json`.
import * as z from "zod";
import { coverageSchema, documentText } from "../../output/json.ts";
import { OUTCOMES } from "../../session/model.ts";
import { CHECK_KINDS } from "../../shell/program-row.ts";
import { watchSchema } from "../lessons/verdict/watch.ts";
import { type Audit, lacksSubagents } from "./audit.ts";
import { READINGS, type RuleResult } from "./memory.ts";
import { STATES, standingOf, VERDICTS } from "./standing.ts";

const text = z.string().optional();
const place = z.object({ session: z.string(), cite: z.string() });
const run = z.object({ cite: z.string(), outcome: z.enum(OUTCOMES), after_edit: z.boolean() }).optional();

const candidateSchema = place.extend({
  id: z.string(),
  reading: z.enum(READINGS).optional(),
  times: z.number().optional(),
  /** Where its turn did the very same once more. */
  again: z.array(z.string()).optional(),
  subject: text,
  added: text,
  outcome: z.enum(OUTCOMES).optional(),
  unchecked: z.object({ file: text, cite: text, ran_before: run, ran_after: run }).optional(),
  hook_ran: z.array(z.enum(CHECK_KINDS)).optional(),
  said: z.object({ cite: z.string(), text: z.string() }).optional(),
});

const auditSchema = z.object({
  kind: z.literal("afteraction.audit/1"),
  project: z.string(),
  rules: z.array(
    z.object({
      file: z.string(),
      /** Null where the file no longer has it. */
      line: z.number().nullable(),
      text: z.string(),
      watch: watchSchema,
      since_t: z.number(),
      dated: z.enum(["given", "git", "file"]),
      loaded: z.boolean(),
      verdict: z.enum(VERDICTS),
      sessions: z.record(z.enum(STATES), z.number()),
      chances: z.array(z.string()),
      unjudged: z.array(z.string()),
      /** Of the chances, those in which some subagent's calls are not on record. */
      subagents_missing: z.array(z.string()),
      stopped: z.array(place),
      candidates: z.array(candidateSchema),
    }),
  ),
  uncheckable: z.number(),
  unsorted: z.number(),
  coverage: coverageSchema,
});

export function auditJson(audit: Audit, shown: RuleResult[] = audit.rules): string {
  const { project, evidence, sessions, uncheckable, unsorted, coverage } = audit;
  const rules = shown.map((rule) => {
    const { verdict, ...counts } = standingOf(rule);
    const candidates = rule.candidates.map((candidate) => {
      const { unchecked, again, hookRan, ...facts } = evidence.get(candidate.id) ?? {};
      const [before, after] = [unchecked?.ranBefore, unchecked?.ranAfter].map(
        (one) => one && { ...one, after_edit: one.afterEdit },
      );
      const runs = unchecked && { ...unchecked, ran_before: before, ran_after: after };
      return { ...candidate, ...facts, again, times: again && again.length + 1, unchecked: runs, hook_ran: hookRan };
    });
    const missing = rule.chances.filter((id) => lacksSubagents(sessions.get(id)));
    return {
      ...rule,
      line: rule.line || null,
      since_t: rule.since,
      verdict,
      sessions: counts,
      subagents_missing: missing,
      candidates,
    };
  });
  return documentText(auditSchema, {
    kind: "afteraction.audit/1",
    project: project.root,
    rules,
    uncheckable,
    unsorted,
    coverage,
  });
}
