import { UserError } from "../../util/user-error.ts";
import type { Section } from "../markdown.ts";

const MAX_TITLES_SHOWN = 12;

/** The section that a change names, as `Commands`, `## Commands` or `Backend > Commands`. Undefined if there is none. */
export function findSection(sections: Section[], name: string): Section | undefined {
  const path = name.split(" > ");
  const matches = [
    () => sections.filter(({ title }) => plain(title) === plain(name)),
    () => sections.filter(({ title }) => lettersOf(name) && lettersOf(title) === lettersOf(name)),
    () => (path.length > 1 ? sections.filter((section) => isAt(path, pathOf(sections, section))) : []),
  ]
    .map((search) => search())
    .find((found) => found.length > 0);
  if (!matches || matches.length === 1) return matches?.[0];
  const choices = matches
    .slice(0, MAX_TITLES_SHOWN)
    .map((section) => `"${pathOf(sections, section).slice(-2).join(" > ")}" (line ${section.line})`);
  throw new UserError(
    `${matches.length} sections are called "${name}": ${choices.join(", ")}. ` +
      "Name one with its parent, or use `replace` on a line of the one you mean.",
  );
}

export function noSuchSection(sections: Section[], name: string): UserError {
  const titles = sections.slice(0, MAX_TITLES_SHOWN).map(({ title }) => `"${title}"`);
  const more = sections.length > titles.length ? ", and more that `afteraction instructions` lists" : "";
  return new UserError(`there is no section "${name}". It has ${titles.join(", ") || "none"}${more}.`);
}

export function titleIn(name: string): string {
  return name.replace(/^#{1,6}\s+/, "").trim();
}

function pathOf(sections: Section[], { start }: Section): string[] {
  return sections.filter((outer) => outer.start <= start && start < outer.end).map(({ title }) => title);
}

function isAt(wanted: string[], path: string[]): boolean {
  return wanted.every((title, index) => plain(title) === plain(path[path.length - wanted.length + index] ?? ""));
}

function plain(title: string): string {
  return titleIn(title).normalize().toLowerCase().replace(/[`*]/g, "").replace(/\s+/g, " ");
}

/** Without the emoji, number and colon that decorate a heading. */
function lettersOf(title: string): string {
  return plain(title)
    .replace(/^\d{1,3}\. /, "")
    .replace(/[^\p{L}\p{N}+#]/gu, "");
}
