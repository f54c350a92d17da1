// An index from each citation to the notes and subagents that belong there.
import { groupBy } from "../util/collections.ts";
import type { Agent, HumanMessage, Session, SessionEvent } from "./model.ts";

/** What happened at a prompt or a step without being part of it. */
export type Note = HumanMessage | SessionEvent;

export interface Places {
  notesAt(cite: string): Note[];
  agentsAt(cite: string): Agent[];
}

export function byCite<Item>(items: Item[], citeOf: (item: Item) => string): (cite: string) => Item[] {
  const groups = groupBy(items, citeOf);
  return (cite) => groups.get(cite) ?? [];
}

export function placesOf({ human, events, agents }: Session): Places {
  const notes = [...human.filter(({ kind }) => kind !== "prompt" && kind !== "command"), ...events];
  return {
    notesAt: byCite(
      notes.sort((a, b) => a.order - b.order),
      ({ cite }) => cite,
    ),
    agentsAt: byCite(agents, ({ startedAt }) => startedAt),
  };
}
