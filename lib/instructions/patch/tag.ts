// The citation that ends a rule: `(afteraction:<session-id> #7.3)`. A formatter may break the line at its space, and
// put backslashes in it.

const BREAK = String.raw`[ \t]{0,2}(?:\r\n?|\n)[ \t>]{0,80}`;
const TAG = new RegExp(String.raw`\(afteraction\\?:([^\s()]{1,200})(?:${BREAK}|[ >]{1,80})\\?(#[^\s()]{1,200})\)`, "g");
const TAG_WITH_LEAD = new RegExp(String.raw`(?:(?<=\S)${BREAK}|(?: {1,2}#| {1,2}//| {2}--)? ?)${TAG.source}`, "g");

export function tagOf(session: string, at: string): string {
  return `(afteraction:${session} ${at})`;
}

/** As they were written, whatever a formatter has made of them. */
export function tagsIn(text: string): string[] {
  return [...text.matchAll(TAG)].map(([, session = "", at = ""]) => tagOf(session, at).replaceAll("\\", ""));
}

export function withoutTags(text: string): string {
  return text.replace(TAG_WITH_LEAD, "");
}

/** The end of a citation that wrapping has carried past an offset, or else that offset. */
export function pastWrappedTag(text: string, offset: number): number {
  const tag = [...text.matchAll(TAG_WITH_LEAD)].findLast(({ index }) => index <= offset);
  return Math.max(offset, tag ? tag.index + tag[0].length : 0);
}
