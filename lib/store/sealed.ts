// Cache files that check themselves. One that is damaged, or was written for another version, reads as missing, and
// one that cannot be written is left out.
import { replaceFile } from "./atomic.ts";
import { statOf, textOf } from "./files.ts";

const FNV_PRIME = 0x01000193;

/** The caller vouches for the type: it is whatever it wrote under the same version. */
export function readSealed<Content>(file: string, version: string): Content | undefined {
  const text = textOf(file);
  const json = text?.slice(text.indexOf("\n") + 1);
  return json && text?.startsWith(sealOf(version, json)) ? (JSON.parse(json) as Content) : undefined;
}

export function writeSealed(file: string, version: string, json: string): void {
  ifWritable(() => replaceFile(file, sealOf(version, json) + json, { private: true }));
}

function sealOf(version: string, json: string): string {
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

/** FNV-1a, which is enough against accidents. Loading `node:crypto` takes longer than reading a cache does. */
export function checksumOf(text: string): string {
  let sum = text.length;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), FNV_PRIME);
  return (sum >>> 0).toString(16).padStart(8, "0");
}

/** Makes a change to the cache, which may be read-only or on a full disk. */
export function ifWritable(change: () => void): void {
  try {
    change();
  } catch {
    // The work is done again next time.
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
