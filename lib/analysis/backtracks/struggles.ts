import type { Call } from "../../session/model.ts";
import type { Backtrack } from "./backtrack.ts";

const MIN_EDITS = 4;
const WINDOW_MS = 5 * 60_000;

interface Burst {
  file: string;
  edits: Backtrack["attempts"];
}

/** The stretches in which one file was edited four or more times within five minutes. */
export function editBursts(calls: Call[]): Burst[] {
  const byFile = new Map<string, Call[]>();
  for (const call of calls) {
    if (call.outcome !== "ok") continue;
    for (const file of new Set(call.edits?.map((edit) => edit.file))) {
      const edits = byFile.get(file);
      if (edits) edits.push(call);
      else byFile.set(file, [call]);
    }
  }
  return [...byFile].flatMap(([file, edits]) => burstsAmong(file, edits));
}

function burstsAmong(file: string, edits: Call[]): Burst[] {
  const bursts: Burst[] = [];
  let takenUpTo = -1;
  for (const [last, edit] of edits.entries()) {
    const start = last - MIN_EDITS + 1;
    const first = edits[start];
    if (!first || edit.at - first.at > WINDOW_MS) continue;
    if (start <= takenUpTo) bursts.at(-1)?.edits.push(...edits.slice(takenUpTo + 1, last + 1));
    else bursts.push({ file, edits: [first, ...edits.slice(start + 1, last + 1)] });
    takenUpTo = last;
  }
  return bursts;
}
