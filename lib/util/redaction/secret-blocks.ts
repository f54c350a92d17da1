// Secrets on the lines below their name: in a YAML block, or in the column of a table.
import { isCode } from "./assignment-rules.ts";
import { matchAt, NEXT_LINE, QUOTE, type Span } from "./regex.ts";
import { kindOfName, type Name } from "./secret-names.ts";
import { isMessage, isPasswordLike, isPlaceholder, isRandom, isSetting } from "./secret-values.ts";

const BLOCK_START = new RegExp(`${QUOTE}?(?:${NEXT_LINE}value)?: (?:!\\w{1,10} )?[|>][+-]?\\d?(${NEXT_LINE})`, "y");
const BLOCK_LINE = /(?:(?!\\n).){1,4000}/y;
const LINE_START = new RegExp(NEXT_LINE, "y");

/** A YAML block scalar: every line that is indented as far as its first. */
export function blockOf(text: string, name: Name): Span | undefined {
  const [opening, first = ""] = matchAt(BLOCK_START, text, name.end) ?? [];
  if (!opening) return undefined;
  const indentOf = (lineStart: string): number => lineStart.length - lineStart.replace(/ +$/, "").length;
  const start = name.end + opening.length;
  const line = matchAt(BLOCK_LINE, text, start)?.[0] ?? "";
  if (isPlaceholder(line) || isMessage(line) || (name.kind === "vague" && !isRandom(line))) return undefined;
  let end = start + line.length;
  for (let next = matchAt(LINE_START, text, end)?.[0]; next; next = matchAt(LINE_START, text, end)?.[0]) {
    if (indentOf(next) < Math.max(1, indentOf(first))) break;
    end += next.length + (matchAt(BLOCK_LINE, text, end + next.length)?.[0].length ?? 0);
  }
  return [start, end];
}

const HEADER_END = /"? {0,60}([|│,\t])[\w "|│,\t-]{0,200}\n|"? {0,60}\n/y;
const ROW = /.{1,1000}\n?/y;
const MAX_ROWS = 200;

/** The cells under a heading such as "Password", in a Markdown, SQL or CSV table. */
export function columnOf(text: string, name: Name): Span[] {
  const header = !/[^\w "|│,\t→-]/.test(name.before) && matchAt(HEADER_END, text, name.end);
  const separator = header && (header[1] ?? /([|│,\t])[ "]*$/.exec(name.before)?.[1]);
  if (!header || !separator) return [];
  const column = name.before.split(separator).length - 1;
  const width = `${name.before}${header[0]}`.split(separator).length;
  const spans: Span[] = [];
  let at = name.end + header[0].length;
  for (let rows = 0; rows < MAX_ROWS; rows++) {
    const row = matchAt(ROW, text, at)?.[0] ?? "";
    const cells = row.split(separator);
    if (cells.length !== width && !/^[-+─┼├┤]{3}/.test(row)) break;
    const cell = (cells[column] ?? "").trim().replace(/^["`]|["`]$/g, "");
    const start = at + row.indexOf(cell, cells.slice(0, column).join(separator).length);
    const fits = name.kind === "password" ? isPasswordLike(cell) : isRandom(cell);
    if (fits && !isPlaceholder(cell) && !isSetting(cell) && !isCode(cell)) spans.push([start, start + cell.length]);
    else if (kindOfName(cell)) break;
    at += row.length;
  }
  return spans;
}
