// What in one session suggests that a mistake in it came from another. Without a sign, `related` is not worth running.
import { code } from "../../../output/markdown.ts";
import { pathCode } from "../../../output/session-frame.ts";
import type { Call, Session } from "../../../session/model.ts";
import { outsideOwnTurns, workOf } from "../../../session/query.ts";
import { footprintOf } from "./footprint.ts";
import { isHandOff } from "./relations.ts";

const ANOTHER_SESSION =
  /\b(?:previous|last|earlier|prior|other|another|parallel) (?:claude |codex )?(?:session|conversation|chat|agent)\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/i;
const GIT_IS_BUSY = /index\.lock|cannot lock ref/;

/** Clauses, the strongest first. */
export function signsOfInheritance(session: Session): string[] {
  const isWork = outsideOwnTurns(session);
  const plan = session.turns.find(({ opener }) => opener === "plan");
  const mention = session.human.find((message) => isWork(message) && ANOTHER_SESSION.test(message.text));
  const clash = clashIn(workOf(session));
  return [
    session.forkedFrom && "it is a fork",
    plan && `it was given a plan at ${plan.cite}`,
    mention && `the person names ${code(ANOTHER_SESSION.exec(mention.text)?.[0] ?? "")} at ${mention.cite}`,
    handOffText(session),
    clash && `something else was changing its files at ${clash.cite}`,
  ].filter((sign) => typeof sign === "string");
}

/** Notes or a plan that it read before it ever wrote to them. */
function handOffText(session: Session): string | undefined {
  const { read, edited, named } = footprintOf(session);
  const taken = [...read].find(([file, { at }]) => isHandOff(file, named) && at <= (edited.get(file)?.at ?? Infinity));
  return taken && `it worked from ${pathCode(session, taken[0])} at ${taken[1].cite}`;
}

/** Git was locked, or a file changed under the agent with no command of its own since it last touched it. */
function clashIn(calls: Call[]): Call | undefined {
  const sinceCommand = new Set<string | undefined>();
  for (const call of calls) {
    if (call.reason === "changed-since-read" && sinceCommand.has(call.file)) return call;
    if (call.command && call.outcome === "failed" && GIT_IS_BUSY.test(call.output)) return call;
    if (call.command) sinceCommand.clear();
    else if (call.file) sinceCommand.add(call.file);
  }
  return undefined;
}
