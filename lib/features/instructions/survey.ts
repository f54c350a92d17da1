// Everything that steers the agent in a folder today, set beside what one session recorded at its time.

import { projectOf } from "../../clients/project.ts";
import { memoryFolder } from "../../instructions/claude-files.ts";
import type { InstructionFile, Reader } from "../../instructions/files.ts";
import { frontMatterOf } from "../../instructions/front-matter.ts";
import { type GitHook, gitHooksOf } from "../../instructions/git-hooks.ts";
import { type Instructions, instructionsOf } from "../../instructions/loaded.ts";
import { withoutComments } from "../../instructions/markdown.ts";
import {
  type Match,
  mostTellingFirst,
  type Searchable,
  searchInstructions,
  searchWholeWords,
  searchWords,
} from "../../instructions/search.ts";
import { hooksOf } from "../../instructions/settings.ts";
import type { Client, Session } from "../../session/model.ts";
import { readFileText, realPath, statOf, whyUnread } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";

const MAX_START_WORDS = 8;

export interface Recorded extends Searchable {
  /** How the file compares today. */
  now: "same" | "changed" | "gone" | "unread";
}

export interface Survey extends Instructions, ReturnType<typeof hooksOf> {
  folder: string;
  memory?: string;
  gitHooks: GitHook[];
  /** Empty without a session, and where its client recorded nothing. */
  recorded: Recorded[];
}

export interface Hit extends Match {
  /** A comment is `not-loaded`. `recorded` is a line of the text that the session was given, where the file has changed since. */
  source: "loaded" | "skill" | "not-loaded" | "recorded";
}

export interface Search {
  phrase: string;
  /** What the lines hold: the phrase, else all its words, else the longest `start` of it that any line does. */
  by: "phrase" | "words" | "start";
  found: string;
  /** What is loaded comes first, and within it the most telling. */
  hits: Hit[];
}

/** Of the session's own folder where that still exists, else of the current one. */
export function surveyOf(current: Host, session?: Session, client: Client | undefined = session?.client): Survey {
  const host = session?.cwd && statOf(session.cwd)?.isDirectory() ? { ...current, cwd: session.cwd } : current;
  const instructions = instructionsOf(host, client);
  const isClaude = instructions.reader === "claude";
  return {
    ...instructions,
    ...(isClaude ? hooksOf(host) : { hooks: [], broken: [] }),
    folder: realPath(host.cwd),
    gitHooks: gitHooksOf(projectOf(host.cwd), host.home),
    memory: isClaude ? memoryFolder(host) : undefined,
    recorded: (session?.context.instructions ?? []).map(({ file, content }) => {
      const today = readFileText(file)?.text;
      if (today === undefined) return { file, text: content, now: whyUnread(file) ? "unread" : "gone" };
      return { file, text: content, now: gist(today) === gist(content) ? "same" : "changed" };
    }),
  };
}

/** A client records a file as it passed it on: without front matter and comments. */
function gist(text: string): string {
  return withoutComments(text).slice(frontMatterOf(text).bodyStart).replace(/\s+/g, "");
}

export function searchSurvey(survey: Survey, phrase: string): Search {
  const texts: [Hit["source"], Searchable[]][] = [
    ["loaded", survey.files.map((file) => partOf(file, survey.reader, true))],
    ["recorded", survey.recorded.filter(({ now }) => now !== "same")],
    ["not-loaded", [...survey.files.map((file) => partOf(file, survey.reader, false)), ...survey.ignored]],
    ["skill", survey.skills],
  ];
  const hitsBy = (search: typeof searchWords, text: string): Hit[] =>
    texts.flatMap(([source, files]) =>
      mostTellingFirst(search(files, text), files, text).map((match) => ({ ...match, source })),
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

/** The file with only the lines that reach the agent, or only those that do not. The others are left empty. */
function partOf(
  { file, text, linesLoaded = Infinity }: InstructionFile,
  reader: Reader,
  reaching: boolean,
): Searchable {
  const passedOn = (reader === "claude" ? withoutComments(text) : text).split("\n");
  const reaches = (index: number): boolean => index < linesLoaded && Boolean(passedOn[index]?.trim());
  return {
    file,
    text: text
      .split("\n")
      .map((line, index) => (reaches(index) === reaching ? line : ""))
      .join("\n"),
  };
}
