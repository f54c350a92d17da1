// The classic rules, for `--loose`. They ask for no evidence that two calls had the same aim.
import type { Call } from "../../../session/model.ts";
import type { Detection } from "./detection.ts";
import { editBursts } from "./struggles.ts";

/** A call and its result are two events, and the rule allows ten. */
const RETRY_WITHIN_CALLS = 5;
const MIN_LOOP_COMMANDS = 3;
const LOOP_GAP_MS = 5 * 60_000;

export function detectLoosely(calls: Call[]): Detection[] {
  return [...retries(calls), ...loops(calls), ...editBursts(calls)];
}

/** The rules know only the client's error flag. */
function isFlagged({ outcome, hidden }: Call): boolean {
  return outcome !== "ok" && outcome !== "unfinished" && !hidden;
}

function retries(calls: Call[]): Detection[] {
  return calls.flatMap((call, at): Detection[] => {
    const retry =
      isFlagged(call) && calls.slice(at + 1, at + 1 + RETRY_WITHIN_CALLS).find(({ tool }) => tool === call.tool);
    if (!retry) return [];
    const resolvedBy = isFlagged(retry) ? undefined : retry;
    return [{ type: "failure_retry", attempts: [call], resolvedBy, calls: [call, retry], file: call.file }];
  });
}

function loops(calls: Call[]): Detection[] {
  const runs: Detection["attempts"][] = [];
  let run: Call[] | undefined;
  for (const call of calls) {
    if (call.kind !== "shell" || call.at - (run?.at(-1)?.endedAt ?? call.at) > LOOP_GAP_MS) run = undefined;
    if (run) run.push(call);
    else if (call.kind === "shell" && isFlagged(call)) {
      runs.push([call]);
      run = runs.at(-1);
    }
  }
  return runs
    .filter((commands) => commands.length > MIN_LOOP_COMMANDS)
    .map(([first, ...rest]) => ({
      type: "debugging_loop",
      attempts: [first, ...rest.filter(isFlagged)],
      resolvedBy: rest.slice(rest.findLastIndex(isFlagged) + 1)[0],
      calls: [first, ...rest],
    }));
}
