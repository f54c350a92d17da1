// All that a person typed in a history, each message once and with an id, and how far each session has been sorted.
import type { Project } from "../../clients/project.ts";
import { uncopied } from "../../history/forks.ts";
import { type Scope, transcriptsIn } from "../../history/scope.ts";
import { readQuotes, type SummaryHead } from "../../history/summary.ts";
import { coverageOf, type History } from "../../history/walk.ts";
import type { Quote } from "../../session/marks.ts";
import type { Coverage } from "../../session/model.ts";
import { flatMap } from "../../util/collections.ts";
import { checksumOf } from "../../util/hash.ts";
import type { Host } from "../../util/host.ts";
import { once } from "../../util/memoize.ts";
import type { Typed } from "./facts.ts";
import { emptyMemory, type Memory, readMemory, themeCalled } from "./memory.ts";

/** No vowels, so that no id spells a word, and nothing that looks like something else. */
const ALPHABET = "bcdfghjkmnpqrstvwxz23456789";
const ID_LENGTH = 5;

/** What this feature needs of a summary. An old one has no `typed`. */
export type TypedSummary = SummaryHead & { typed?: Typed[]; turns: unknown[] };

export interface Message extends Pick<Typed, "cite" | "at" | "kind" | "image" | "turn"> {
  /** The start of its key: five characters, or more if an earlier message has those. */
  id: string;
  key: string;
  session: string;
  signs: NonNullable<Typed["signs"]>;
  /** Raw. Undefined once its transcript is gone. */
  text(): string | undefined;
}

export interface TypedSession {
  id: string;
  startedAt: number;
  endedAt: number;
  /** Without what it copied. Those before the scope's `since` are left out. */
  messages: Message[];
  /** The keys of the messages that must be sorted for it to count. The client's own commands need not be. */
  toSort: string[];
  hasWork: boolean;
  /** Of its transcript. Absent once that is gone. */
  stamp?: string;
}

export interface Said {
  scope: Scope;
  /** Absent for a scope that is not one project, of which nothing is remembered. */
  project?: Project;
  /** Oldest first. */
  sessions: TypedSession[];
  memory: Memory;
  /** The last round in which a message was sorted, and 0 if it never was. */
  roundOf(key: string): number;
  coverage: Coverage;
}

/** A theme that a lesson watches. The lesson may be a teammate's, and the theme unknown here. */
export interface Watched {
  theme: string;
  lesson: string;
  summary: string;
  landedAt: number;
}

/** `history` is what `readHistory` gave for this scope. The themes are read from their file unless `themes` has them. */
export function saidIn(history: History<TypedSummary>, scope: Scope, host: Host, themes?: Memory): Said {
  const { since = 0 } = scope;
  const { project } = history;
  const entries = history.sessions.filter(({ summary }) => summary.endedAt >= since);
  const sessions = entries.map((entry): TypedSession => {
    const { id, startedAt, endedAt, turns, deleted, file, source } = entry.summary;
    const own = uncopied(entry, ({ typed = [] }) => typed);
    const read = wordsReader(entry.summary, own);
    const messages = own.map((typed): Message => {
      const { mark, cite, at, kind, image, turn, signs = [], quotes } = typed;
      const text = once(() => {
        const pieces = quotes.map(read);
        return deleted || pieces.includes(undefined) ? undefined : pieces.join(" ");
      });
      return { id: "", key: keyOf(mark), session: id, cite, at, kind, image, turn, signs, text };
    });
    const recent = messages.filter(({ at }) => at >= since);
    const toSort = recent.filter(({ kind }) => kind !== "builtin").map(({ key }) => key);
    const stamp = deleted ? undefined : stampOf(file, source.bytes);
    return { id, startedAt, endedAt, messages: recent, toSort, hasWork: turns.length > 0, stamp };
  });
  giveIds(flatMap(sessions, ({ messages }) => messages));
  const summaries = entries.map(({ summary }) => summary);
  const coverage = coverageOf(summaries, history.unreadable, 0, history.leftOut);
  const memory = themes ?? (project ? readMemory(project, host) : emptyMemory());
  const remembered = onlyRemembered(memory, sessions, since).filter(({ id }) => !history.setAside.has(id));
  const all = [...sessions, ...remembered].sort((a, b) => a.startedAt - b.startedAt);
  return withMemory({ scope, project, sessions: all, coverage }, memory);
}

