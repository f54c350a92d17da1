// The short messages of a person that follow trouble. Whether one is a correction is for the agent to judge.

import { markOf, type Quoter } from "../../session/marks.ts";
import type { HumanMessage, Placed, Session } from "../../session/model.ts";
import { outsideOwnTurns } from "../../session/query.ts";
import { flatMap } from "../../util/collections.ts";
import { type Reaction, TROUBLES, type Trouble } from "./summary.ts";

/** A longer message is a new task or a paste. */
export const MAX_REACTION = 300;
/** A shorter one is "yes", "continue" or "try again". */
const MIN_LENGTH = 10;
const REMARKS = new Set<HumanMessage["kind"]>(["prompt", "mid-turn", "feedback"]);

/** Each message is paired with the gravest trouble in the main thread since the one before it. */
export function reactionsIn(session: Session, quote: Quoter, troubles: Record<Trouble, Placed[]>): Reaction[] {
  const waiting = flatMap(TROUBLES, (trouble) =>
    troubles[trouble].filter(({ agentId }) => !agentId).map(({ order }) => ({ trouble, order })),
  ).sort((a, b) => b.order - a.order);
  const counts = outsideOwnTurns(session);
  return flatMap(session.human, (message): Reaction[] => {
    if (!REMARKS.has(message.kind) || message.agentId) return [];
    const since = new Set<Trouble | undefined>();
    while ((waiting.at(-1)?.order ?? Infinity) < message.order) since.add(waiting.pop()?.trouble);
    const after = TROUBLES.find((trouble) => since.has(trouble));
    const { length } = message.text.trim();
    if (!after || length < MIN_LENGTH || length > MAX_REACTION || !counts(message)) return [];
    return [{ mark: markOf(message), cite: message.cite, at: message.at, quote: quote(message), after }];
  });
}
