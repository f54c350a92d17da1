// JSON files whose first line is a checksum of the rest and of a version. A match shows that the file is whole and
// was written under that version, so it needs no further validation.

import { bytesOf, statOf, textOf } from "./files.ts";
import { replaceFile } from "./replace-file.ts";

const FNV_PRIME = 0x01000193;
/** With its line end. A multiple of four, so that the rest can be read as 32-bit words where it lies. */
const FIRST_LINE_BYTES = 12;

/** Undefined unless the checksum matches. The caller vouches for the type: it is what it wrote under this version. */
export function readChecked<Content>(file: string, version: string): Content | undefined {
  try {
    const bytes = bytesOf(file);
    if (!bytes || bytes.toString("latin1", 0, FIRST_LINE_BYTES) !== firstLineFor(version, bytes)) return undefined;
    return JSON.parse(bytes.toString("utf8", FIRST_LINE_BYTES)) as Content;
  } catch {
    return undefined;
  }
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
  const bytes = Buffer.from(" ".repeat(FIRST_LINE_BYTES) + json);
  bytes.write(firstLineFor(version, bytes));
  return ifWritable(() => replaceFile(file, bytes, { private: true }));
}

/** Takes four bytes at a time, since a short run checks hundreds of files before V8 has optimised anything. */
function firstLineFor(version: string, file: Buffer): string {
  const words = new Int32Array(file.buffer, file.byteOffset, file.length >> 2);
  const rest = file.toString("latin1", Math.max(FIRST_LINE_BYTES, words.byteLength));
  let sum = Number.parseInt(checksumOf(`${version} ${file.length} ${rest}`), 16) | 0;
  for (let at = FIRST_LINE_BYTES / 4; at < words.length; at++) {
    sum = Math.imul(sum ^ (words[at] ?? 0), FNV_PRIME);
    // A product's high bits never reach its low ones, so two changes there could cancel out.
    sum ^= sum >>> 15;
  }
  return `${`${sum}`.padEnd(FIRST_LINE_BYTES - 1)}\n`;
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

// What was found out about each of many folders, kept in the cache until a file comes to that folder or leaves it.

const FORMAT = "2";

interface Answer<Finding> {
  stamp: string;
  findings: Finding[];
}

/** For each of the folders, what `find` says of it. Answers about any other folder are dropped. */
export function keptByFolder<Finding>(
  cacheFile: string,
  folders: string[],
  find: (folder: string) => Finding[],
  stampOfFolder: (folder: string) => string = stampOf,
): Map<string, Finding[]> {
  const kept = new Map(readChecked<[string, Answer<Finding>][]>(cacheFile, FORMAT));
  const answers = folders.map((folder): [string, Answer<Finding>] => {
    const [stamp, answer] = [stampOfFolder(folder), kept.get(folder)];
    return [folder, answer?.stamp === stamp ? answer : { stamp, findings: find(folder) }];
  });
  // A file that says nothing yet can come to say something, and that leaves the stamp as it is.
  const lasting = answers.filter(([, { findings }]) => findings.length > 0);
  if (lasting.length !== kept.size || lasting.some(([folder, answer]) => kept.get(folder) !== answer)) {
    writeChecked(cacheFile, FORMAT, JSON.stringify(lasting));
  }
  return new Map(answers.map(([folder, { findings }]) => [folder, findings]));
}
