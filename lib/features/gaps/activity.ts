// What was said and done in a session, in the forms that a complaint about it is checked against.
import type { Call, HumanMessage, Placed, Session, Step, Turn } from "../../session/model.ts";
import { outsideOwnTurns, workOf } from "../../session/query.ts";
import { actionOf } from "../../shell/action.ts";
import { workIn } from "../../shell/roles.ts";
import { segmentsOf } from "../../shell/segments.ts";
import { type CheckRun, checksRunBy, wasRun } from "../claims/runs.ts";

/** Something a person typed, a plan or brief that opened a turn, or one response of the agent with its calls. */
export interface Message extends Pick<Placed, "cite" | "turn" | "order"> {
  /** Counts from 1 over the whole session. */
  number: number;
  from: HumanMessage["kind"] | Turn["opener"] | "agent";
  text: string;
  calls: Call[];
}

/** The main thread's messages, without the turns that afteraction's own commands opened. */
export function messagesOf(session: Session): Message[] {
  const counts = outsideOwnTurns(session);
  const others = session.turns.filter(counts);
  const written = others.filter(({ opener }) => opener === "plan" || opener === "brief");
  return [
    ...session.human
      .filter((message) => !message.agentId && counts(message))
      .map((message) => spoken(message, message.kind)),
    ...written.map((turn) => spoken(turn, turn.opener)),
    ...others.flatMap(({ steps }) => steps).map(response),
  ]
    .filter(({ text, calls }) => text || calls.length > 0)
    .sort((a, b) => a.order - b.order)
    .map((message, index) => ({ ...message, number: index + 1 }));
}

function spoken({ cite, turn, order, text }: HumanMessage | Turn, from: Message["from"]): Omit<Message, "number"> {
  return { cite, turn, order, from, text, calls: [] };
}

function response({ cite, turn, order, remarks, calls }: Step): Omit<Message, "number"> {
  const said = remarks.filter(({ kind }) => kind === "said").map(({ text }) => text);
  return { cite, turn, order, from: "agent", text: said.join("\n"), calls: calls.filter(({ own }) => !own) };
}

export interface SkillUse {
  name: string;
  cite: string;
  by: "person" | "agent";
  /** The agent asked for it and did not get it. */
  failed: boolean;
}

export function skillsInvokedIn(session: Session): SkillUse[] {
  const typed = session.turns.flatMap(({ command, own, cite, at }) =>
    command && !own ? { name: command, cite, at, by: "person" as const, failed: false } : [],
  );
  // Codex has no tool for skills: the agent reads the file.
  const loaded = workOf(session).flatMap(({ kind, subject, cite, at, outcome }) => {
    const read = session.client === "codex" ? /([\w.-]{1,80})[\\/]SKILL\.md\b/.exec(subject)?.[1] : undefined;
    const name = kind === "skill" ? /[^\s/]\S*/.exec(subject)?.[0] : kind === "edit" ? undefined : read;
    return name ? { name, cite, at, by: "agent" as const, failed: outcome !== "ok" } : [];
  });
  return [...typed, ...loaded].sort((a, b) => a.at - b.at).map(({ at: _at, ...use }) => use);
}

export interface CommandUse {
  /** As in `git commit` or `npm test`. */
  name: string;
  /** The calls whose command line has it. */
  calls: Call[];
  /** How it came out in each of them. Empty unless it is a check. */
  results: CheckRun["status"][];
}

/** The checks first, then by how often they ran. */
export function commandsRunIn(session: Session): CommandUse[] {
  const uses = new Map<string, CommandUse>();
  for (const call of workOf(session).sort((a, b) => a.at - b.at)) {
    if (!call.command || !wasRun(call)) continue;
    const parts = workIn(segmentsOf(call.command, call.dialect));
    for (const name of new Set(parts.map((segment) => actionOf(segment).name))) {
      const use = uses.get(name) ?? { name, results: [], calls: [] };
      const runs = checksRunBy(call).filter((run) => run.name === name);
      const run = runs.find(({ status }) => status === "failed") ?? runs[0];
      if (run) use.results.push(run.status);
      use.calls.push(call);
      uses.set(name, use);
    }
  }
  return [...uses.values()].sort((a, b) => b.results.length - a.results.length || b.calls.length - a.calls.length);
}

/** Each changed file with the call that last changed it, the latest first. */
export function lastEditsIn(session: Session): { file: string; call: Call }[] {
  const done = workOf(session).filter(({ outcome }) => outcome === "ok");
  const edits = done
    .sort((a, b) => a.at - b.at)
    .flatMap((call) => (call.edits ?? []).map(({ file }) => ({ file, call })));
  return [...new Map(edits.map((edit) => [edit.file, edit])).values()].sort((a, b) => b.call.at - a.call.at);
}
