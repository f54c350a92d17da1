// Everything that steers the agent in a folder today, set beside what one session recorded at its time.

import { hostOfSession } from "../../clients/homes.ts";
import type { Hook, InstructionFile } from "../../clients/instruction-rules.ts";
import { projectOf } from "../../clients/project.ts";
import { frontMatterOf } from "../../instructions/front-matter.ts";
import { type GitHook, gitHooksOf } from "../../instructions/git-hooks.ts";
import { type Instructions, instructionsOf } from "../../instructions/loaded.ts";
import { withoutComments } from "../../instructions/markdown.ts";
import {
  type Match,
  rankMatches,
  type Searchable,
  searchInstructions,
  searchWholeWords,
  searchWords,
} from "../../instructions/search.ts";
import { statementsIn } from "../../instructions/statements.ts";
import type { Session } from "../../session/model.ts";
import { readFileText, realPath, statOf, whyUnread } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { type Dated, datesOf } from "./dated.ts";

const MAX_START_WORDS = 8;

interface Recorded extends Searchable {
  /** How the file compares today. */
  now: "same" | "changed" | "gone" | "unread";
}

export interface Inventory extends Instructions {
  hooks: Hook[];
  /** Settings files that are not valid. */
  broken: string[];
  /** The settings file that turns all hooks off. */
  hooksOffIn?: string;
  folder: string;
  memory?: string;
  gitHooks: GitHook[];
  /** Empty without a session, and where its client recorded nothing. */
  recorded: Recorded[];
}

export interface Hit extends Match {
  /** A comment is `not-loaded`. `recorded` is a line of the text that the session was given, where the file has changed since. */
  source: "loaded" | "skill" | "not-loaded" | "recorded";
  /** Of the statement that the line is a part of. Set by `withDates`. */
  date?: Dated;
}

export interface Search {
  phrase: string;
  /** What the lines hold: the phrase, else all its words, else the longest `start` of it that any line does. */
  by: "phrase" | "words" | "start";
  found: string;
  /** What is loaded comes first, and within it the best ranked. */
  hits: Hit[];
}

/** Of the session's own folder where that still exists, else of the current one. */
export function inventoryOf(current: Host, session?: Session, client: string | undefined = session?.client): Inventory {
  const account = session ? hostOfSession(session, current) : current;
  const host = session?.cwd && statOf(session.cwd)?.isDirectory() ? { ...account, cwd: session.cwd } : account;
  const instructions = instructionsOf(host, client);
  const rules = instructions.agent.instructions;
  const recorded = session?.context.instructions ?? [];
  return {
    ...instructions,
    ...rules.hooks(host),
    folder: realPath(host.cwd),
    gitHooks: gitHooksOf(projectOf(host.cwd), host.home),
    memory: rules.memoryFolder(host),
    recorded: (rules.splitRecord?.(recorded, instructions.files, host) ?? recorded).map(({ file, content }) => ({
      file,
      text: content,
      now: comparedWithToday(file, content, instructions.files),
    })),
  };
}

function comparedWithToday(file: string, recorded: string, files: InstructionFile[]): Recorded["now"] {
  const today = readFileText(file)?.text;
  if (today === undefined) return whyUnread(file) ? "unread" : "gone";
  const limit = files.find((one) => realPath(one.file) === realPath(file))?.linesLoaded;
  // After a cut, the record may hold part of a line, or the client's warning.
  const isSame =
    limit === undefined
      ? comparable(recorded) === comparable(today)
      : comparable(recorded).startsWith(comparable(today.split("\n", limit).join("\n")));
  return isSame ? "same" : "changed";
}

export function searchInventory(inventory: Inventory, phrase: string): Search {
  const { dropsComments } = inventory.agent.instructions;
  const texts: [Hit["source"], Searchable[]][] = [
    ["loaded", inventory.files.map((file) => partOf(file, dropsComments, true))],
    ["recorded", inventory.recorded.filter(({ now }) => now !== "same")],
    ["not-loaded", [...inventory.files.map((file) => partOf(file, dropsComments, false)), ...inventory.ignored]],
    ["skill", inventory.skills],
  ];
  const hitsBy = (search: typeof searchWords, text: string): Hit[] =>
    texts.flatMap(([source, files]) =>
      rankMatches(search(files, text), files, text).map((match) => ({ ...match, source })),
    );
  const exact = hitsBy(searchInstructions, phrase);
  if (exact.length) return { phrase, by: "phrase", found: phrase, hits: exact };
  const scattered = hitsBy(searchWords, phrase);
  if (scattered.length) return { phrase, by: "words", found: phrase, hits: scattered };
  // A failing command is often prescribed in general terms: "always run it through X".
  const words = phrase.trim().split(/\s+/);
  for (let length = Math.min(words.length - 1, MAX_START_WORDS); length > 0; length--) {
    const found = words.slice(0, length).join(" ");
    const hits = hitsBy(searchWholeWords, found);
    if (hits.length) return { phrase, by: "start", found, hits };
  }
  return { phrase, by: "phrase", found: phrase, hits: [] };
}

/** The search, with each line dated as `--rules` dates it. */
export function withDates(search: Search, inventory: Inventory, host: Host, session?: Session): Search {
  const texts = new Map(
    [...inventory.files, ...inventory.ignored, ...inventory.skills].map(({ file, text }) => [file, text]),
  );
  const today = search.hits.filter(({ source }) => source !== "recorded");
  const phrases = today.map(({ file, line, text }) => {
    const whole = statementsIn(texts.get(file) ?? "").find((one) => one.line <= line && line <= one.endLine);
    return { file, text: whole?.text ?? text };
  });
  const dates = datesOf(phrases, { ...host, cwd: inventory.folder }, session);
  const dateOf = new Map(today.map((hit, index) => [hit, dates[index]]));
  return { ...search, hits: search.hits.map((hit) => ({ ...hit, date: dateOf.get(hit) })) };
}

/** A client records a file as it passed it on: without front matter and comments. */
function comparable(text: string): string {
  return withoutComments(text).slice(frontMatterOf(text).bodyStart).replace(/\s+/g, "");
}

/** The file with only the lines that reach the agent, or only those that do not. The others are left empty. */
function partOf(
  { file, text, linesLoaded = Infinity }: InstructionFile,
  dropsComments: boolean,
  reaching: boolean,
): Searchable {
  const passedOn = (dropsComments ? withoutComments(text) : text).split("\n");
  const reaches = (index: number): boolean => index < linesLoaded && Boolean(passedOn[index]?.trim());
  return {
    file,
    text: text
      .split("\n")
      .map((line, index) => (reaches(index) === reaching ? line : ""))
      .join("\n"),
  };
}
