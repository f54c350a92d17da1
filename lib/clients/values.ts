// Takes plain values out of records. The hooks load this on every tool call, so it imports no package.
import { posix, win32 } from "node:path";
import { flatMap } from "../util/collections.ts";

export type JsonObject = Record<string, unknown>;

/** The year 3000. A later time is damage, and could be more than a `Date` can show. */
export const LATEST_TIME = 32_503_680_000_000;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The first of the named fields that holds text. */
export function firstText(input: JsonObject, names: string[]): string | undefined {
  for (const name of names) {
    const value = input[name];
    if (typeof value === "string") return value;
  }
  return undefined;
}

/** The texts of a message or of a tool result, which is a string or a list of blocks. */
export function textsOfContent(content: unknown): string[] {
  if (!Array.isArray(content)) return typeof content === "string" ? [content] : [];
  return flatMap(content.filter(isObject), (block) => {
    if (typeof block.text === "string") return [block.text];
    return typeof block.type === "string" && block.type.endsWith("image") ? ["[image]"] : [];
  });
}

export function textOfContent(content: unknown): string {
  return typeof content === "string" ? content : textsOfContent(content).join("\n");
}

/** What stands between `<name>` and `</name>`. */
export function tagged(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${name}>`, start);
  return end < 0 ? undefined : text.slice(start + name.length + 2, end);
}

/** The names in a listing whose lines read `- name: description`. */
export function namesListedIn(listing: string): string[] {
  return [...listing.matchAll(/^- (\S{1,200}?)(?:: |$)/gm)].flatMap((match) => match[1] ?? []);
}

/** A recorded time in milliseconds, or NaN. */
export function timeOf(timestamp: unknown): number {
  const at = typeof timestamp === "string" ? Date.parse(timestamp) : Number.NaN;
  return at > 0 && at < LATEST_TIME ? at : Number.NaN;
}

/** A lookup from each name in a table to the key of its row. */
export function byName<Key extends string>(table: Partial<Record<Key, string[]>>): Map<string, Key> {
  const rows = Object.entries(table) as [Key, string[]][];
  return new Map(rows.flatMap(([key, names]) => names.map((name) => [name, key] as const)));
}

/** A path as the recording machine would resolve it, whatever system this one runs. */
export function locate(folder: string | undefined, path: string): string {
  if (!folder || win32.isAbsolute(path)) return path;
  return (/^(?:[A-Za-z]:|\\\\)/.test(folder) ? win32 : posix).join(folder, path);
}
