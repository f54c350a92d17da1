// Two sessions that ran at once, and whether they got in each other's way.
import { activeTime } from "../../../session/time.ts";
import type { Footprint, GitChange } from "./footprint.ts";
import type { Link } from "./relations.ts";

const MIN_OVERLAP_MS = 30_000;
/** What one session has staged is there for the other to commit, and a commit's hooks take a while. */
const MAX_CLASH_MS = 60_000;

/** `onSameFiles` is set when both worked on some file, in whichever checkout. */
export function overlapOf(own: Footprint, other: Footprint, onSameFiles: boolean): Link[] {
  const ms = activeTime(own, other.active);
  const link = { kind: "overlap", from: own.startedAt <= other.startedAt ? "this" : "other", ms } as const;
  const [here, there] = ms > 0 ? nearestGitChanges(own, other) : [];
  if (here && there) {
    const clash = { here: here.action, there: there.action, ms: Math.abs(here.at - there.at) };
    return [{ ...link, strength: "strong", here: here.cite, there: there.cite, clash }];
  }
  if (ms < MIN_OVERLAP_MS) return [];
  // Two sessions that both change one checkout also share its builds and its test runs.
  const inEachOthersWay = onSameFiles || (own.cwd === other.cwd && own.edited.size > 0 && other.edited.size > 0);
  const places = { here: firstStepBeside(own, other), there: firstStepBeside(other, own) };
  return [{ ...link, strength: inEachOthersWay ? "medium" : "weak", ...places }];
}

/** One of each session's, in the same folder and close in time. */
function nearestGitChanges(own: Footprint, other: Footprint): GitChange[] {
  const mine = new Set(own.gitChanges);
  const all = [...mine, ...other.gitChanges].sort((a, b) => a.folder.localeCompare(b.folder) || a.at - b.at);
  const pairs = all.flatMap((later, index) => {
    const earlier = all[index - 1];
    if (earlier?.folder !== later.folder || mine.has(earlier) === mine.has(later)) return [];
    return { ms: later.at - earlier.at, changes: mine.has(earlier) ? [earlier, later] : [later, earlier] };
  });
  return pairs.filter(({ ms }) => ms <= MAX_CLASH_MS).sort((a, b) => a.ms - b.ms)[0]?.changes ?? [];
}

/** Its first step while the other was active, or else the one that was under way when the other began. */
function firstStepBeside({ responses }: Footprint, other: Footprint): string | undefined {
  const steps = [...responses.values()];
  const beside = steps.find(({ at }) => activeTime(other, [{ from: at, to: at + 1 }]) > 0);
  return (beside ?? steps.findLast(({ at }) => at <= other.startedAt))?.cite;
}
