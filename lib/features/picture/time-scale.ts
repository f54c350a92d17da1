// Where a moment lies on a session's timeline.
import type { Interval } from "../../session/model.ts";
import { activeTime } from "../../session/time.ts";
import { firstIndexWhere } from "../../util/collections.ts";

/** As shares of the active time: the width of one folded wait, and of all together. */
const WIDEST_FOLD = 0.012;
const ALL_FOLDS = 0.12;

/** Active time is drawn to scale, and each long wait is folded to one small width. */
export interface Scale {
  /** From 0 to 100. */
  x(at: number): number;
  /** The moment at a position. Within a wait, its end. */
  timeAt(x: number): number;
  folds: Interval[];
}

/** `active` is sorted, without overlaps, and not empty. */
export function scaleOf(active: Interval[]): Scale {
  const activeMs = activeTime({ active });
  const foldMs = activeMs * Math.min(WIDEST_FOLD, ALL_FOLDS / active.length);
  const folds: Interval[] = [];
  let width = 0;
  const pieces = active.map(({ from, to }, index) => {
    const wait = { from: active[index - 1]?.to ?? from, to: from };
    const lead = Math.min(foldMs, wait.to - wait.from);
    if (wait.to - wait.from > foldMs) folds.push(wait);
    const piece = { from, to, waitMs: wait.to - wait.from, lead, start: width + lead };
    width = piece.start + to - from;
    return piece;
  });
  return {
    folds,
    x(at) {
      const piece = pieces[firstIndexWhere(pieces, ({ to }) => to >= at)];
      if (!piece) return 100;
      const offset = at >= piece.from ? at - piece.from : ((at - piece.from) / (piece.waitMs || 1)) * piece.lead;
      return ((piece.start + offset) / width) * 100;
    },
    timeAt(x) {
      const offset = (x / 100) * width;
      const piece = pieces[firstIndexWhere(pieces, ({ start, from, to }) => start + to - from >= offset)];
      return piece ? piece.from + Math.max(0, offset - piece.start) : (active.at(-1)?.to ?? 0);
    },
  };
}
