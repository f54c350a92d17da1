// Bytes to text and back without loss, whatever the bytes are. Only for a file that is to be rewritten.
import { isUtf8 } from "node:buffer";
import { markedEncoding } from "../../util/files.ts";

export interface Decoded {
  /** Without the byte order mark. A byte that is no UTF-8 stands as a lone surrogate, U+DC80 to U+DCFF. */
  text: string;
  /** Writes a text as this one was written. */
  encode(text: string): Buffer;
}

const UTF8_MARK = Buffer.from([0xef, 0xbb, 0xbf]);
const STRAY_BYTE_BASE = 0xdc00;
const STRAY_BYTE = /([\udc80-\udcff])/u;

export function decode(bytes: Buffer): Decoded {
  const encoding = markedEncoding(bytes);
  if (encoding && encoding !== "utf-8") return decodeUtf16(bytes, encoding === "utf-16be");
  const head = bytes.subarray(0, bytes.subarray(0, 3).equals(UTF8_MARK) ? 3 : 0);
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
