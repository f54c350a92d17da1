// The names and places of Codex's files: `<home>/sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`, or under
// `archived_sessions`. Old ones are compressed to `.jsonl.zst`.
import { dirname, join, sep } from "node:path";
import { namesIn } from "../../util/files.ts";

export const ROLLOUT_FOLDERS = ["sessions", "archived_sessions"];
const ROLLOUT_NAME = /^rollout-[\dT-]{19}-([^\W_]+(?:-[^\W_]+)*)(?:_([\w-]+))?\.jsonl(?:\.zst)?$/;
const DAY_FOLDER = /[\\/](\d{4})[\\/](\d\d)[\\/](\d\d)$/;
const MAX_DEPTH = 3;
/** A day's length, and the most that a time zone can add to it. */
const DAY_MARGIN_MS = (24 + 14) * 3_600_000;

/** The names of the rollouts in each folder that has any, sorted. */
export type NamesByFolder = Map<string, string[]>;

export function idInName(name: string): string | undefined {
  return ROLLOUT_NAME.exec(name)?.[1];
}

/** Empty for a thread's first file. */
export function rolloutInName(name: string): string {
  return ROLLOUT_NAME.exec(name)?.[2] ?? "";
}

/** Undefined for a file that lies in no Codex home. */
export function homeOfRollout(file: string): string | undefined {
  const parts = file.split(sep);
  const index = parts.findLastIndex((part) => ROLLOUT_FOLDERS.includes(part));
  return index < 0 || index < parts.length - 5 ? undefined : parts.slice(0, index).join(sep);
}

/** The rollouts of the Codex home that a file lies in, but for those of other days, or else those beside it. */
export function rolloutsNear(file: string, first: number, last: number, id?: string): string[] {
  const home = homeOfRollout(file);
  const isOtherDay = (day: number): boolean => day < first - DAY_MARGIN_MS || day > last + DAY_MARGIN_MS;
  const listed =
    home === undefined
      ? namesUnder([dirname(file)], { depth: 0 })
      : namesUnder(
          ROLLOUT_FOLDERS.map((folder) => join(home, folder)),
          { skips: (folder) => isOtherDay(dayOf(folder)) },
        );
  return [...listed].flatMap(([folder, names]) =>
    names.flatMap((name) => (!id || (name.includes(id) && idInName(name) === id) ? folder + sep + name : [])),
  );
}

/** `skips` is asked about whatever may be a subfolder. */
export function namesUnder(
  folders: string[],
  { depth = MAX_DEPTH, skips }: { depth?: number; skips?: (folder: string) => boolean } = {},
): NamesByFolder {
  const found: NamesByFolder = new Map();
  const search = (folder: string, levels: number): void => {
    const names: string[] = [];
    for (const name of namesIn(folder)) {
      if (ROLLOUT_NAME.test(name)) names.push(name);
      else if (levels > 0 && !skips?.(folder + sep + name)) search(folder + sep + name, levels - 1);
    }
    if (names.length) found.set(folder, names.sort().filter(isNotSecondForm));
  };
  for (const folder of folders) search(folder, depth);
  return found;
}

/** A thread's id is a UUID of version 7, which begins with the time. */
export function startOf(id: string): number {
  return Number.parseInt(id.slice(0, 13).replace("-", ""), 16);
}

/** The day that a folder's threads began on, as its start in UTC. Codex goes by local time. NaN for any other folder. */
function dayOf(folder: string): number {
  return Date.parse(DAY_FOLDER.exec(folder)?.slice(1).join("-") ?? "");
}

/** While a rollout is being compressed both forms exist. The plain one, which is sorted just before, is taken. */
function isNotSecondForm(name: string, position: number, sorted: string[]): boolean {
  return !name.endsWith(".zst") || name !== `${sorted[position - 1]}.zst`;
}
