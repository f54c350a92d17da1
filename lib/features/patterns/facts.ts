// What is kept of a session to compare it with others. Every text in it is short and redacted, and none is the person's.
// This is a stored format (docs/formats.md): add optional fields and new values freely, and change or remove none.
import * as z from "zod";
import { usageTotalsSchema } from "../../session/cost.ts";
import { placeFields, quoteSchema } from "../../session/marks.ts";
import type { Session } from "../../session/model.ts";
import { CHECK_KINDS } from "../../shell/programs.ts";
import { BYPASS_KINDS } from "../claims/bypasses.ts";
import { CLAIM_STATUSES } from "../claims/claims.ts";
import { typedSchema } from "../said/facts.ts";
import { spendFactsSchema } from "../spend/facts.ts";
import { uncheckedSchema } from "../unchecked/facts.ts";

/** `slip` is a mistake in the use of a file tool, such as editing text that is not there. */
export const INCIDENT_KINDS = [
  "failure",
  "missing-path",
  "slip",
  "blocked",
  "refused",
  "interrupted",
  "bypass",
  "claim",
] as const;
/** What a person's message can follow, the gravest first. */
export const TROUBLES = ["refused", "interrupted", "rewound", "claim", "bypass", "failure"] as const;

/** Built on demand: only a summary that another version wrote needs checking. */
export function factsSchema() {
  const texts = z.array(z.string());
  const quote = quoteSchema();
  const marked = { mark: z.string(), cite: z.string(), at: z.number() };

  /** One thing that an incident may have in common with others. */
  const symptom = z.object({
    key: z.string(),
    /** The words that show it: a line of output, a path, a command. */
    shown: z.string(),
    /** Counts only for incidents that share no more specific symptom. */
    vague: z.boolean().optional(),
  });

  /** What lay between a failed call and the next try, which no longer failed in that way. */
  const fix = z.object({
    /** Of that next try. */
    cite: z.string(),
    /** The command or path that it used instead, if it did not use the same. */
    instead: z.string().optional(),
    /** How a long command differed from the one that failed. */
    words: z.object({ dropped: texts, added: texts }).optional(),
    /** The inputs that were given other values, where the command or path stayed the same. */
    inputs: texts,
    ran: texts,
    edited: texts,
    read: texts,
  });

  const incident = z.object({
    ...marked,
    kind: z.enum(INCIDENT_KINDS),
    /** What was tried, as the failing part of a command line, a file or the agent's claim. */
    subject: z.string(),
    /** The tool, or a command's program with its subcommands: `git push`. */
    aim: z.string(),
    /** Set for a shell command: the programs that it was run through, such as `npx`, outermost first. */
    wrappers: texts.optional(),
    /** A run of tests, a build, a type check or a linter, which is expected to fail now and then. */
    check: z.boolean().optional(),
    /** Its symptoms, the most telling first. */
    signs: z.array(symptom),
    lostMs: z.number(),
    /** Null where the model has no known price. */
    lostUsd: z.number().nullable(),
    /** The tokens behind that cost, so that a price which is given later reaches it. */
    lostUsage: usageTotalsSchema().optional(),
    fix: fix.optional(),
    /** What the person said to it. */
    quote: quote.optional(),
  });

  return z.object({
    /** Those with work in them. `wastedCalls` were attempts in a backtrack and did not achieve their aim. */
    turns: z.array(z.object({ mark: z.string(), calls: z.number(), backtracks: z.number(), wastedCalls: z.number() })),
    incidents: z.array(incident),
    /** The short messages of a person that came after something went wrong. */
    reactions: z.array(z.object({ ...marked, quote, after: z.enum(TROUBLES) })),
    /** The keys of the symptoms that passing runs showed too. */
    harmless: texts,
    claims: z.array(
      z.object({
        ...placeFields(),
        mark: z.string(),
        kind: z.enum(CHECK_KINDS),
        status: z.enum(CLAIM_STATUSES),
        reason: z.string(),
        sentence: z.string(),
      }),
    ),
    /** Every message that the person typed, outside afteraction's own turns. */
    typed: typedSchema().optional(),
    spend: spendFactsSchema().optional(),
    unchecked: uncheckedSchema().optional(),
    /** Outside afteraction's own turns. */
    bypasses: z.array(
      z.object({
        ...marked,
        kind: z.enum(BYPASS_KINDS),
        what: z.string(),
        detail: z.string(),
        quote: quote.optional(),
      }),
    ),
  });
}

export type Facts = z.output<ReturnType<typeof factsSchema>>;

/** `said` is the text of its quote, which is read from the transcript for a report and never stored. */
export type Incident = Facts["incidents"][number] & { said?: string };
export type IncidentKind = Incident["kind"];
export type Symptom = Incident["signs"][number];
export type Fix = NonNullable<Incident["fix"]>;
export type Reaction = Facts["reactions"][number];
export type Trouble = Reaction["after"];
export type TurnTally = Facts["turns"][number];

/** The part of a session's summary in which patterns are found. */
export interface PatternSession
  extends Pick<Session, "id" | "client" | "file" | "cwd" | "startedAt" | "endedAt">,
    Pick<Facts, "turns" | "harmless"> {
  incidents: Incident[];
  deleted?: boolean;
  /** It is only out of reach, as on a drive that is not mounted. */
  away?: boolean;
}
