// Everything that steers the agent in a folder today, set beside what one session recorded at its time.
import type { Client, Session } from "../session/model.ts";
import { realPath, statOf } from "../store/files.ts";
import type { Host } from "../store/host.ts";
import { memoryFolder } from "./claude-files.ts";
import { readFileText } from "./file.ts";
import { frontMatterOf } from "./front-matter.ts";
import { hooksOf } from "./hooks.ts";
import { type Instructions, instructionsOf } from "./loaded.ts";
import { withoutComments } from "./markdown.ts";
import { type Match, type Searchable, searchInstructions, searchWords } from "./search.ts";

export interface Recorded extends Searchable {
  /** How the file compares today. */
  now: "same" | "changed" | "gone";
}

export interface Survey extends Instructions, ReturnType<typeof hooksOf> {
  folder: string;
  memory?: string;
  /** Empty without a session, and where its client recorded nothing. */
  recorded: Recorded[];
}

export interface Hit extends Match {
  /** `recorded` is a line of the text that the session was given, where the file has changed since. */
  source: "loaded" | "skill" | "not-loaded" | "recorded";
}

export interface Search {
  phrase: string;
  /** No line holds the phrase, so these hold its words. */
  byWords: boolean;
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
    memory: isClaude ? memoryFolder(host) : undefined,
    recorded: (session?.context.instructions ?? []).map(({ file, content }) => {
      const today = readFileText(file)?.text;
      return {
        file,
        text: content,
        now: today === undefined ? "gone" : gist(today) === gist(content) ? "same" : "changed",
      };
    }),
  };
}

/** A client records a file as it passed it on: without front matter and comments. */
function gist(text: string): string {
  return withoutComments(text).slice(frontMatterOf(text).bodyStart).replace(/\s+/g, "");
}

export function searchSurvey({ files, skills, ignored, recorded }: Survey, phrase: string): Search {
  const places: [Hit["source"], Searchable[]][] = [
    ["loaded", files],
    ["recorded", recorded.filter(({ now }) => now !== "same")],
    ["not-loaded", ignored],
    ["skill", skills],
  ];
  const hitsBy = (search: typeof searchWords): Hit[] =>
    places.flatMap(([source, texts]) => search(texts, phrase).map((match) => ({ ...match, source })));
  const exact = hitsBy(searchInstructions);
  return { phrase, byWords: exact.length === 0, hits: exact.length ? exact : hitsBy(searchWords) };
}
