// The citation that ends a rule: `(afteraction:<session-id> #7.3)`.

const TAG = /\(afteraction:[^\s()]{1,200} #[^\s()]{1,200}\)/g;
const TAG_WITH_LEAD = new RegExp(`(?: {1,2}#| {2}(?://|--))? ?${TAG.source}`, "g");

export function tagOf(session: string, at: string): string {
  return `(afteraction:${session} ${at})`;
}

export function tagsIn(text: string): string[] {
  return text.match(TAG) ?? [];
}

export function withoutTags(text: string): string {
  return text.replace(TAG_WITH_LEAD, "");
}
