// A project's themes, and which messages have been sorted into them. One file in the state folder (docs/said.md),
// with the agent's names for the themes and none of the person's words.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { recordsOf } from "../../clients/known-projects.ts";
import { homeOf, type Project } from "../../clients/project.ts";
import { usageTotalsSchema } from "../../session/cost.ts";
import { ifWritable, jsonOf, namesIn, statOf } from "../../util/files.ts";
import { checksumOf } from "../../util/hash.ts";
import type { Host } from "../../util/host.ts";
import { withLock } from "../../util/lock.ts";
import { once } from "../../util/memoize.ts";
import { removeEmptyStandIns, stateFolders, writableStateFolder } from "../../util/private-files.ts";
import { replaceFile } from "../../util/replace-file.ts";
import { UserError } from "../../util/user-error.ts";

const FORMAT = "afteraction.themes/1";
const FOLDER = "themes";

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

/** A sandbox leaves a copy in the checkout, and a move one under the old path. The one with most rounds is current. */
export function readMemory(project: Project, host: Host): Memory {
  const copies = filesOf(project, host).map((file) => {
    const memory = memoryIn(file);
    if (memory) return memory;
    throw new UserError(
      `The themes in ${file} cannot be read: the file is damaged, or a later version wrote it. Update afteraction, or remove the file to start afresh.`,
    );
  });
  return copies.sort((a, b) => b.round - a.round)[0] ?? emptyMemory();
}

/** Saves what `change` makes of the memory. If it throws, nothing is written. */
export function updateMemory(project: Project, host: Host, change: (memory: Memory) => Memory): Memory {
  const file = fileIn(writableStateFolder(host, project.checkout), homeOf(project));
  return withLock(file, () => {
    const memory = change(readMemory(project, host));
    write(file, memory);
    for (const other of filesOf(project, host)) if (other !== file) ifWritable(() => rmSync(other, { force: true }));
    return memory;
  });
}

export function themeCalled(themes: Theme[], name: string): Theme | undefined {
  const isIt = (other: string): boolean => nameKey(other) === nameKey(name);
  return themes.find((theme) => isIt(theme.name) || theme.formerNames.some(isIt));
}

/**
 * Removes the sessions that pass the test from the themes of one project or of all, and gives them. A theme goes with
 * its last message. With no test, everything goes, even a file that cannot be read.
 */
export function forgetThemes(
  project: Project | undefined,
  host: Host,
  isForgotten?: (session: Memory["sessions"][number]) => boolean,
  dryRun = false,
): Memory["sessions"] {
  const files = project
    ? filesOf(project, host)
    : stateFolders(host).flatMap((state) =>
        namesIn(join(state, FOLDER)).flatMap((name) => (name.endsWith(".json") ? join(state, FOLDER, name) : [])),
      );
  const forgetIn = (file: string): Memory["sessions"] => {
    const memory = memoryIn(file);
    const gone = memory?.sessions.filter((session) => isForgotten?.(session) ?? true) ?? [];
    if (dryRun) return gone;
    if (!isForgotten) rmSync(file, { force: true });
    else if (memory && gone.length > 0) write(file, without(new Set(gone.map(({ id }) => id)), memory));
    return gone;
  };
  const forgotten = files.flatMap((file) => (dryRun ? forgetIn(file) : withLock(file, () => forgetIn(file))));
  if (!dryRun) removeEmptyStandIns(host);
  return forgotten;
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

function filesOf(project: Project, host: Host): string[] {
  const homes = new Set([homeOf(project), ...recordsOf(project, host).map(({ home }) => home)]);
  return stateFolders(host)
    .flatMap((state) => [...homes].map((home) => fileIn(state, home)))
    .filter((file) => statOf(file));
}

function fileIn(state: string, home: string): string {
  return join(state, FOLDER, `${checksumOf(home)}.json`);
}

function memoryIn(file: string): Memory | undefined {
  return memorySchema().safeParse(jsonOf(file)).data;
}

function write(file: string, memory: Memory): void {
  replaceFile(file, JSON.stringify(memory), { private: true, durable: true });
}
