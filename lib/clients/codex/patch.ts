// The `*** Begin Patch` format, and the unified diffs that items show, as edits.
import type { Edit } from "../../session/model.ts";

const FILE_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/;

/** One edit for each hunk, with its lines of context. An added or a deleted file is written whole. */
export function editsOfPatch(patch: string, locate: (path: string) => string): Edit[] {
  const sections: { action: string; file: string; lines: string[] }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, action, path] = FILE_HEADER.exec(line) ?? [];
    const section = sections.at(-1);
    if (line.startsWith("*** End Patch")) break;
    if (action === "Move to" && path && section) section.file = locate(path.trim());
    else if (action && path) sections.push({ action, file: locate(path.trim()), lines: [] });
    else if (!line.startsWith("*** ")) section?.lines.push(line);
  }
  return sections.flatMap(({ action, file, lines }) =>
    action === "Update File" ? editsOfHunks(file, lines) : [{ file, after: side(lines, "-") }],
  );
}

export function editsOfHunks(file: string, lines: string[]): Edit[] {
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith("@@")) hunks.push([]);
    else if (!line.startsWith("\\")) hunks.at(-1)?.push(line);
  }
  const changes = hunks.filter((hunk) => hunk.some((line) => /^[+-]/.test(line)));
  // A file that is only moved has no hunk, and has changed all the same.
  return (changes.length ? changes : [[]]).map((hunk) => ({ file, before: side(hunk, "+"), after: side(hunk, "-") }));
}

function side(lines: string[], without: "+" | "-"): string {
  return lines.flatMap((line) => (line.startsWith(without) ? [] : line.slice(1))).join("\n");
}
