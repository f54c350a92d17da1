// What the agent needs in order to judge a candidate without opening it: what was done, and what the person had said.
import { addedLine } from "../../match/edits.ts";
import { checkedEditsIn } from "../../match/match.ts";
import { coversPath, editsIn } from "../../match/paths.ts";
import type { UnverifiedMatcher } from "../../match/schema.ts";
import type { Call, HumanMessage, Outcome, Placed } from "../../session/model.ts";
import { callsOf, relativePath } from "../../session/query.ts";
import type { CheckKind } from "../../shell/program-row.ts";
import { gistOf } from "../../shell/segment.ts";
import type { Fire, Recording } from "../guards/recording.ts";
import { checkRunsIn, matchedPart } from "../guards/replay.ts";
import type { RecordWatch } from "../lessons/verdict/watch.ts";
import { checksShownByHook } from "../unchecked/facts.ts";

/** These are addressed to the client or the shell, and not to the agent. */
const NOT_TO_THE_AGENT: HumanMessage["kind"][] = ["builtin", "shell", "blocked"];

interface CheckRun {
  cite: string;
  outcome: Outcome;
  /** It came after the edit. Before the candidate, it was then run and not seen to pass. */
  afterEdit: boolean;
}

/** Its texts are raw. */
export interface Evidence {
  /** The part of a command that matched, or the file. Absent for a stop or a claim. */
  subject?: string;
  /** The line with the watched text. */
  added?: string;
  outcome?: Outcome;
  /** Of a missing check: the last edit that needed it, and its nearest run on either side. */
  unchecked?: { file?: string; cite?: string; ranBefore?: CheckRun; ranAfter?: CheckRun };
  /** The checks that its own output shows a git hook running. No watch sees those. */
  hookRan?: CheckKind[];
  /** The person's last words before it. Absent once the transcript is gone. */
  said?: { cite: string; text: string };
}

export function actOf(watch: RecordWatch, { call }: Fire, { session, checkouts }: Recording): Evidence {
  if (!call) return {};
  const { outcome } = call;
  if (watch.on === "edit") {
    const edits = editsIn(call, checkouts).filter((edit) => coversPath(watch, edit));
    const lines = edits.map((edit) => addedLine(watch, edit, call));
    const at = Math.max(0, lines.findIndex(Boolean));
    return { subject: edits[at]?.path ?? call.watched, added: lines[at]?.trim(), outcome };
  }
  const part = watch.on === "command" || watch.on === "unverified" ? matchedPart(watch, call) : undefined;
  return { subject: gistOf(part?.text ?? relativePath(session, call.subject)), outcome };
}

export function uncheckedAt(place: Placed, watch: UnverifiedMatcher, recording: Recording): Evidence["unchecked"] {
  const editsOf = (call: Call): string[] => checkedEditsIn(watch, call, recording.checkouts).map(({ path }) => path);
  const edit = recording.moments.findLast(({ call }) => call && call.at <= place.at && editsOf(call).length > 0)?.call;
  const runs = checkRunsIn(watch, recording);
  const [ranBefore, ranAfter] = [runs.findLast(({ at }) => at < place.at), runs.find(({ at }) => at >= place.at)].map(
    (run) => run && { cite: run.cite, outcome: run.outcome, afterEdit: run.at >= (edit?.at ?? 0) },
  );
  return { file: edit && editsOf(edit).at(-1), cite: edit?.cite, ranBefore, ranAfter };
}

/** Takes the whole recording, since a commit's output is not among the kept calls. */
export function hookRanIn({ order }: Placed, { session }: Recording): Evidence["hookRan"] {
  const call = callsOf(session).find((one) => one.order === order);
  return call && [...new Set(checksShownByHook(call))];
}

export function saidBefore({ at }: Placed, { session }: Recording): Evidence["said"] {
  const message = session.human.findLast((one) => one.at <= at && one.text && !NOT_TO_THE_AGENT.includes(one.kind));
  return message && { cite: message.cite, text: message.text };
}
