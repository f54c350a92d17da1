import { structuredPatch } from "diff";
import { changedFiles, type Draft } from "./draft.ts";
import { withLf } from "./lines.ts";

export interface FileDiff {
  file: string;
  /** Where the write lands, if `file` is a link. */
  target?: string;
  status: "created" | "changed" | "deleted";
  /** The hunks of a unified diff, line by line. */
  lines: string[];
}

const CONTEXT_LINES = 2;

export function diffsOf(draft: Draft): FileDiff[] {
  return changedFiles(draft).map(({ name, target, bytes, original, text }) => {
    // Whether a file ends in a line end never changes, and would make its last line look edited.
    const [before = "", after = ""] = [original.text, text ?? ""].map(
      (all) => all && withLf(all).replace(/\n?$/, "\n"),
    );
    const { hunks } = structuredPatch(name, name, before, after, "", "", { context: CONTEXT_LINES });
    const range = (start: number, length: number): string => `${length ? start : start - 1},${length}`;
    return {
      file: name,
      target,
      status: text === undefined ? "deleted" : bytes ? "changed" : "created",
      lines: hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
        ...lines,
      ]),
    };
  });
}

/** The lines that a diff adds (`+`) or removes (`-`), as one text. */
export function linesMarked(sign: "+" | "-", { lines }: FileDiff): string {
  return lines.flatMap((line) => (line.startsWith(sign) ? `${line.slice(1)}\n` : [])).join("");
}
