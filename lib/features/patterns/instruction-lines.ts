import type { Unread } from "../../instructions/files.ts";
import { distinctUnread, instructionsOf } from "../../instructions/loaded.ts";
import { linesWhere, type Match, type Searchable } from "../../instructions/search.ts";
import type { Client } from "../../session/model.ts";
import { commonest } from "../../util/collections.ts";
import { statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { mentionsOf, type Spellings, termsOf } from "./mentions.ts";
import type { Pattern } from "./pattern.ts";

export type Mention = Match & { term: string };

/**
 * For each pattern, the lines that bear on it in what its sessions' clients load today: in the current project, or,
 * where `projects` gives the root of each recorded folder, in the project where it happened most.
 */
export function instructionLinesFor(
  patterns: Pattern[],
  host: Host,
  projects?: Map<string | undefined, string>,
): { mentions: Map<Pattern, Mention[]>; unread: Unread[] } {
  const byPlace = new Map<string, { cwd: string; clients: Client[]; terms: Map<Pattern, Spellings[]> }>();
  for (const pattern of patterns) {
    const [root] = commonest(pattern.sessions.flatMap(({ cwd }) => projects?.get(cwd) ?? []));
    const cwd = root?.text ?? host.cwd;
    const clients = [...new Set(pattern.sessions.map(({ client }) => client))].sort();
    const place = byPlace.get(`${clients} ${cwd}`) ?? { cwd, clients, terms: new Map() };
    place.terms.set(pattern, termsOf(pattern));
    byPlace.set(`${clients} ${cwd}`, place);
  }
  const mentions = new Map<Pattern, Mention[]>();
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

function filesFor(host: Host, clients: Client[], unread: Unread[]): Searchable[] {
  const files = clients.flatMap((client) => {
    const { files, skills, unread: skipped } = instructionsOf(host, client);
    unread.push(...skipped);
    return [...files, ...skills.filter(({ scope }) => scope !== "plugin")];
  });
  return [...new Map(files.map((found) => [found.file, found])).values()];
}
