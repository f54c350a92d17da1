// Cache files that check themselves. One that is damaged, or was written for another version, reads as missing, and
// one that cannot be written is left out.
import { replaceFile } from "./atomic.ts";
import { digestOf } from "./digest.ts";
import { statOf, textOf } from "./files.ts";

const SEAL_DIGITS = 24;

/** The caller vouches for the type: it is whatever it wrote under the same version. */
export function readSealed<Content>(file: string, version: string): Content | undefined {
  const text = textOf(file);
  const json = text?.slice(SEAL_DIGITS + 1);
  return json && text?.startsWith(digestOf(version + json, SEAL_DIGITS)) ? (JSON.parse(json) as Content) : undefined;
}

export function writeSealed(file: string, version: string, json: string): void {
  ifWritable(() => replaceFile(file, `${digestOf(version + json, SEAL_DIGITS)}\n${json}`, { private: true }));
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
