// HTML is only ever made by the `html` tag, which cleans, redacts and escapes every string that is put into it.
import { clean } from "../../util/text.ts";

/** A class, so that nothing parsed from a transcript can pass for one. */
export class Markup {
  readonly source: string;
  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | undefined | Content[];

/** Attribute values must stand in double quotes. The template's own line breaks and indentation are dropped. */
export function html(literals: TemplateStringsArray, ...values: Content[]): Markup {
  const parts = literals.map((literal, index) => literal.replace(/\n\s*/g, " ") + sourceOf(values[index]));
  return new Markup(parts.join(""));
}

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (typeof content === "number") return String(Math.round(content * 1e4) / 1e4);
  return clean(content).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The parts that are present, with a dot between them. */
export function dotted(...parts: Content[]): Content {
  return parts.filter(Boolean).map((part, index) => [index > 0 && " · ", part]);
}
