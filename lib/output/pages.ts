// Fitting a long text to the budget: first by showing less of each thing, then by dividing it into pages.
import { count } from "../util/format.ts";
import { UserError } from "../util/user-error.ts";
import { blocks, MARKDOWN_BUDGET } from "./markdown.ts";

/** For the line that names the next page, and the line end that the command adds. */
const ROOM_FOR_PAGING = 300;
const LIST_ITEM = /^ *- /;

interface Pages<Detail> {
  /** Opens every page. */
  head: string;
  /** From the fullest to the leanest. Only the last is ever divided. */
  details: [Detail, ...Detail[]];
  /** Blocks and list items, each far shorter than a page. It is read only as far as needed. */
  body(detail: Detail): Iterable<string>;
  /** Ends every page. `more` says how to get the next one. */
  foot(detail: Detail, more?: string): string;
}

/** One page, counting from 1, of the fullest rendering that fits. */
export function pageOf<Detail>({ head, details, body, foot }: Pages<Detail>, page = 1): string {
  const roomAt = (detail: Detail): number => MARKDOWN_BUDGET - head.length - foot(detail).length - ROOM_FOR_PAGING;
  const fitting = details.slice(0, -1).find((detail) => fits(body(detail), roomAt(detail)));
  const detail = fitting ?? details.at(-1) ?? details[0];
  const pages = divide(body(detail), roomAt(detail));
  const text = pages[page - 1];
  if (text === undefined)
    throw new UserError(`There is no page ${page}: this output has ${count(pages.length, "page")}.`);
  const next = page < pages.length ? `: the same command with \`--page ${page + 1}\` shows the next` : "";
  return blocks(
    head,
    text,
    foot(detail, pages.length > 1 ? `This is page ${page} of ${pages.length}${next}.` : undefined),
  );
}

function fits(parts: Iterable<string>, room: number): boolean {
  let length = 0;
  let previous = "";
  for (const part of parts) {
    length += separatorOf(previous, part).length + part.length;
    if (length > room) return false;
    previous = part;
  }
  return true;
}

function divide(parts: Iterable<string>, room: number): string[] {
  const pages: string[] = [];
  let text = "";
  let previous = "";
  for (const part of parts) {
    const separator = separatorOf(previous, part);
    if (text && text.length + separator.length + part.length > room) {
      pages.push(text);
      text = part;
    } else text += separator + part;
    previous = part;
  }
  return [...pages, text];
}

function separatorOf(previous: string, part: string): string {
  if (!previous) return "";
  return LIST_ITEM.test(previous) && LIST_ITEM.test(part) ? "\n" : "\n\n";
}
