import { dirname, resolve } from "node:path";
import { realPath, statOf } from "../util/files.ts";
import { expandHome } from "../util/host.ts";
import { memoizeLatest } from "../util/memoize.ts";
import { blocksIn, FILES_KEPT, nodesIn } from "./markdown.ts";

const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|tar|mp[34]|mov|wasm|woff2?|exe|bin|db|sqlite)$/i;
const IMPORT = /(?:^|\s)@((?:\\ |[^\s\\])+)/g;

const proseWithAt = memoizeLatest(FILES_KEPT, (text: string): string[] => {
  const prose = new Set<string>();
  for (const block of blocksIn(text, "whole")) {
    for (const node of nodesIn(block)) if (node.type === "text" && node.value.includes("@")) prose.add(node.value);
  }
  return [...prose];
});

/** The paths that a file's `@` words name, whether or not they exist. Those in code or in a comment are no imports. */
export function importsOf(file: string, text: string, home: string): string[] {
  if (!/(?:^|[\s*_[>])@\S/.test(text)) return [];
  const folder = dirname(realPath(file));
  return proseWithAt(text)
    .flatMap((words) =>
      [...words.matchAll(IMPORT)].map(([, path = ""]) => {
        const plain = path.replace(/#.*/, "").replaceAll("\\ ", " ");
        const whole = resolve(folder, expandHome(plain, home));
        // It may end a sentence.
        return statOf(whole) ? whole : whole.replace(/[.,;:!?)]{1,3}$/, "");
      }),
    )
    .filter((path) => !NOT_TEXT.test(path));
}
