// One row for each backtrack.

import { code, table } from "../../../output/markdown.ts";
import { pathCode } from "../../../output/session-frame.ts";
import type { Session } from "../../../session/model.ts";
import { gistOf } from "../../../shell/segment.ts";
import { clock, day, duration } from "../../../util/format.ts";
import type { Episode } from "../explain/episode.ts";
import { citeOf, toolName } from "./phrases.ts";

const MAX_AIM = 50;

export function backtrackTable(session: Session, episodes: Episode[]): string {
  return table(
    ["No.", "Type", "Tool", "File or command", "Attempts", "Duration", "Time", "Citation"],
    episodes.map((episode) => {
      const { number, type, attempts, file, tries, activeMs, last } = episode;
      const [first] = attempts;
      // A call with malformed input names nothing.
      const named = tries.map((call) => call.command ?? call.subject).find(Boolean);
      const aim = file ? pathCode(session, file) : code(gistOf(named ?? ""), MAX_AIM);
      const times =
        first.at > 0
          ? [duration(activeMs), `${timeText(first.at, session.startedAt)}–${timeText(last.endedAt, first.at)}`]
          : ["not recorded", "not recorded"];
      return [number, type, toolName(first), aim, tries.length, ...times, citeOf(episode)];
    }),
  );
}

/** The time of day, with the date where that is not the one that the reader has in mind. */
function timeText(at: number, known: number): string {
  return day(at) === day(known) ? clock(at) : `${day(at)} ${clock(at)}`;
}

/** For more backtracks than `backtrackTable` has room for. */
export function narrowBacktrackTable(episodes: Episode[]): string {
  return table(
    ["No.", "Type", "Attempts", "Citation"],
    episodes.map(({ number, type, tries, attempts }) => [number, type, tries.length, attempts[0].cite]),
  );
}
