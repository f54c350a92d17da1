// Where summaries lie. A session's `summary` and `calls` are in the state folder, where they outlive the transcript,
// and its `commands` and whole `outputs` in the cache. Where the state cannot be written, all four are only cached.
// Each file is replaced in one step and checks itself, so runs need no lock.
import { rmSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Transcript } from "../clients/client.ts";
import { readChecked, readUnchecked, stampOf, writeChecked } from "../util/checked-file.ts";
import { ifWritable, isWritable, jsonOf, namesIn, statOf, textOf } from "../util/files.ts";
import { checksumOf } from "../util/hash.ts";
import type { Host } from "../util/host.ts";
import { parseLazily } from "../util/lazy-json.ts";
import { once } from "../util/memoize.ts";
import { cacheFolder, userCacheFolder, userStateFolder } from "../util/private-files.ts";
import { replaceFile } from "../util/replace-file.ts";
import { type CallParts, callLogSchema } from "./calls.ts";
import type { SummaryHead } from "./summary.ts";

const FOLDER = "history";
/** In each folder of the state: where its sessions started. In each of the cache: where its transcripts lie. */
const SOURCE_NOTE = "source";
const PARTS = ["summary", "calls", "commands", "outputs"] as const;
const PART_SUFFIX = /\.(?:summary|calls|commands|outputs)$/;
/** A temporary file that is this old was left by a run that was killed. */
const ABANDONED_AFTER_MS = 3_600_000;
const MAX_NAME = 80;

/** Plain data, since it is sent to worker threads. */
export interface Store {
  state: string;
  /** The first is written. In a sandbox, the user's own comes second. */
  caches: string[];
  /** Summaries are written to the state. */
  durable: boolean;
  version: string;
}

/** `keeps` is false for transcripts that are not the user's own. */
export function openStore(host: Host, keeps = true): Store {
  const state = join(userStateFolder(host), FOLDER);
  const caches = [...new Set([cacheFolder(host), userCacheFolder(host)])].map((cache) => join(cache, FOLDER));
  return { state, caches, durable: keeps && isWritable(state), version: codeVersion() };
}

/** Changes whenever the code does, so that nobody has to remember to raise a number. */
export const codeVersion = once((): string => {
  const lib = fileURLToPath(new URL("..", import.meta.url));
  const stampOfTree = (path: string): string =>
    /\.\w+$/.test(basename(path))
      ? stampOf(path)
      : namesIn(path)
          .map((name) => stampOfTree(path + sep + name))
          .join();
  return checksumOf(stampOfTree(lib) + stampOf(join(lib, "..", "package-lock.json")));
});

/** The name of a transcript's files in the state, without their part. */
export function keptNameOf(file: string): string {
  return `${basename(file).slice(0, MAX_NAME)}-${checksumOf(file)}`;
}

/** The paths, without their part, of the sessions in the state that started in a folder which passes the test. */
export function keptPaths({ state }: Store, isWanted?: (folder: string) => boolean): string[] {
  return namesIn(state).flatMap((name) => {
    const folder = state + sep + name;
    const starts = isWanted && jsonOf(folder + sep + SOURCE_NOTE);
    // Without a note, each summary has to say for itself.
    if (isWanted && Array.isArray(starts) && !starts.some((start) => isWanted(String(start)))) return [];
    const names = namesIn(folder);
    for (const other of names) removeIfAbandoned(folder, other);
    return names.flatMap((file) => (file.endsWith(".summary") ? folder + sep + file.replace(PART_SUFFIX, "") : []));
  });
}

/** The summaries of a transcript that this version of the code wrote. `kept` are its paths in the state. */
export function* storedSummaries<Summary>(store: Store, { file }: Transcript, kept: string[]): Generator<Summary> {
  // One that is only cached would not outlive the transcript.
  const cached = store.durable ? [] : store.caches.map((cache) => cachedPathOf(cache, file));
  for (const path of [...kept, ...cached]) {
    // Each command uses only a few of the facts, and parsing the rest would take a third of its time.
    const summary = readChecked<Summary>(`${path}.summary`, store.version, parseLazily);
    if (summary) yield summary;
  }
}

