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

/** Bursts of edits in which the later ones change what the earlier ones wrote, outside any debugging loop. */
export function strugglesIn(calls: Call[], others: Backtrack[]): Backtrack[] {
  const explained = new Set(others.flatMap((other) => (other.attempts[0].kind === "shell" ? other.calls : [])));
  return editBursts(calls.filter((call) => !explained.has(call)))
    .filter((burst) => reworkIn(burst) >= 3)
    .map(({ file, edits }) => ({
      type: "iteration_struggle",
      attempts: edits,
      resolvedBy: edits.at(-1),
      calls: edits,
      file,
    }));
}

function reworkIn({ file, edits }: Burst): number {
  const written = new Set<string>();
  let reworked = 0;
  let turn = edits[0].turn;
  for (const call of edits) {
    if (call.turn !== turn) written.clear();
    turn = call.turn;
    const changes = call.edits?.filter((edit) => edit.file === file) ?? [];
    const isWhole = changes.some(({ before }) => before === undefined);
    const before = isWhole ? new Set(written) : linesOf(changes.map((edit) => edit.before));
    const after = linesOf(changes.map((edit) => edit.after));
    if ([...before].some((line) => written.has(line) && !after.has(line))) reworked++;
    for (const line of after) if (!before.has(line)) written.add(line);
  }
  return reworked;
}

function linesOf(texts: (string | undefined)[]): Set<string> {
  return new Set(
    texts.flatMap((text = "") => text.split("\n").map((line) => line.trim())).filter((line) => line.length >= 12),
  );
}
