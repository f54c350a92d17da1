// What each page of `said` showed. A page ends with a token, and `tally` takes as sorted only the messages of the pages
// whose tokens it is given: a page that was never read, or was cut short, sorts nothing.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { ifWritable, jsonOf, namesIn, statOf } from "../../util/files.ts";
import { hashOf } from "../../util/hash.ts";
import type { Host } from "../../util/host.ts";
import { cacheFolder, userCacheFolder } from "../../util/private-files.ts";
import { replaceFile } from "../../util/replace-file.ts";

const FOLDER = "said";
const TOKEN = /^p[0-9a-f]{6}$/;
const LIFE_MS = 2 * 24 * 3600_000;

export interface Shown {
  /** Of the messages, folded ones included. */
  keys: string[];
  /** The themes that it told the agent to look for because a lesson watches them. */
  watched: string[];
}

/** Gives the page's token, or undefined where no cache can be written. */
export function noteShown(shown: Shown, host: Host): string | undefined {
  const folder = join(cacheFolder(host), FOLDER);
  const json = JSON.stringify(shown);
  const token = `p${hashOf(json, 6)}`;
  const isNoted = ifWritable(() => {
    for (const file of namesIn(folder).map((name) => join(folder, name))) {
      if (Date.now() - (statOf(file)?.mtimeMs ?? Infinity) > LIFE_MS) rmSync(file, { force: true });
    }
    replaceFile(join(folder, token), json, { private: true });
  });
  return isNoted ? token : undefined;
}

export function readShown(token: string, host: Host): Shown | undefined {
  const schema = z.object({ keys: z.array(z.string()), watched: z.array(z.string()) });
  const files = TOKEN.test(token) ? foldersOf(host).map((folder) => join(folder, token)) : [];
  return files.flatMap((file) => schema.safeParse(jsonOf(file)).data ?? [])[0];
}

export function forgetShown(host: Host): void {
  for (const folder of foldersOf(host)) ifWritable(() => rmSync(folder, { recursive: true, force: true }));
}

function foldersOf(host: Host): string[] {
  return [cacheFolder(host), userCacheFolder(host)].map((cache) => join(cache, FOLDER));
}
