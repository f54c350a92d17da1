// The progress line of a long scan.
import type { Progress } from "../history/scope.ts";
import { fileSize } from "../util/format.ts";

/** Work that ends sooner than this shows nothing. */
const QUIET_MS = 400;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

interface ProgressLine {
  show: Progress;
  clear(): void;
}

/** One line that redraws itself. It writes only to a terminal, never into a pipe or an agent's tool result. */
export function progressOn(stream: { isTTY?: boolean; write(text: string): unknown }, now = Date.now): ProgressLine {
  let nextAt = now() + QUIET_MS;
  let drawn = false;
  return {
    show(done, all) {
      if (!stream.isTTY || now() < nextAt) return;
      nextAt = now() + REDRAW_MS;
      drawn = true;
      stream.write(`${CLEAR_LINE}Reading transcripts: ${Math.floor((done / all) * 100)}% of ${fileSize(all)}`);
    },
    clear() {
      if (drawn) stream.write(CLEAR_LINE);
    },
  };
}
