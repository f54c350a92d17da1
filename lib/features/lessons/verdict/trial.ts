// Tries proposed guards and watches on the project's history, all in one pass over it.

import { withFormerFolders } from "../../../clients/known-projects.ts";
import { checkoutsOf, projectOf } from "../../../clients/project.ts";
import type { Progress } from "../../../history/scope.ts";
import { coverageOf, readHistory } from "../../../history/walk.ts";
import type { Cited } from "../../../session/citation.ts";
import type { Coverage, Placed, Session } from "../../../session/model.ts";
import { shortId } from "../../../session/query.ts";
import type { Host } from "../../../util/host.ts";
import { once } from "../../../util/memoize.ts";
import { findClaims } from "../../claims/claims.ts";
import { firesIn, pastSessionReader, recordingOf } from "../../guards/recording.ts";
import { firesOnIncident, type Replay, replayerOf } from "../../guards/replay.ts";
import type { Guard } from "../../guards/schema.ts";
import { SUMMARISER } from "../../patterns/summariser.ts";
import { saidIn } from "../../said/messages.ts";
import { addSession, canShowKept, matchesOf, needsOnlyCommands, noSessions, observe } from "./observe.ts";
import { countTheme, themeRefusal } from "./theme-watch.ts";
import { type Baseline, type RecordWatch, type Watch, watchOf } from "./watch.ts";

const MAX_PLACES_NAMED = 3;

const HINTS: Record<RecordWatch["on"], string> = {
  failure: "`contains` is literal, case-sensitive text in the output of a call that failed.",
  claim: "It matches only a statement that a check passes which the runs before it do not support.",
  command: "`program` is one word, `args` are the first words after it that are no flags, and flags go in `flags`.",
  edit: "`paths` are globs from the project's root, and a file that some program generates is no edit. `adds` is literal, case-sensitive text.",
  output: "`contains` is literal, case-sensitive text in the output of a command or an MCP tool.",
  unverified: "It fires only where an edit to `paths` was followed by `before` with no pass of `check` in between.",
};

export interface Candidate {
  guard?: Guard;
  watch?: Watch;
  /** The watch must match the evidence. One that is carried on did when it landed. */
  isNewWatch?: boolean;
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
  watchRefusal?: string;
}

export function tryOnHistory(candidates: Candidate[], host: Host, onProgress?: Progress): Trial[] {
  const checkouts = checkoutsOf(withFormerFolders(projectOf(host.cwd), host));
  const trials = candidates.map(
    ({ guard, watch = guard && watchOf(guard), isNewWatch, cited }): Trial => ({
      watch,
      before: watch && noSessions(),
      refusal: guard && refusalOf(guard, cited, checkouts),
      watchRefusal: isNewWatch && watch && watch.on !== "theme" ? watchRefusalOf(watch, cited, checkouts) : undefined,
    }),
  );
  if (trials.every(({ watch }) => !watch) || trials.some(({ refusal }) => refusal)) return trials;
  const including = candidates.flatMap(({ cited }) => cited.map(({ session }) => session));
  const history = readHistory({}, host, SUMMARISER, { including, onProgress });
  const matchers = candidates.flatMap(({ guard, watch }) => [guard, watch]);
  const readPast = pastSessionReader(history, matchers.every(needsOnlyCommands) ? "commands" : "calls");
  const replayers = candidates.map(({ guard, cited }) => guard && replayerOf(guard, cited));
  let { unreadable } = history;
  for (const entry of history.sessions) {
    const past = readPast(entry);
    if (!past) {
      unreadable++;
      continue;
    }
    for (const replayer of replayers) replayer?.add(past);
    for (const { watch, before } of trials) {
      const seen = observe({ watch }, past);
      if (before && (seen.failures.length > 0 || canShowKept(watch, past))) addSession(before, seen, past);
    }
  }
  const coverage = coverageOf(
    history.sessions.map(({ summary }) => summary),
    unreadable,
  );
  const said = once(() => saidIn(history, {}, host));
  return trials.map((trial, index) => {
    const tried = { ...trial, replay: replayers[index]?.result(), coverage };
    if (trial.watch?.on !== "theme") return tried;
    const { isNewWatch, cited = [] } = candidates[index] ?? {};
    const { theme } = trial.watch;
    const watchRefusal = isNewWatch ? themeRefusal(theme, cited, said()) : undefined;
    return { ...tried, before: countTheme(theme, Infinity, said()).before, watchRefusal };
  });
}

/** A watch that misses its own evidence would find nothing since, whatever happened. */
function watchRefusalOf(watch: RecordWatch, evidence: Candidate["cited"], checkouts: string[]): string | undefined {
  const matched = evidence.map(({ session, cited }) => {
    const claims = watch.on === "claim" ? findClaims(session) : [];
    const places = matchesOf(watch, { ...recordingOf(session, checkouts), claims }).map(({ place }) => place);
    return { session, places, isCited: places.some((place) => isNear(place, cited, session)) };
  });
  if (evidence.length === 0 || matched.some(({ isCited }) => isCited)) return undefined;
  const places = matched.flatMap(({ session, places }) => places.map(({ cite }) => `${shortId(session)} ${cite}`));
  const named = [...new Set(places)].slice(0, MAX_PLACES_NAMED).join(", ");
  return named
    ? `The watch does not match the cited incident. It does match at ${named}: if that is the incident, cite it.`
    : `The watch does not match the cited incident, nor anything else in that session. ${HINTS[watch.on]}`;
}

/** In a cited turn or, since a person's words are about what went before them, in the last one with work. */
function isNear({ turn }: Placed, { prompts, steps }: Cited, { turns }: Session): boolean {
  const worked = turns.filter((one) => one.steps.some(({ calls }) => calls.length > 0));
  const earlier = prompts.flatMap((prompt) => worked.findLast((one) => one.turn < prompt.turn) ?? []);
  return [...prompts, ...steps, ...earlier].some((place) => place.turn === turn);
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
