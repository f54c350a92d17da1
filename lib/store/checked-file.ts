// JSON files whose first line is a checksum of the rest and of a version. A match shows that the file is whole and
// was written under that version, so it needs no further validation.
import { replaceFile } from "./atomic.ts";
import { statOf, textOf } from "./files.ts";

const FNV_PRIME = 0x01000193;

/** Undefined unless the checksum matches. The caller vouches for the type: it is what it wrote under this version. */
export function readChecked<Content>(file: string, version: string): Content | undefined {
  const text = textOf(file);
  const json = text?.slice(text.indexOf("\n") + 1);
  return json && text?.startsWith(firstLine(version, json)) ? (JSON.parse(json) as Content) : undefined;
}

/** The JSON of such a file from any version, for the caller to validate. */
export function readUnchecked(file: string): unknown {
  const text = textOf(file) ?? "";
  try {
    return JSON.parse(text.slice(text.indexOf("\n") + 1));
  } catch {
    return undefined;
  }
}

/** Whether it could be written. */
export function writeChecked(file: string, version: string, json: string): boolean {
  return ifWritable(() => replaceFile(file, firstLine(version, json) + json, { private: true }));
}

function firstLine(version: string, json: string): string {
  return `${quickChecksumOf(`${version}\n${json}`)}\n`;
}

/** Takes four bytes at a time, since a short run checks a hundred files before V8 has optimised anything. */
function quickChecksumOf(text: string): number {
  const words = new Int32Array(Math.ceil(Buffer.byteLength(text) / 4));
  let sum = Buffer.from(words.buffer).write(text);
  for (let at = 0; at < words.length; at++) {
    sum = Math.imul(sum ^ (words[at] ?? 0), FNV_PRIME);
    // A product's high bits never reach its low ones, so two changes there could cancel out.
    sum ^= sum >>> 15;
  }
  return sum;
}

/**
 * FNV-1a, which is enough against accidents. Loading `node:crypto` takes longer than reading a cache does.
 * Files in the state folder are named by it, so its values must not change.
 */
export function checksumOf(text: string): string {
  let sum = text.length;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), FNV_PRIME);
  return (sum >>> 0).toString(16).padStart(8, "0");
}

/** Makes a change to a folder that may be read-only or on a full disk, and says whether it could. */
export function ifWritable(change: () => void): boolean {
  try {
    change();
    return true;
  } catch {
    return false;
  }
}

/**
 * A text that changes when a file does. Installers and copies set the time of modification as they please, and cannot
 * set the time of the last change.
 */
export function stampOf(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.size}:${stats.ctimeMs}` : "absent";
}
