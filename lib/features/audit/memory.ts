// A project's audit as it is remembered (docs/audit.md): each rule's watch, what it found, and what the agent made of
// that. It holds a phrase of each rule, and nothing from a transcript but ids, citations and times.
import * as z from "zod";
import type { Project } from "../../clients/project.ts";
import { projectMemory } from "../../history/project-memory.ts";
import type { Host } from "../../util/host.ts";
import { once } from "../../util/memoize.ts";
import { watchSchema } from "../lessons/verdict/watch.ts";

const FORMAT = "afteraction.audits/1";

/** What the agent concluded from a candidate. */
export const READINGS = ["broken", "excused", "unclear"] as const;

const memorySchema = once(() => {
  const place = z.object({ session: z.string(), cite: z.string(), at: z.number() });
  return z.object({
    format: z.literal(FORMAT),
    round: z.number(),
    /** Of the latest replay. */
    at: z.number(),
    rules: z.array(
      z.object({
        /** A checksum of the words of its whole statement. */
        key: z.string(),
        file: z.string(),
        line: z.number(),
        /** No file had its statement at the latest replay. It may be back on another branch. */
        absent: z.boolean().optional(),
        text: z.string(),
        watch: watchSchema,
        since: z.number(),
        /** `file`: git does not know it, so `since` is when its file had last been saved. */
        dated: z.enum(["given", "git", "file"]),
        /** Every client that the sessions ran in loads it today. */
        loaded: z.boolean(),
        chances: z.array(z.string()),
        /** Sessions whose record cannot show that it was kept. */
        unjudged: z.array(z.string()),
        stopped: z.array(place),
        candidates: z.array(place.extend({ id: z.string(), reading: z.enum(READINGS).optional() })),
      }),
    ),
    /** The keys of the statements that no watch can check. */
    uncheckable: z.array(z.string()),
    sessions: z.array(z.object({ id: z.string(), startedAt: z.number(), endedAt: z.number() })),
  });
});

export type Memory = z.output<ReturnType<typeof memorySchema>>;
export type RuleResult = Memory["rules"][number];
export type Candidate = RuleResult["candidates"][number];
export type Reading = (typeof READINGS)[number];

export const AUDITS = projectMemory<Memory>({
  name: "audits",
  schema: memorySchema,
  empty: () => ({ format: FORMAT, round: 0, at: 0, rules: [], uncheckable: [], sessions: [] }),
  without: (ids, memory) => ({
    ...memory,
    sessions: memory.sessions.filter(({ id }) => !ids.has(id)),
    rules: memory.rules.map((rule) => ({
      ...rule,
      chances: rule.chances.filter((id) => !ids.has(id)),
      unjudged: rule.unjudged.filter((id) => !ids.has(id)),
      stopped: rule.stopped.filter(({ session }) => !ids.has(session)),
      candidates: rule.candidates.filter(({ session }) => !ids.has(session)),
    })),
  }),
});

/** The latest audit as it stood then, or undefined if there has been none. It reads one file. */
export function rememberedAudit(project: Project, host: Host): { at: number; rules: RuleResult[] } | undefined {
  const { at, rules } = AUDITS.read(project, host);
  const present = rules.filter(({ absent }) => !absent);
  return present.length ? { at, rules: present } : undefined;
}
