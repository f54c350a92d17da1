import type { Call, Session, Step } from "../../session/model.ts";
import { priceOf } from "../../session/prices.ts";
import { stepsOf } from "../../session/query.ts";

/** Each call's equal share of the response that made it, in dollars. Null where the usage or the price is unknown. */
export function costsOfCalls(session: Session): (call: Call) => number | null {
  const steps = new Map<Call, Step>();
  for (const step of stepsOf(session)) for (const call of step.calls) steps.set(call, step);
  return (call) => {
    const step = steps.get(call);
    const price = step?.usage && priceOf(step.usage);
    return step && price !== undefined ? price / step.calls.length : null;
  };
}
