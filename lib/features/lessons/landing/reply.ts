// The gate in a client whose hooks cannot ask: `apply` and `undo` are stopped until the person has typed their approval.
import type { HookAnswer } from "../../../clients/hooks.ts";
import type { Host } from "../../../util/host.ts";
import {
  APPROVE,
  isApproved,
  noteApproved,
  noteWaiting,
  settleWaiting,
  WAIT_FOR_APPROVAL,
} from "../../../util/typed-approval.ts";
import type { GatedCall } from "./gate.ts";

/** The whole message: the word alone, or with a proposal and perhaps its findings, as in `approve 3f9a1c0b7e42 1,3`. */
const APPROVAL = new RegExp(
  `^${APPROVE}d?(?: ([0-9a-f]{12})(?: (?:--only[ =])?(\\d{1,4}(?:(?:, ?| |,? and )\\d{1,4}){0,99}))?)?$`,
);
const MAX_APPROVAL = 1000;

/** What a message of the person's approves. Any message ends what the one before it approved. */
export async function hearReply(typed: string, sessionId: string, host: Host): Promise<HookAnswer> {
  const plain = typed.slice(0, MAX_APPROVAL).toLowerCase().replace(/[`"']/g, "").replace(/\s+/g, " ").trim();
  const [approval, proposal, numbers] =
    (typed.length <= MAX_APPROVAL && APPROVAL.exec(plain.replace(/[.!]$/, ""))) || [];
  const approved = settleWaiting(approval !== undefined && !proposal, sessionId, host);
  if (approved) return { context: "afteraction: the person approved what was stopped. Make the same call again." };
  if (!proposal) return {};
  const only = numbers?.match(/\d+/g)?.join(",");
  const { text, keys, topic } = await questionOn([{ verb: "apply", cwd: host.cwd, proposal, only }], host);
  if (keys.length === 0) return { notice: `Nothing is approved. ${text}`, context: `Nothing is approved. ${text}` };
  noteApproved(topic, keys, sessionId, host);
  const command = `afteraction apply ${proposal}${only ? ` --only ${only}` : ""}`;
  return { notice: `Approved: ${text}`, context: `afteraction: the person approved \`${command}\`. Run that now.` };
}

/** Lets the calls pass if the person approved each. Otherwise it shows them the change, in words that are not the agent's. */
export async function holdForReply(calls: GatedCall[], sessionId: string, host: Host): Promise<HookAnswer> {
  const { text, keys, topic } = await questionOn(calls, host);
  if (keys.length < calls.length) {
    const advice = "It was not run. Write `apply` or `undo` out plainly, one to a command, for something that exists.";
    return { objection: { decision: "deny", reason: `${text}\n\n${advice}` } };
  }
  if (keys.every((key) => isApproved(topic, key, sessionId, host))) return {};
  noteWaiting(topic, keys, sessionId, host);
  return {
    objection: { decision: "deny", reason: `${text}\n\n${WAIT_FOR_APPROVAL}` },
    notice: `${text}\nReply \`${APPROVE}\` to allow this. Any other reply is a no.`,
  };
}

async function questionOn(calls: GatedCall[], host: Host): Promise<{ text: string; keys: string[]; topic: string }> {
  // Most messages approve nothing, and need not wait for the Markdown parser to load.
  const { gateQuestion } = await import("./question.ts");
  const { CHANGE, keyOf } = await import("./approval.ts");
  const { text, requests } = gateQuestion(calls, host);
  return { text, keys: requests.map(keyOf), topic: CHANGE };
}
