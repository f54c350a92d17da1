// The index: one file per transcript, in the user's cache folder. Each is replaced in one step and checks itself, so
// runs need no lock, a kill loses one entry at most, and whatever is wrong with an entry only means reading again.
import { rmSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Digest } from "../analysis/patterns/digest.ts";
import { digestSession } from "../analysis/patterns/digest-session.ts";
import { glanceAt, readTranscript } from "../sources/catalog.ts";
import type { Glance, Transcript } from "../sources/source.ts";
import { replaceFile } from "../store/atomic.ts";
import { isReadable, namesIn, statOf, textOf } from "../store/files.ts";
import type { Host } from "../store/host.ts";
import { cacheFolder } from "../store/own-folders.ts";
import { checksumOf, ifWritable, readSealed, stampOf, writeSealed } from "../store/sealed.ts";
import { once, remembering } from "../text/remember.ts";
import { codeVersion } from "./code-version.ts";

/** In each folder of the index, the file that names the folder of transcripts which it mirrors. */
const SOURCE_NOTE = "source";
const ENTRY_SUFFIX = ".digest";
/** Anything else in the index that is this old was left by a run that was killed. */
const ABANDONED_AFTER_MS = 3_600_000;

export interface Index {
  folder: string;
  version: string;
}

interface Entry {
  file: string;
  stamp: string;
  /** The other files and folders that went into the digest, such as subagents' transcripts, with their stamps. */
  inputs: [string, string][];
  /** Saves opening the file to learn whose it is. */
  glance?: Glance;
  digest: Digest;
}

export interface StoredEntries {
  index(): Index;
  of(transcript: Transcript): Entry | undefined;
}

export function indexOf(host: Host): Index {
  return { folder: join(cacheFolder(host), "index"), version: checksumOf(codeVersion()) };
}

export function storedDigest(index: Index, transcript: Transcript): Digest | undefined {
  return storedEntry(index, transcript)?.digest;
}

/** What is stored of a transcript, if it could be read again and nothing that went into it has changed. */
function storedEntry(index: Index, { file, bytes, modifiedAt }: Transcript): Entry | undefined {
  const entry = readSealed<Entry>(entryFile(index, file), index.version);
  const fresh =
    entry?.file === file &&
    entry.stamp === `${bytes}:${modifiedAt}` &&
    entry.inputs.every(([input, stamp]) => stampOf(input) === stamp) &&
    isReadable(file);
  return fresh ? entry : undefined;
}

/** `storedEntry` for one run, which asks about a transcript when it lists it and again when it needs its digest. */
export function storedEntries(host: Host): StoredEntries {
  const index = once(() => indexOf(host));
  return { index, of: remembering((transcript: Transcript) => storedEntry(index(), transcript)) };
}

/** Reads a transcript and stores its digest where that can be done. Undefined when the file cannot be read. */
export function makeDigest(index: Index, transcript: Transcript): Digest | undefined {
  const entry = makeEntry(index, transcript);
  return entry === undefined ? undefined : digestIn(entry);
}

/**
 * `makeDigest`, as the text that is stored. That crosses between threads faster than objects do, and holds no piece
 * cut from a transcript's text, which would keep the whole text in memory.
 */
export function makeEntry(index: Index, transcript: Transcript): string | undefined {
  const { file, bytes, modifiedAt } = transcript;
  const began = Date.now();
  const session = readTranscript(transcript);
  if (!session) return undefined;
  const entry: Entry = {
    file,
    stamp: `${bytes}:${modifiedAt}`,
    inputs: session.inputs.map((input) => [input, stampOf(input)]),
    glance: glanceAt(transcript),
    digest: digestSession(session),
  };
  const body = JSON.stringify(entry);
  if (!session.inputs.some((input) => writtenSince(input, began))) store(index, file, body);
  return body;
}

export function digestIn(entry: string): Digest {
  return (JSON.parse(entry) as Entry).digest;
}

/** Removes what is stored about transcripts that are gone, in every project. */
export function dropDeleted(index: Index): void {
  for (const name of namesIn(index.folder)) {
    const folder = join(index.folder, name);
    const source = textOf(join(folder, SOURCE_NOTE));
    const alive = new Set(source ? namesIn(source).map((transcript) => transcript + ENTRY_SUFFIX) : []);
    const isDead = (entry: string): boolean =>
      entry.endsWith(ENTRY_SUFFIX) ? !alive.has(entry) : entry !== SOURCE_NOTE && isAbandoned(join(folder, entry));
    const dead = source && alive.size === 0 ? [""] : namesIn(folder).filter(isDead);
    for (const entry of dead) ifWritable(() => rmSync(join(folder, entry), { recursive: true, force: true }));
  }
}

function store(index: Index, file: string, json: string): void {
  const target = entryFile(index, file);
  const note = join(dirname(target), SOURCE_NOTE);
  ifWritable(() => {
    if (textOf(note) !== dirname(file)) replaceFile(note, dirname(file), { private: true });
    writeSealed(target, index.version, json);
  });
}

function entryFile({ folder }: Index, file: string): string {
  return folder + sep + checksumOf(dirname(file)) + sep + basename(file) + ENTRY_SUFFIX;
}

/** Such a file's stamp may be newer than what was read of it. */
function writtenSince(path: string, time: number): boolean {
  const changedAt = Math.floor(statOf(path)?.ctimeMs ?? 0);
  return changedAt >= time && changedAt <= Date.now();
}

function isAbandoned(path: string): boolean {
  return (statOf(path)?.mtimeMs ?? Infinity) < Date.now() - ABANDONED_AFTER_MS;
}
