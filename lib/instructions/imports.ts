import { dirname, resolve } from "node:path";
import { nodesIn, parseMarkdown } from "./markdown.ts";

const IMPORT = /(?:^|\s)@((?:\\ |[^\s\\])+)/g;

/** The paths that a file's `@` words name, whether or not they exist. Those in code or in a comment are no imports. */
export function importsOf(file: string, text: string, home: string): string[] {
  if (!/(?:^|[\s*_[>])@\S/.test(text)) return [];
  const prose = [...nodesIn(parseMarkdown(text))].flatMap((node) => (node.type === "text" ? node.value : []));
  return prose.flatMap((words) =>
    [...words.matchAll(IMPORT)].map(([, path = ""]) => {
      const plain = path.replace(/#.*/, "").replaceAll("\\ ", " ");
      return plain.startsWith("~/") ? resolve(home, plain.slice(2)) : resolve(dirname(file), plain);
    }),
  );
}