export function withMemory(said: Omit<Said, "memory" | "roundOf">, memory: Memory): Said {
  const rounds = new Map<string, number>();
  for (const [key, round] of flatMap(memory.sessions, ({ sorted }) => Object.entries(sorted))) {
    rounds.set(key, Math.max(round, rounds.get(key) ?? 0));
  }
  return { ...said, memory, roundOf: (key) => rounds.get(key) ?? 0 };
}

export function messagesIn({ sessions }: Said): Message[] {
  return flatMap(sessions, ({ messages }) => messages);
}

/** Whether every message of the session was sorted in that round or later. */
export function isSorted({ roundOf }: Said, { toSort }: TypedSession, round = 1): boolean {
  return toSort.every((key) => roundOf(key) >= round);
}

/** What was never sorted, and what came after a lesson and was sorted before its theme was known here. */
export function messagesToSort(said: Said, watched: Watched[]): Message[] {
  const knownSince = ({ theme }: Watched): number => themeCalled(said.memory.themes, theme)?.round ?? Infinity;
  return flatMap(said.sessions, (session) => {
    const round = Math.max(1, ...watched.filter(({ landedAt }) => session.startedAt >= landedAt).map(knownSince));
    if (!session.stamp || isSorted(said, session, round)) return [];
    return session.messages.filter(({ key }) => said.roundOf(key) < round);
  });
}

/** How many transcripts are new, have grown or still held unsorted messages at the last tally. It opens no summary. */
export function unsortedSessions(project: Project, host: Host): number {
  const sorted = new Set(readMemory(project, host).sessions.map(({ stamp }) => stamp));
  const transcripts = transcriptsIn({}, { ...host, cwd: project.checkout });
  return transcripts.filter(({ file, bytes }) => !sorted.has(stampOf(file, bytes))).length;
}

/** Reads all of a session's at once, since opening the file for each would take longer. */
function wordsReader(summary: SummaryHead, typed: Typed[]): (quote: Quote) => string | undefined {
  const texts = once(() => {
    const quotes = flatMap(typed, (one) => one.quotes);
    return new Map(readQuotes(summary, quotes).map((text, index) => [quotes[index], text]));
  });
  return (quote) => texts().get(quote);
}

function stampOf(file: string, bytes: number): string {
  return checksumOf(`${file} ${bytes}`);
}

/** A sandbox keeps no summaries for good, so a deleted session may be known only from its tally. */
function onlyRemembered(memory: Memory, known: TypedSession[], since: number): TypedSession[] {
  const ids = new Set(known.map(({ id }) => id));
  const gone = memory.sessions.filter(({ id, endedAt }) => !ids.has(id) && endedAt >= since);
  return gone.map(({ id, startedAt, endedAt, sorted, stamp }) => {
    const toSort = [...Object.keys(sorted), ...(stamp ? [] : ["never sorted"])];
    return { id, startedAt, endedAt, messages: [], toSort, hasWork: toSort.length > 0 };
  });
}

/** Kept in the state folder, so its values must stay. */
function keyOf(mark: string): string {
  return lettersOf(checksumOf(mark)) + lettersOf(checksumOf(`key ${mark}`));
}

function lettersOf(checksum: string): string {
  let letters = "";
  for (
    let rest = Number.parseInt(checksum, 16);
    letters.length < ID_LENGTH;
    rest = Math.floor(rest / ALPHABET.length)
  ) {
    letters += ALPHABET[rest % ALPHABET.length];
  }
  return letters;
}

/** The earlier of two messages keeps the shorter id, so a new one changes no other's. */
function giveIds(messages: Message[]): void {
  const taken = new Set<string>();
  for (const message of messages.sort((a, b) => a.at - b.at)) {
    let length = ID_LENGTH;
    while (length < message.key.length && taken.has(message.key.slice(0, length))) length++;
    message.id = message.key.slice(0, length);
    taken.add(message.id);
  }
}
