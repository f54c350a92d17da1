// What the sections of `afteraction gaps` share: their names, and how a list is cut to fit.

export const PARTS = [
  "incident",
  "trouble",
  "claims",
  "messages",
  "commands",
  "skills",
  "hooks",
  "frequency",
  "constitution",
] as const;
export type Part = (typeof PARTS)[number];

/** One item must stay far shorter than a page. */
export const MAX_IN_A_LINE = 100;

/** How much to show. */
export interface SectionLimits {
  /** Of each list. */
  items: number;
  /** Characters of a quoted message; other quotations get a share of it. */
  width: number;
}

/** Blocks and list items. */
export type Lines = (string | false | undefined)[];

/** The first items of a list, and a last one that says how to get the rest. */
export function firstItems<Item>(items: Item[], most: number, part: Part, text: (item: Item) => string): string[] {
  const shown = items.slice(0, most).map((item) => `- ${text(item)}`);
  return items.length > most ? [...shown, `- and ${items.length - most} more (\`--part ${part}\`)`] : shown;
}
