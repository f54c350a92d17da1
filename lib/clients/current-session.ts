// The session that this command was run from.
import type { Session } from "../session/model.ts";
import { callsOf } from "../session/query.ts";
import type { Host } from "../util/host.ts";
import { fullestById, headerOf, readTranscript } from "./catalog.ts";
import type { CodingAgent, ReadOptions, Transcript } from "./client.ts";
import { listInHomes } from "./homes.ts";
import { codingAgents } from "./registry.ts";

/**
 * A client that was started from inside another has the variables of both. The inner one is the one that is waiting
 * for afteraction, or else the last to have written. It may be too young to have a transcript.
 */
export function currentSession(host: Host, options?: ReadOptions): Session | undefined {
  const named = codingAgents().flatMap((agent) => {
    const id = agent.runningSession(host)?.sessionId;
    return id ? [transcriptOfSession(id, agent, host)] : [];
  });
  const sessions = named.flatMap((transcript) => (transcript && readTranscript(transcript, options)) ?? []);
  if (named.length === 1) return sessions[0];
  sessions.sort((a, b) => b.endedAt - a.endedAt);
  return sessions.find(isWaitingForUs) ?? (sessions.length === named.length ? sessions[0] : undefined);
}

/** A subagent's commands can carry the id of its own thread. */
function transcriptOfSession(id: string, agent: CodingAgent, host: Host): Transcript | undefined {
  const listed = (one: string): Transcript | undefined =>
    fullestById(listInHomes(host, { idPrefix: one }, [agent])).get(one);
  // A Set visits what is added to it on the way, and each id once.
  const ids = new Set([id]);
  let found: Transcript | undefined;
  for (const one of ids) {
    found = listed(one) ?? found;
    const parent = found && headerOf(found)?.readWith;
    if (parent) ids.add(parent);
  }
  return found;
}

function isWaitingForUs(session: Session): boolean {
  const last = callsOf(session).findLast(({ own }) => own);
  return last?.outcome === "unfinished" && last.turn === session.turns.at(-1)?.turn;
}
