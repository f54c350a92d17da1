// Which lines of the instructions bear on a pattern: those that use one of its terms.

import { type Home, homeHolding, homesOf } from "../../clients/homes.ts";
import type { Unread } from "../../clients/instruction-rules.ts";
import { agentOf, findClient } from "../../clients/registry.ts";
import { distinctUnread, instructionsOf } from "../../instructions/loaded.ts";
import { linesWhere, type Match, type Searchable } from "../../instructions/search.ts";
import { commonest } from "../../util/collections.ts";
import { statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import type { Pattern } from "./find.ts";
import { type Term, termsOf } from "./terms.ts";

const MAX_MENTIONS = 6;
const MAX_PER_TERM = 2;
const GIVES_AN_ORDER = /\b(?:always|never|must|don't|do not|instead|before|only|important)\b/i;
/** Prose is full of these words. */
const ALSO_ENGLISH =
  /^(?:\w{1,2}|make|find|test|just|task|touch|sort|head|tail|open|which|echo|diff|bundle|node|mix|cat|cut|next|source|kill|watch|install)$/;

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
  const homes = homesOf(host);
  const byPlace = new Map<string, { cwd: string; accounts: Home[]; terms: Map<Pattern, Term[]> }>();
  for (const pattern of patterns) {
    const [root] = commonest(pattern.sessions.flatMap(({ cwd }) => projects?.get(cwd) ?? []));
    const cwd = root?.text ?? host.cwd;
    const used = new Set(pattern.sessions.map((session) => accountOf(session, homes)));
    const accounts = homes.filter((home) => used.has(home));
    const key = `${accounts.map(({ agent, folder }) => agent.id + folder)} ${cwd}`;
    const place = byPlace.get(key) ?? { cwd, accounts, terms: new Map() };
    place.terms.set(pattern, termsOf(pattern));
    byPlace.set(key, place);
  }
  const mentions = new Map<Pattern, InstructionMention[]>();
  const unread: Unread[] = [];
  for (const { cwd, accounts, terms } of byPlace.values()) {
    const files = statOf(cwd) ? filesFor(cwd, accounts, unread) : [];
    const all = [...terms.values()].flat().flatMap(({ spellings }) => spellings);
    const used = [...new Set(all)].filter((term) => files.some(({ text }) => text.includes(term)));
    const lines = linesWhere(files, (line) => used.some((term) => line.includes(term)));
    for (const [pattern, own] of terms) mentions.set(pattern, mentionsOf(own, lines));
  }
  return { mentions, unread: distinctUnread(unread) };
}

/** The lines that use the terms, each with the term. `lines` are those that may hold any. */
function mentionsOf(terms: Term[], candidates: Match[]): InstructionMention[] {
  const byTerm = terms.map(({ spellings, beside }) => {
    const lines = beside ? candidates.filter(({ text }) => uses(text, beside)) : candidates;
    const term = spellings.find((spelling) => lines.some(({ text }) => uses(text, spelling, Boolean(beside))));
    const hits =
      term === undefined
        ? []
        : lines.filter(({ text }) => uses(text, term, Boolean(beside))).map((line) => ({ line, term }));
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
function uses(line: string, term: string, isArgument = false): boolean {
  const opens = !isArgument && ALSO_ENGLISH.test(term) ? /(?:^|`|^\$ |&& )$/ : /(?<![\w-])$/;
  for (let at = line.indexOf(term); at >= 0; at = line.indexOf(term, at + 1)) {
    const closes = term.endsWith("/") || !/^(?:[\w-]|[:.]\w)/.test(line.slice(at + term.length, at + term.length + 2));
    const before = line.slice(Math.max(0, at - 3), at);
    if (closes && opens.test(before)) return true;
  }
  return false;
}

/** The home that a session ran under, else the one in force. */
function accountOf({ client, file }: { client: string; file: string }, homes: Home[]): Home | undefined {
  const own = homes.filter(({ agent }) => findClient(client) && agent === agentOf(client));
  return (own.length > 1 && homeHolding(file, own)) || own[0];
}

function filesFor(cwd: string, accounts: Home[], unread: Unread[]): Searchable[] {
  const files = accounts.flatMap(({ agent, host }) => {
    const { files, skills, unread: skipped } = instructionsOf({ ...host, cwd }, agent.id);
    unread.push(...skipped);
    return [...files, ...skills.filter(({ scope }) => scope !== "plugin")];
  });
  return [...new Map(files.map((found) => [found.file, found])).values()];
}
