// biome-ignore-all lint/suspicious/noControlCharactersInRegex: removing them is this file's job
import { redact } from "./redaction/redact.ts";

const ESCAPES =
  /(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b[\]P^_][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\x1b[ -/]?[0-~]/g;
// Direction overrides and Unicode tag characters are invisible, and can make text read as something else.
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g;
const ANY_CONTROL = new RegExp(`\\r|${CONTROLS.source}`);

/** A secret that straddles a cut is still recognised if this much is read past the cut. */
const LOOK_AHEAD = 4000;

/** Text without terminal escapes and control characters, with `\n` line ends. */
export function stripEscapes(text: string): string {
  if (!ANY_CONTROL.test(text)) return text;
  return text.replace(ESCAPES, "").replace(/\r\n?/g, "\n").replace(CONTROLS, "");
}

/** Transcript text as it may be shown: without escapes and without secrets. */
export function clean(text: string): string {
  return redact(stripEscapes(text));
}

/** At most `max` characters, ending in `…` when cut. For text that is already clean. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${text.slice(0, Math.max(0, max - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** The start of a text, cleaned, on one line. */
export function excerpt(text: string, max: number): string {
  const read = text.trimStart().slice(0, max + LOOK_AHEAD);
  const line = clean(read).replace(/\s+/g, " ").trim();
  if (read.length < max + LOOK_AHEAD || line.length > max) return clip(line, max);
  // Masks and spaces have shrunk the text so far that its cut end would show, and that may be half of a secret.
  return clip(`${line.replace(/ \S*$/, "")} …`, max);
}

/** The end of a short text such as a path, cleaned. Cutting first could leave half of a secret unrecognised. */
export function ending(text: string, max: number): string {
  const whole = clean(text.slice(-max - LOOK_AHEAD));
  return whole.length <= max ? whole : `…${whole.slice(1 - max).replace(/^[\udc00-\udfff]/, "")}`;
}

/** A text cleaned with its lines kept. A long one loses its middle, and says how much. */
export function passage(text: string, max: number): string {
  const whole = clean(text)
    .trimEnd()
    .replace(/^\s*\n/, "");
  if (whole.length <= max) return whole;
  const head = clip(whole, Math.floor(max * 0.6));
  const tail = whole.slice(whole.length - Math.floor(max * 0.4)).replace(/^[\udc00-\udfff]/, "");
  return `${head}\n[${whole.length - head.length + 1 - tail.length} characters left out]\n…${tail}`;
}

/** For a piece that is kept: a slice keeps the whole string that it was cut from alive, and a copy does not. */
export function copyOf(text: string): string {
  return Buffer.from(text).toString();
}

/** The source of a regular expression that matches a phrase literally, with any white space between its words. */
export function phrasePattern(phrase: string): string {
  const words = phrase.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return words.join(String.raw`\s+`);
}

/** The text as one word of a POSIX shell. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
