// The kind of fault behind a backtrack, as far as the client's answer or the error's wording tells.

import { causeLineOf, showsRed } from "../../../session/causes.ts";
import type { Call, Reason } from "../../../session/model.ts";
import { checksRunBy, hookedActionOf } from "../../claims/runs.ts";
import type { Backtrack } from "../detect/backtrack.ts";
import type { Remedy } from "./remedy.ts";

export type Fault =
  | "unread-file"
  | "stale-text"
  | "wrong-whitespace"
  | "ambiguous-text"
  | "wrong-path"
  | "wrong-syntax"
  | "environment"
  | "forbidden"
  | "failing-check"
  | "rework"
  | "unclear";

const FAULT_OF_REASON: Record<Reason, Fault> = {
  "not-read": "unread-file",
  "changed-since-read": "stale-text",
  "text-not-found": "stale-text",
  "no-change": "stale-text",
  "text-repeated": "ambiguous-text",
  "file-not-found": "wrong-path",
  "bad-input": "wrong-syntax",
  hook: "forbidden",
  rule: "forbidden",
  mode: "forbidden",
};

const NO_SUCH_COMMAND = /command not found|not recognized as|missing script|script not found|no rule to make target/i;

/** The first row that matches the cause wins. */
const FAULT_IN_WORDS: [RegExp, Fault][] = [
  [NO_SUCH_COMMAND, "environment"],
  [
    /executable file not found|no module named|permission denied|address already in use|connection refused/i,
    "environment",
  ],
  [
    /(?:unknown|unrecognized|illegal|invalid|unexpected) (?:option|flag|argument|(?:sub)?command)|^usage:/im,
    "wrong-syntax",
  ],
  [/syntax error near|parse error near|unexpected EOF while|bad substitution|no matches found/i, "wrong-syntax"],
  [
    /no such file or directory|did not match any file|(?:file|directory) not found|cannot find (?:the )?path/i,
    "wrong-path",
  ],
];

export function faultOfCall(call: Call): Fault {
  if (call.reason) return FAULT_OF_REASON[call.reason];
  const cause = causeLineOf(call);
  const inWords = FAULT_IN_WORDS.find(([pattern]) => pattern.test(cause))?.[1];
  if (inWords) return inWords;
  const hookChecked = hookedActionOf(call) && showsRed(call);
  return hookChecked || runsCheck(call) ? "failing-check" : "unclear";
}

/** That of its first attempt which tells, made more exact where the remedy can. */
export function faultOf({ type, attempts }: Backtrack, remedy?: Remedy): Fault {
  if (type === "iteration_struggle") return "rework";
  const telling = attempts.find((call) => faultOfCall(call) !== "unclear");
  const fault = telling ? faultOfCall(telling) : "unclear";
  return fault === "stale-text" && remedy?.difference.kind === "whitespace" ? "wrong-whitespace" : fault;
}

/** Whether what it asked for does not exist here, so that its failure says nothing about the code. */
export function neverStarted(call: Call): boolean {
  return call.outcome === "failed" && NO_SUCH_COMMAND.test(causeLineOf(call));
}

export function runsCheck(call: Call): boolean {
  return checksRunBy(call).length > 0;
}
