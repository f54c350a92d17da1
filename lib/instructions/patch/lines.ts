// A file as text and as lines, without loss: any bytes decode and encode back, and lines keep their own ends.
import { isUtf8 } from "node:buffer";
import { markedEncoding } from "../../util/files.ts";

export const LINE_ENDS = ["\n", "\r\n", "\r"] as const;
export type LineEnd = (typeof LINE_ENDS)[number];

export const LINE_END = /\r\n?|\n/g;

export interface Decoded {
  /** Without the byte order mark. A byte that is no UTF-8 stands as a lone surrogate, U+DC80 to U+DCFF. */
  text: string;
  /** Writes a text as this one was written. */
  encode(text: string): Buffer;
}

const UTF8_BOM = Buffer.from([0xef, 0xbb, 0xbf]);
const STRAY_BYTE_BASE = 0xdc00;
const STRAY_BYTE = /([\udc80-\udcff])/u;

export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** What a line or a text ends in, if that is a line end. */
export function lineEndOf(text: string | undefined): LineEnd | undefined {
  return text?.endsWith("\r\n") ? "\r\n" : LINE_ENDS.find((end) => text?.endsWith(end));
}

/** The line without its end. */
export function withoutLineEnd(line: string): string {
  return line.slice(0, line.length - (lineEndOf(line)?.length ?? 0));
}

export function terminated(line: string, end: LineEnd): string {
  return lineEndOf(line) ? line : line + end;
}

export function isBlank(line: string | undefined): boolean {
  return !line?.trim();
}

export function withLf(text: string): string {
  return text.replace(LINE_END, "\n");
}

/** The end that a new line gets at this index: that of its neighbours. */
export function lineEndAt(lines: string[], index: number): LineEnd {
  return lineEndOf(lines[index - 1]) ?? lineEndOf(lines[index]) ?? lineEndOf(lines[index - 2]) ?? "\n";
}

/** The one kind of line end that a text has. Undefined when it has several, or none. */
export function onlyLineEnd(text: string): LineEnd | undefined {
  const [end, other] = new Set(text.match(LINE_END));
  return other ? undefined : lineEndOf(end);
}

/** The index of the line that an offset lies in. */
export function lineIndexAt(text: string, offset: number): number {
  return linesOf(text.slice(0, offset + 1)).length - (offset < text.length || !lineEndOf(text) ? 1 : 0);
}

export function decode(bytes: Buffer): Decoded {
  const encoding = markedEncoding(bytes);
  if (encoding && encoding !== "utf-8") return decodeUtf16(bytes, encoding === "utf-16be");
  const head = bytes.subarray(0, bytes.subarray(0, 3).equals(UTF8_BOM) ? 3 : 0);
  return { text: decodeUtf8(bytes.subarray(head.length)), encode: (text) => Buffer.concat([head, encodeUtf8(text)]) };
}

function decodeUtf16(bytes: Buffer, bigEndian: boolean): Decoded {
  const end = bytes.length - (bytes.length % 2);
  const ordered = (units: Buffer): Buffer => (bigEndian ? Buffer.from(units).swap16() : units);
  return {
    text: ordered(bytes.subarray(2, end)).toString("utf16le"),
    encode: (text) => Buffer.concat([bytes.subarray(0, 2), ordered(Buffer.from(text, "utf16le")), bytes.subarray(end)]),
  };
}

function decodeUtf8(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const characters: string[] = [];
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes.readUInt8(at);
    const sequence = bytes.subarray(at, at + (lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4));
    const valid = isUtf8(sequence);
    characters.push(valid ? sequence.toString() : String.fromCharCode(STRAY_BYTE_BASE + lead));
    at += valid ? sequence.length : 1;
  }
  return characters.join("");
}

function encodeUtf8(text: string): Buffer {
  const pieces = text.split(STRAY_BYTE);
  return Buffer.concat(
    pieces.map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0) - STRAY_BYTE_BASE) : Buffer.from(piece))),
  );
}
