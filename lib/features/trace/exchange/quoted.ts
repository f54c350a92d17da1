import { code, fence } from "../../../output/markdown.ts";
import { count } from "../../../util/format.ts";
import { passage } from "../../../util/text.ts";

const MAX_INLINE = 200;
/** Even a piece made of backticks, whose fences are as long as itself, fits a page. */
const MAX_PIECE = 6000;

/** A lead and a text of at most `max` characters: on one line if it is short, else in as many fences as it needs. */
export function* quoted(lead: string, text: string, max: number, language = "text"): Generator<string> {
  const shown = passage(text, max || Infinity);
  if (shown.length <= MAX_INLINE && !/\n|\s\s/.test(shown)) yield `${lead} ${code(shown, MAX_INLINE)}`;
  else if (max === 0) yield `${lead} ${count(shown.split("\n").length, "line")}, not shown`;
  else {
    for (let start = 0; start < shown.length; ) {
      const end = endOfPiece(shown, start);
      yield `${start === 0 ? lead : "Continued:"}\n${fence(shown.slice(start, end), Infinity, language)}`;
      start = end;
    }
  }
}

/** At the end of a line, unless the line is very long. */
function endOfPiece(text: string, start: number): number {
  const limit = start + MAX_PIECE;
  if (text.length <= limit) return text.length;
  const lineEnd = text.slice(start, limit).lastIndexOf("\n");
  if (lineEnd > MAX_PIECE / 2) return start + lineEnd + 1;
  return /[\udc00-\udfff]/.test(text.charAt(limit)) ? limit - 1 : limit;
}