/** Undefined unless this version of the code wrote it together with this summary. */
export function readPart<Name extends keyof CallParts>(
  store: Store,
  summary: SummaryHead,
  part: Name,
): CallParts[Name] | undefined {
  const cached = store.caches.map((cache) => cachedPathOf(cache, summary.file));
  for (const path of part === "calls" ? [keptPathOf(store, summary), ...cached] : cached) {
    const content = readChecked<CallParts[Name]>(`${path}.${part}`, versionOfParts(store, summary));
    if (content) return content;
  }
  return undefined;
}

/** A deleted session's calls cannot be made again, so those of another version are validated and used. */
export function readKeptCalls(store: Store, summary: SummaryHead): CallParts["calls"] | undefined {
  const file = `${keptPathOf(store, summary)}.calls`;
  return readPart(store, summary, "calls") ?? callLogSchema().safeParse(readUnchecked(file)).data;
}

/** Whether the summary and its calls reached the state. The summary is written last, so that a current one implies the rest. */
export function writeParts(store: Store, summary: SummaryHead, json: string, parts: CallParts): boolean {
  const cached = cachedPathOf(store.caches[0] ?? "", summary.file);
  const path = store.durable ? keptPathOf(store, summary) : cached;
  const version = versionOfParts(store, summary);
  writeNote(cached, dirname(summary.file));
  if (store.durable) writeNote(path, JSON.stringify(summary.source.folders));
  writeChecked(`${cached}.commands`, version, JSON.stringify(parts.commands));
  if (parts.outputs.length > 0) writeChecked(`${cached}.outputs`, version, JSON.stringify(parts.outputs));
  return (
    writeChecked(`${path}.calls`, version, JSON.stringify(parts.calls)) &&
    writeChecked(`${path}.summary`, store.version, json) &&
    store.durable
  );
}

/** Removes the files at a path in the state, and what is cached of its transcript. Throws if the state is read-only. */
export function removeParts(store: Store, kept: string, file?: string): void {
  for (const part of PARTS.toReversed()) rmSync(`${kept}.${part}`, { force: true });
  if (namesIn(dirname(kept)).join() === SOURCE_NOTE) rmSync(dirname(kept), { recursive: true, force: true });
  for (const path of file ? store.caches.map((cache) => cachedPathOf(cache, file)) : []) {
    for (const part of PARTS) ifWritable(() => rmSync(`${path}.${part}`, { force: true }));
  }
}

/** Removes what is cached about transcripts that are gone, in every project. */
export function sweepCache({ caches: [cache = ""] }: Store): void {
  for (const folder of namesIn(cache).map((name) => join(cache, name))) {
    const source = textOf(join(folder, SOURCE_NOTE));
    const alive = new Set(source ? namesIn(source) : []);
    if (source && alive.size === 0) ifWritable(() => rmSync(folder, { recursive: true, force: true }));
    for (const name of namesIn(folder)) {
      const isGone = PART_SUFFIX.test(name) && !alive.has(name.replace(PART_SUFFIX, ""));
      if (isGone) ifWritable(() => rmSync(join(folder, name), { force: true }));
      else removeIfAbandoned(folder, name);
    }
  }
}

/** The state is divided by where sessions started, so that one project's can be found without opening the others. */
function keptPathOf({ state }: Store, { file, source }: SummaryHead): string {
  const name = basename(source.folders[0] ?? "").replace(/[^\w-]/g, "");
  const folder = `${name.slice(0, MAX_NAME)}-${checksumOf(source.folders.join("\n"))}`;
  return state + sep + folder + sep + keptNameOf(file);
}

function cachedPathOf(cache: string, file: string): string {
  return cache + sep + checksumOf(dirname(file)) + sep + basename(file);
}

function versionOfParts({ version }: Store, { source }: SummaryHead): string {
  return version + JSON.stringify(source);
}

function writeNote(beside: string, text: string): void {
  const note = join(dirname(beside), SOURCE_NOTE);
  if (textOf(note) !== text) ifWritable(() => replaceFile(note, text, { private: true }));
}

function removeIfAbandoned(folder: string, name: string): void {
  if (!name.endsWith(".tmp")) return;
  const isOld = (statOf(join(folder, name))?.mtimeMs ?? Infinity) < Date.now() - ABANDONED_AFTER_MS;
  if (isOld) ifWritable(() => rmSync(join(folder, name), { force: true }));
}
