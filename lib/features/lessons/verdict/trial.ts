// Tries proposed guards and watches on the project's history, all in one pass over it.

import { withFormerFolders } from "../../../clients/known-projects.ts";
import { checkoutsOf, projectOf } from "../../../clients/project.ts";
import type { Progress } from "../../../history/scope.ts";
import { coverageOf, readHistory } from "../../../history/walk.ts";
import type { Cited } from "../../../session/citation.ts";
import type { Coverage, Session } from "../../../session/model.ts";
import { shortId } from "../../../session/query.ts";
import type { Host } from "../../../util/host.ts";
import { firesIn, pastSessionReader, recordingOf } from "../../guards/recording.ts";
import { firesOnIncident, type Replay, replayerOf } from "../../guards/replay.ts";
import type { Guard } from "../../guards/schema.ts";
import { SUMMARISER } from "../../patterns/summariser.ts";
import { addSession, needsOnlyCommands, noSessions, observe } from "./observe.ts";
import { type Baseline, type Watch, watchOf } from "./watch.ts";

const MAX_PLACES_NAMED = 3;

const HINTS: Record<Guard["on"], string> = {
  command: "`program` is one word, `args` are the first words after it that are no flags, and flags go in `flags`.",
  edit: "`paths` are globs from the project's root, and a file that some program generates is no edit.",
  output: "`contains` is literal, case-sensitive text in the output of a command or an MCP tool.",
  unverified: "It fires only where an edit to `paths` was followed by `before` with no pass of `check` in between.",
};

export interface Candidate {
  guard?: Guard;
  watch?: Watch;
  cited: { session: Session; cited: Cited }[];
}

export interface Trial {
  replay?: Replay;
  /** The candidate's own, else its guard's matcher. */
  watch?: Watch;
  before?: Baseline;
  /** What was read of the history, which takes in the cited sessions. The same for each trial that needed it. */
  coverage?: Coverage;
  /** Why the guard must not land. */
  refusal?: string;
}

export function tryOnHistory(candidates: Candidate[], host: Host, onProgress?: Progress): Trial[] {
  const checkouts = checkoutsOf(withFormerFolders(projectOf(host.cwd), host));
  const trials = candidates.map(
    ({ guard, watch = guard && watchOf(guard), cited }): Trial => ({
      watch,
      before: watch && noSessions(),
      refusal: guard && refusalOf(guard, cited, checkouts),
    }),
  );
  if (trials.every(({ watch }) => !watch) || trials.some(({ refusal }) => refusal)) return trials;
  const including = candidates.flatMap(({ cited }) => cited.map(({ session }) => session));
  const history = readHistory({}, host, SUMMARISER, { including, onProgress });
  const matchers = candidates.flatMap(({ guard, watch }) => [guard, watch]);
  const readPast = pastSessionReader(history, matchers.every(needsOnlyCommands) ? "commands" : "calls");
  const replayers = candidates.map(({ guard }) => guard && replayerOf(guard));
  let { unreadable } = history;
  for (const entry of history.sessions) {
    const past = readPast(entry);
    if (!past) {
      unreadable++;
      continue;
    }
    for (const replayer of replayers) replayer?.add(past);
    for (const { watch, before } of trials) if (before) addSession(before, observe({ watch }, past), past);
  }
  const coverage = coverageOf(
    history.sessions.map(({ summary }) => summary),
    unreadable,
  );
  return trials.map((trial, index) => ({ ...trial, replay: replayers[index]?.result(), coverage }));
}

function refusalOf(guard: Guard, evidence: Candidate["cited"], checkouts: string[]): string | undefined {
  if (evidence.length === 0) return "A guard needs evidence: cite a step that it would have fired on.";
  const recorded = evidence.map(({ session, cited }) => ({ recording: recordingOf(session, checkouts), cited }));
  if (recorded.some(({ recording, cited }) => firesOnIncident(guard, recording, cited))) return undefined;
  const places = recorded.flatMap(({ recording }) =>
    firesIn(guard, recording).map(({ place }) => `${shortId(recording.session)} ${place.cite}`),
  );
  const named = [...new Set(places)].slice(0, MAX_PLACES_NAMED).join(", ");
  return named
    ? `The guard does not fire on the cited incident. It does fire at ${named}: if that is the incident, cite it.`
    : `The guard does not fire on the cited incident, nor anywhere else in that session. ${HINTS[guard.on]}`;
}
