// A session as a numbered list of messages.
import type { Call, HumanMessage, Placed, Session, Step, Turn } from "../../session/model.ts";
import { outsideOwnTurns } from "../../session/query.ts";

export const RECENT_MESSAGES = 30;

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
  const isWork = outsideOwnTurns(session);
  const others = session.turns.filter(isWork);
  const written = others.filter(({ opener }) => opener === "plan" || opener === "brief");
  return [
    ...session.human
      .filter((message) => !message.agentId && isWork(message))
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
