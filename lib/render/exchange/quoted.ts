import { passage } from "../../text/clean.ts";
import { count } from "../../text/format.ts";
import { code, fence } from "../markdown.ts";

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

/** Where it can, a piece ends before a line that is not indented, since a fence trims its text. */
function endOfPiece(text: string, start: number): number {
  const limit = start + MAX_PIECE;
  if (text.length <= limit) return text.length;
  const from = limit - MAX_PIECE / 2;
  const latter = text.slice(from, limit);
  const lineEnd = [...latter.matchAll(/\n\S/g)].at(-1)?.index ?? latter.lastIndexOf("\n");
  if (lineEnd >= 0) return from + lineEnd + 1;
  return /[\udc00-\udfff]/.test(text.charAt(limit)) ? limit - 1 : limit;
}
