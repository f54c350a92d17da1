// Blocks that another tool rewrites, between comments such as `<!-- BEGIN rules -->` and `<!-- END rules -->`.
import { linesOf } from "./lines.ts";

const marker = (words: string): RegExp =>
  new RegExp(String.raw`^\s*<!--\s*(?:(?:${words})\b[^>]*|[^>]*[\s:_-](?:${words})\s*)-->\s*$`, "i");
const START = marker("begin|start");
const END = marker("end");
/** These pairs only tell a formatter or linter to keep out. */
const NOT_GENERATED = /prettier|lint/i;
const MAX_MARKER = 300;

const isMarker = (line: string, kind: RegExp): boolean =>
  line.length <= MAX_MARKER && kind.test(line) && !NOT_GENERATED.test(line);

export function opensGenerated(line: string): boolean {
  return isMarker(line, START);
}

/** The comment that opens the block in which a text first differs from what it was, if there is one. */
export function generatedBlockChanged(before: string, after: string): string | undefined {
  const [old, lines] = [linesOf(before), linesOf(after)];
  const at = lines.findIndex((line, index) => line.trim() !== old[index]?.trim());
  const above = lines.slice(0, Math.max(at, 0)).findLast((line) => isMarker(line, START) || isMarker(line, END));
  return above && opensGenerated(above) && lines.slice(at).some((line) => isMarker(line, END))
    ? above.trim()
    : undefined;
}
