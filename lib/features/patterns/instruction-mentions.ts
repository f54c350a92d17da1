// Which lines of the instructions bear on a pattern: those that name its command, its path or what fixed it.

import type { Unread } from "../../clients/instruction-files.ts";
import { findClient } from "../../clients/registry.ts";
import { distinctUnread, instructionsOf } from "../../instructions/loaded.ts";
import { linesWhere, type Match, type Searchable } from "../../instructions/search.ts";
import { programNamed } from "../../shell/programs.ts";
import { commonest, flatMap } from "../../util/collections.ts";
import { statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import type { Pattern } from "./find.ts";

const MAX_MENTIONS = 6;
const MAX_PER_TERM = 2;
const MAX_WORDS = 6;
const GIVES_AN_ORDER = /\b(?:always|never|must|don't|do not|instead|before|only|important)\b/i;
/** Prose is full of these words. */
const ALSO_ENGLISH =
  /^(?:\w{1,2}|make|find|test|just|task|touch|sort|head|tail|open|which|echo|diff|bundle|node|mix|cat|cut|next|source|kill|watch|install)$/;
/** What a cause line singles out: a quoted name with more than letters in it, a variable, or a rule's code. */
const NAME_IN_CAUSE =
  /(?<=['"`])(?=[a-z]{0,40}[^a-z'"`])[\w@][\w@/.:-]{3,60}(?=['"`])|\b[A-Z]{2,20}(?:_[A-Z]{2,20}){1,5}\b|\b[A-Z]{1,4}\d{3,5}\b/g;
const BYPASS_TERMS: Record<string, string[]> = { "bypass hooks": ["--no-verify", "pre-commit"] };

/** Ways to write one thing, the most exact first. The first that the instructions use is the one reported. */
type Spellings = string[];

export type InstructionMention = Match & { term: string };

/**
 * For each pattern, the lines that bear on it in what its sessions' clients load today: in the current project, or,
 * where `projects` gives the root of each recorded folder, in the project where it happened most.
 */
export function instructionLinesFor(
  patterns: Pattern[],
  host: Host,
  projects?: Map<string | undefined, string>,
): { mentions: Map<Pattern, InstructionMention[]>; unread: Unread[] } {
  const byPlace = new Map<string, { cwd: string; clients: string[]; terms: Map<Pattern, Spellings[]> }>();
  for (const pattern of patterns) {
    const [root] = commonest(pattern.sessions.flatMap(({ cwd }) => projects?.get(cwd) ?? []));
    const cwd = root?.text ?? host.cwd;
    const clients = [...new Set(pattern.sessions.map(({ client }) => client))].sort();
    const place = byPlace.get(`${clients} ${cwd}`) ?? { cwd, clients, terms: new Map() };
    place.terms.set(pattern, termsOf(pattern));
    byPlace.set(`${clients} ${cwd}`, place);
  }
  const mentions = new Map<Pattern, InstructionMention[]>();
  const unread: Unread[] = [];
  for (const { cwd, clients, terms } of byPlace.values()) {
    const files = statOf(cwd) ? filesFor({ ...host, cwd }, clients, unread) : [];
    const used = [...new Set([...terms.values()].flat(2))].filter((term) =>
      files.some(({ text }) => text.includes(term)),
    );
    const lines = linesWhere(files, (line) => used.some((term) => line.includes(term)));
    for (const [pattern, spellings] of terms) mentions.set(pattern, mentionsOf(spellings, lines));
  }
  return { mentions, unread: distinctUnread(unread) };
}

/** What to look for in the instructions. */
export function termsOf({ kind, key, cause, occurrences, subjects }: Pattern): Spellings[] {
  if (kind === "missing-path")
    return [pathEndings(cause).map((ending) => (/[./]/.test(ending) ? ending : `${ending}/`))];
  if (kind === "bypass") return (BYPASS_TERMS[key] ?? []).map((term) => [term]);
  const commands = occurrences.map(({ incident }) => incident).filter(({ wrappers }) => wrappers);
  if (kind === "refused" || kind === "interrupted") return commands.length ? [[cause]] : [];
  const top = (texts: string[]): string[] =>
    commonest(texts)
      .slice(0, 2)
      .map(({ text }) => text);
  const wrappers = flatMap(commands, ({ wrappers = [] }) =>
    wrappers.filter((name) => !programNamed(name).roles.includes("everyday")),
  );
  const fixes = flatMap(commands, ({ fix }) => (fix?.instead ? [fix.instead] : (fix?.ran ?? [])));
  return [
    ...(cause.match(NAME_IN_CAUSE) ?? []).slice(0, 2).map((name) => [name]),
    ...(commands.length ? subjects.slice(0, 2).map(({ text }) => commandStarts(text)) : []),
    ...top(wrappers).map((name) => [name]),
    pathEndings(sharedFolder(occurrences.map(({ symptom }) => symptom.shown))),
    ...top(commands.map(({ aim }) => aim)).map((aim) => [aim]),
    ...top(fixes).map(commandStarts),
  ];
}

/** The lines that use the terms, each with the term. `lines` are those that may hold any. */
function mentionsOf(terms: Spellings[], lines: Match[]): InstructionMention[] {
  const byTerm = terms.map((spellings) => {
    const term = spellings.find((spelling) => lines.some(({ text }) => uses(text, spelling)));
    const hits = term === undefined ? [] : lines.filter(({ text }) => uses(text, term)).map((line) => ({ line, term }));
    return hits.sort((a, b) => Number(GIVES_AN_ORDER.test(b.line.text)) - Number(GIVES_AN_ORDER.test(a.line.text)));
  });
  // Each term's best line comes before any term's second.
  const found = new Map<Match, string>();
  for (let place = 0; place < MAX_PER_TERM; place++) {
    for (const { line, term } of byTerm.flatMap((hits) => hits[place] ?? [])) found.set(line, found.get(line) ?? term);
  }
  return [...found].slice(0, MAX_MENTIONS).map(([line, term]) => ({ ...line, term }));
}

/** A word such as `make` or `find` counts only where it is written as a command. */
function uses(line: string, term: string): boolean {
  const opens = ALSO_ENGLISH.test(term) ? /(?:^|`|^\$ |&& )$/ : /(?<![\w-])$/;
  for (let at = line.indexOf(term); at >= 0; at = line.indexOf(term, at + 1)) {
    const closes = term.endsWith("/") || !/^(?:[\w-]|[:.]\w)/.test(line.slice(at + term.length, at + term.length + 2));
    const before = line.slice(Math.max(0, at - 3), at);
    if (closes && opens.test(before)) return true;
  }
  return false;
}

/** `npm run e2e -- --ui`, then `npm run e2e`: never so short as to name only the tool. */
function commandStarts(command: string): Spellings {
  const words = command
    .replace(/^(?:\w+=\S* )+/, "")
    .split(" ")
    .slice(0, MAX_WORDS);
  const starts = words.map((_, index) => words.slice(0, words.length - index));
  return starts
    .filter((start) => start.length > 1 && !/^(?:run|exec|-.*)$/.test(start.at(-1) ?? ""))
    .map((start) => start.join(" "));
}

/** Instructions often write a path from a folder further down, so its last two parts are enough. */
function pathEndings(path: string): Spellings {
  const parts = path.split("/").filter(Boolean);
  return parts
    .map((_, index) => parts.slice(index).join("/"))
    .filter((ending, index) => index === 0 || ending.includes("/"));
}

/** The folder, at least two deep, that the last path in each line lies in. A path that opens a line is only a place. */
function sharedFolder(lines: string[]): string {
  const [first = [], ...others] = [...new Set(lines)].map((line) =>
    (
      line
        .replace(/^at /, "")
        .split(/[\s"'`():]+/)
        .slice(1)
        .findLast((word) => word.includes("/")) ?? ""
    )
      .split("/")
      .slice(0, -1),
  );
  const end = first.findIndex((part, index) => others.some((other) => other[index] !== part));
  const shared = end < 0 ? first : first.slice(0, end);
  return shared.length > 1 ? shared.join("/") : "";
}

function filesFor(host: Host, clients: string[], unread: Unread[]): Searchable[] {
  const files = clients.filter(findClient).flatMap((client) => {
    const { files, skills, unread: skipped } = instructionsOf(host, client);
    unread.push(...skipped);
    return [...files, ...skills.filter(({ scope }) => scope !== "plugin")];
  });
  return [...new Map(files.map((found) => [found.file, found])).values()];
}
