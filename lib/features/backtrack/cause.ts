// The one line that says why a backtrack happened, from whichever of its attempts shows it.
import { causeLineOf, causeRankOf, namesCause, showsRed } from "../../session/causes.ts";
import type { Call } from "../../session/model.ts";
import { groupBy } from "../../util/collections.ts";
import { commandLineOf, mayChange } from "./detect/command-line.ts";
import type { Detection } from "./detect/detection.ts";

export interface Cause {
  line: string;
  /** The attempt that printed it, or the look at an attempt's output. */
  call: Call;
}

const LOG = /\.(?:log|out|output)\b/;

/** Nothing for a struggle, or where no call says more than that it failed. */
export function causeAmong(detection: Detection): Cause | undefined {
  if (detection.type === "iteration_struggle") return undefined;
  const telling = detection.attempts.filter((call) => namesCause(call) || isClientsAnswer(call));
  // A slip in starting a check is not why it then stayed red.
  const red = telling.filter(showsRed);
  const pool = red.length > 0 ? red : telling.length > 0 ? telling : secondLooks(detection);
  const call = mostTelling(pool, detection.calls);
  return call && { line: causeLineOf(call), call };
}

/** What the client says as it refuses a call is all that there is to say. */
function isClientsAnswer(call: Call): boolean {
  return (call.kind !== "shell" || call.outcome === "blocked") && causeLineOf(call) !== "";
}

/**
 * Runs with no change between them are looks at one failure, of which the clearest counts. Of those lines, the cause is
 * the one that held the attempts up most often, and then the earliest.
 */
function mostTelling(pool: Call[], calls: Call[]): Call | undefined {
  const changesBefore = new Map<Call, number>();
  let changes = 0;
  for (const call of calls) {
    changesBefore.set(call, changes);
    if (call.kind === "edit" && call.outcome === "ok") changes++;
  }
  const clearest = [...groupBy(pool, (call) => changesBefore.get(call)).values()].flatMap((looks) => {
    const best = Math.max(...looks.map(causeRankOf));
    return looks.filter((look) => causeRankOf(look) === best);
  });
  return [...groupBy(clearest, causeLineOf).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

/** An attempt's errors may show only when it is run again through another filter, or when its log is read. */
function secondLooks({ attempts, calls, resolvedBy, doubt }: Detection): Call[] {
  const commands = attempts.filter(({ kind }) => kind === "shell");
  const shapes = new Set(commands.map((call) => commandLineOf(call).shape));
  const ranApart = commands.some(({ background }) => background);
  const readsLog = (call: Call): boolean => call.kind === "poll" || (!mayChange(call) && LOG.test(call.subject));
  const showsAttempt = (call: Call): boolean =>
    (call.kind === "shell" && shapes.has(commandLineOf(call).shape)) || (ranApart && readsLog(call));
  return calls.filter((call) => (doubt || call !== resolvedBy) && showsAttempt(call) && namesCause(call));
}
