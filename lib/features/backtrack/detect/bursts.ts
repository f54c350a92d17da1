import type { Call } from "../../../session/model.ts";
import type { Backtrack } from "./backtrack.ts";

const MIN_EDITS = 4;
const WINDOW_MS = 5 * 60_000;

/** The stretches in which one file was edited four or more times within five minutes, each as if it were a struggle. */
export function editBursts(calls: Call[]): Backtrack[] {
  const byFile = new Map<string, Call[]>();
  for (const call of calls) {
    if (call.outcome !== "ok" || !call.edits) continue;
    for (const file of new Set(call.edits.map((edit) => edit.file))) {
      const edits = byFile.get(file);
      if (edits) edits.push(call);
      else byFile.set(file, [call]);
    }
  }
  return [...byFile].flatMap(([file, edits]) =>
    burstsAmong(edits).map(
      (burst): Backtrack => ({
        type: "iteration_struggle",
        attempts: burst,
        resolvedBy: burst.at(-1),
        calls: burst,
        file,
      }),
    ),
  );
}

function burstsAmong(edits: Call[]): Backtrack["attempts"][] {
  const bursts: Backtrack["attempts"][] = [];
  let takenUpTo = -1;
  for (const [last, edit] of edits.entries()) {
    const start = last - MIN_EDITS + 1;
    const first = edits[start];
    if (!first || edit.at - first.at > WINDOW_MS) continue;
    if (start <= takenUpTo) bursts.at(-1)?.push(...edits.slice(takenUpTo + 1, last + 1));
    else bursts.push([first, ...edits.slice(start + 1, last + 1)]);
    takenUpTo = last;
  }
  return bursts;
}
