// The transcripts that a search found. Of a long history most are never asked for, and an object for each of them
// would keep the garbage collector busy, so only their times are at hand.
import { sep } from "node:path";
import type { Client } from "../session/model.ts";
import { statOf } from "../util/files.ts";
import type { Listing, Transcript } from "./source.ts";

/** Gives the id in a file's name. */
type Naming = (name: string) => string;

export function namedWith(suffix: string): Naming {
  return (name) => name.slice(0, -suffix.length);
}

/** The regular files among these. */
export function folderListing(client: Client, folder: string, names: string[], idIn: Naming): Listing {
  const files: string[] = [];
  const sizes: number[] = [];
  const writeTimes: number[] = [];
  for (const name of names) {
    const stats = statOf(folder + sep + name);
    if (!stats?.isFile()) continue;
    files.push(name);
    sizes.push(stats.size);
    writeTimes.push(stats.mtimeMs);
  }
  const idAt = (position: number): string => idIn(files[position] ?? "");
  const at = (position: number): Transcript => ({
    client,
    file: folder + sep + files[position],
    id: idAt(position),
    bytes: sizes[position] ?? 0,
    modifiedAt: writeTimes[position] ?? 0,
  });
  return { writeTimes, at, withIds: (ids) => transcriptsWhere({ writeTimes, at }, (_, place) => ids.has(idAt(place))) };
}

export function transcriptsWhere(
  { writeTimes, at }: Pick<Listing, "writeTimes" | "at">,
  isChosen: (modifiedAt: number, position: number) => boolean,
): Transcript[] {
  const chosen: Transcript[] = [];
  writeTimes.forEach((modifiedAt, position) => {
    if (isChosen(modifiedAt, position)) chosen.push(at(position));
  });
  return chosen;
}

export function transcriptsInAll(listings: Listing[]): Transcript[] {
  return listings.flatMap((listing) => transcriptsWhere(listing, () => true));
}

/** Since when this many of them were written. */
export function timeOfNewest(listings: Listing[], howMany: number): number {
  const times = ([] as number[]).concat(...listings.map(({ writeTimes }) => writeTimes));
  return new Float64Array(times).sort().at(-howMany) ?? -Infinity;
}
