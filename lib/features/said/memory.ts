// A project's themes, and which messages have been sorted into them. One file in the state folder (docs/said.md),
// with the agent's names for the themes and none of the person's words.
import * as z from "zod";
import { projectMemory } from "../../history/project-memory.ts";
import { usageTotalsSchema } from "../../session/cost.ts";
import { once } from "../../util/memoize.ts";

const FORMAT = "afteraction.themes/1";

export const THEME_KINDS = ["correction", "reminder", "relay", "chore", "sent back"] as const;
export const MAX_THEME_NAME = 120;

const memorySchema = once(() =>
  z.object({
    format: z.literal(FORMAT),
    /** How many tallies there have been. */
    round: z.number(),
    themes: z.array(
      z.object({
        name: z.string(),
        /** From before it was renamed, and of the themes merged into it. Lessons may still use them. */
        formerNames: z.array(z.string()),
        kind: z.enum(THEME_KINDS).optional(),
        /** The round that made it. Nobody looked for it in the messages that were sorted earlier. */
        round: z.number(),
        /** With what it takes to count each when no summary of its session is left. */
        messages: z.array(
          z.object({
            key: z.string(),
            session: z.string(),
            cite: z.string(),
            at: z.number(),
            turn: z.object({ ms: z.number(), usage: usageTotalsSchema() }).optional(),
          }),
        ),
        patterns: z.array(z.string()),
      }),
    ),
    sessions: z.array(
      z.object({
        id: z.string(),
        startedAt: z.number(),
        endedAt: z.number(),
        /** By the key of each message, the last round in which it was sorted. */
        sorted: z.record(z.string(), z.number()),
        /** Of its transcript, if at the last tally nothing in it was left to sort. */
        stamp: z.string().optional(),
      }),
    ),
  }),
);

export type Memory = z.output<ReturnType<typeof memorySchema>>;
export type Theme = Memory["themes"][number];
export type Member = Theme["messages"][number];
export type ThemeKind = (typeof THEME_KINDS)[number];

export function emptyMemory(): Memory {
  return { format: FORMAT, round: 0, themes: [], sessions: [] };
}

/** A theme is forgotten with its last message. */
export const {
  read: readMemory,
  update: updateMemory,
  forget: forgetThemes,
} = projectMemory<Memory>({ name: "themes", schema: memorySchema, empty: emptyMemory, without });

export function themeCalled(themes: Theme[], name: string): Theme | undefined {
  const isIt = (other: string): boolean => nameKey(other) === nameKey(name);
  return themes.find((theme) => isIt(theme.name) || theme.formerNames.some(isIt));
}

function without(ids: Set<string>, memory: Memory): Memory {
  const themes = memory.themes.flatMap((theme) => {
    const messages = theme.messages.filter(({ session }) => !ids.has(session));
    return messages.length > 0 || theme.messages.length === 0 ? { ...theme, messages } : [];
  });
  return { ...memory, themes, sessions: memory.sessions.filter(({ id }) => !ids.has(id)) };
}

function nameKey(name: string): string {
  return name.normalize().toLowerCase().replace(/\s+/g, " ").trim();
}
