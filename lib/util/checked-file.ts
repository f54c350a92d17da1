// JSON files whose first line is a hash of the rest and of a version. A match shows that the file is whole and
// was written under that version, so it needs no further validation.

import { bytesOf, ifWritable, statOf, textOf } from "./files.ts";
import { hashOf } from "./hash.ts";
import { replaceFile } from "./replace-file.ts";

/** With its line end. */
const FIRST_LINE_BYTES = 12;

const BY_FOLDER_VERSION = "2";

interface Answer<Finding> {
  stamp: string;
  findings: Finding[];
}

/** Undefined unless the hash matches. The caller vouches for the type: it is what it wrote under this version. */
export function readChecked<Content>(file: string, version: string, parse = parseWhole): Content | undefined {
  try {
    const bytes = bytesOf(file);
    if (
      !bytes ||
      bytes.toString("latin1", 0, FIRST_LINE_BYTES) !== firstLineFor(version, bytes.subarray(FIRST_LINE_BYTES))
    )
      return undefined;
    return parse(bytes.subarray(FIRST_LINE_BYTES)) as Content;
  } catch {
    return undefined;
  }
}

function parseWhole(bytes: Buffer): unknown {
  return JSON.parse(bytes.toString());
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
  const body = Buffer.from(json);
  const bytes = Buffer.concat([Buffer.from(firstLineFor(version, body)), body]);
  return ifWritable(() => replaceFile(file, bytes, { private: true }));
}

function firstLineFor(version: string, json: Buffer): string {
  return `${hashOf(version + hashOf(json), FIRST_LINE_BYTES - 1)}\n`;
}

/**
 * A text that changes when a file does. Installers and copies set the time of modification as they please, and cannot
 * set the time of the last change.
 */
export function stampOf(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.size}:${stats.ctimeMs}` : "absent";
}

/** What `find` says of each folder, cached until a file comes to that folder or leaves it. Other folders are dropped. */
export function keptByFolder<Finding>(
  cacheFile: string,
  folders: string[],
  find: (folder: string) => Finding[],
  stampOfFolder: (folder: string) => string = stampOf,
): Map<string, Finding[]> {
  const kept = new Map(readChecked<[string, Answer<Finding>][]>(cacheFile, BY_FOLDER_VERSION));
  const answers = folders.map((folder): [string, Answer<Finding>] => {
    const [stamp, answer] = [stampOfFolder(folder), kept.get(folder)];
    return [folder, answer?.stamp === stamp ? answer : { stamp, findings: find(folder) }];
  });
  // A file that says nothing yet can come to say something, and that leaves the stamp as it is.
  const lasting = answers.filter(([, { findings }]) => findings.length > 0);
  if (lasting.length !== kept.size || lasting.some(([folder, answer]) => kept.get(folder) !== answer)) {
    writeChecked(cacheFile, BY_FOLDER_VERSION, JSON.stringify(lasting));
  }
  return new Map(answers.map(([folder, { findings }]) => [folder, findings]));
}
