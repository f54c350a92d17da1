// Streams a JSON Lines file as people have them: half-written, with two records on a line, compressed, with a byte
// order mark, or in the UTF-16 of a PowerShell redirect.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { Decompress } from "fzstd";
import type { Coverage } from "../session/model.ts";
import { markedEncoding } from "../util/files.ts";
import { type JsonObject, parseObject, timeOf } from "./values.ts";

const CHUNK_BYTES = 1 << 16;
const PEEK_CHUNK_BYTES = 4000;
const NEWLINE = 0x0a;
const PEEK_LINES = 2000;
const EARLY_RECORDS = 200;
const TAIL_BYTES = [16_384, 2_000_000];
/** The longest real line seen is a few megabytes. A longer one than this counts as damaged and is never held. */
export const MAX_LINE_BYTES = 64 << 20;
/** How many places of one broken line are tried as the start of a record. */
const MAX_SALVAGE_TRIES = 8;

type ByteCounts = Pick<Coverage, "bytes" | "damaged">;
type LineCounts = Pick<Coverage, "files" | "bytes" | "lines" | "damaged" | "warnings">;

const START_BYTES = 8192;
const ZSTD_MARK = "28b52ffd";
/** Four compressed bytes can stand for 128 KiB, so they are fed in small pieces to keep the memory bounded. */
const ZSTD_PIECE_BYTES = 2048;

/** Each record of a file, in order. What cannot be parsed is counted in `counts` and skipped. */
export function readRecords(file: string, counts: LineCounts): Generator<JsonObject> {
  counts.files++;
  return recordsIn(utf8ChunksOf(file, counts, CHUNK_BYTES), counts, Infinity);
}

/** The records near the start of a file. It gives up soon on a large file that is not a transcript. */
export function peekRecords(file: string): Generator<JsonObject> {
  const counts = { files: 1, bytes: 0, lines: 0, damaged: 0, warnings: [] };
  return recordsIn(firstOf(utf8ChunksOf(file, counts, PEEK_CHUNK_BYTES), 2 * MAX_LINE_BYTES), counts, PEEK_LINES);
}

/** A file's content as pieces of UTF-8. Each piece may be overwritten by the next, so copy one to keep it. */
export function utf8ChunksOf(file: string, counts: ByteCounts, chunkBytes: number): Generator<Buffer> {
  return asUtf8(decompressed(chunksOf(file, counts, chunkBytes), counts));
}

/** Enough of a file's content to tell what kind of file it is. Undefined when it does not decompress. */
export function startOf(file: string): Buffer | undefined {
  const counts = { bytes: 0, damaged: 0 };
  const [start] = utf8ChunksOf(file, counts, START_BYTES);
  return start?.subarray(0, START_BYTES) ?? (counts.damaged ? undefined : Buffer.alloc(0));
}

/** The first record near the start of a file that passes a test. */
export function earlyRecord(file: string, passes: (record: JsonObject) => boolean): JsonObject | undefined {
  let left = EARLY_RECORDS;
  for (const record of peekRecords(file)) {
    if (passes(record)) return record;
    if (--left === 0) break;
  }
  return undefined;
}

/** The last record near the end of a file that passes a test. The end of a compressed or UTF-16 file is not read. */
export function lastRecord(file: string, passes: (record: JsonObject) => boolean): JsonObject | undefined {
  for (const bytes of TAIL_BYTES) {
    for (const record of lastRecords(file, bytes)) if (passes(record)) return record;
  }
  return undefined;
}

export function lastTime(file: string, passes: (record: JsonObject) => boolean): number | undefined {
  return timeOf(lastRecord(file, (record) => passes(record) && timeOf(record.timestamp) > 0)?.timestamp) || undefined;
}

function* recordsIn(chunks: Iterable<Buffer>, counts: LineCounts, maxLines: number): Generator<JsonObject> {
  for (const line of linesOf(chunks)) {
    const record = line ? parseObject(line) : undefined;
    if (!record && line !== undefined && isBlank(line)) continue;
    if (++counts.lines > maxLines) return;
    if (record) yield record;
    else if (line !== undefined) yield* salvage(line, counts);
    else skipOverlong(counts);
  }
}

// A crash can leave a stretch of zeros where nothing had been written yet.
function isBlank(text: string): boolean {
  return !/[^\s\0]/.test(text);
}

function skipOverlong(counts: LineCounts): void {
  const warning = `A line of more than ${MAX_LINE_BYTES >> 20} MiB was skipped and counted as damaged.`;
  counts.damaged++;
  if (!counts.warnings.includes(warning)) counts.warnings.push(warning);
}

function* firstOf(chunks: Iterable<Buffer>, bytes: number): Generator<Buffer> {
  let left = bytes;
  for (const chunk of chunks) {
    yield chunk;
    left -= chunk.length;
    if (left <= 0) return;
  }
}

/** The whole records within the last `bytes` of a file, newest first. */
function* lastRecords(file: string, bytes: number): Generator<JsonObject> {
  const descriptor = openSync(file, "r");
  let tail: string;
  try {
    const buffer = Buffer.allocUnsafe(bytes);
    const length = readSync(descriptor, buffer, 0, bytes, Math.max(0, fstatSync(descriptor).size - bytes));
    tail = buffer.toString("utf8", 0, length);
  } finally {
    closeSync(descriptor);
  }
  for (const line of tail.split("\n").reverse()) {
    const record = line ? parseObject(line) : undefined;
    if (record) yield record;
  }
}

/** Yields undefined in place of a line that is too long. */
function* linesOf(chunks: Iterable<Buffer>): Generator<string | undefined> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  const completed = (rest: Buffer): string | undefined => {
    const line = pendingBytes + rest.length > MAX_LINE_BYTES ? undefined : Buffer.concat([...pending, rest]).toString();
    pending = [];
    pendingBytes = 0;
    return line;
  };
  for (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield pendingBytes ? completed(chunk.subarray(start, end)) : chunk.toString("utf8", start, end);
      start = end + 1;
    }
    pendingBytes += chunk.length - start;
    if (start < chunk.length && pendingBytes <= MAX_LINE_BYTES) pending.push(Buffer.from(chunk.subarray(start)));
  }
  if (pendingBytes) yield completed(Buffer.alloc(0));
}

/** Recovers the whole records of a line that holds several, or that holds the start of one and then another. */
function* salvage(line: string, counts: LineCounts): Generator<JsonObject> {
  let start = 0;
  for (let end = objectEnd(line, 0); end > 0; end = objectEnd(line, start)) {
    const record = parseObject(line.slice(start, end).replace(/^[\s\0]+/, ""));
    if (!record) break;
    yield record;
    start = end;
  }
  if (start > 0 && isBlank(line.slice(start))) return;
  counts.damaged++;
  let tries = 0;
  for (const { index } of line.slice(start + 1).matchAll(/(?<![:[,])\{"/g)) {
    const record = parseObject(line.slice(start + 1 + index));
    if (record) yield record;
    if (record || ++tries === MAX_SALVAGE_TRIES) return;
  }
}

/** Where the first object at or after `from` closes, or -1. */
function objectEnd(text: string, from: number): number {
  let depth = 0;
  let inString = false;
  for (let index = from; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === "\\") index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return index + 1;
  }
  return -1;
}

// Stops at the size the file had when it was opened, so that a session which is still being written has an end.
function* chunksOf(file: string, counts: ByteCounts, chunkBytes: number): Generator<Buffer> {
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(Math.min(chunkBytes, size));
    for (let left = size; left > 0; ) {
      const length = readSync(descriptor, buffer, 0, Math.min(chunkBytes, left), null);
      if (length === 0) return;
      left -= length;
      counts.bytes += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A compressed file that is cut short or damaged gives what came before the fault. */
function* decompressed(chunks: Iterable<Buffer>, counts: ByteCounts): Generator<Buffer> {
  const ready: Buffer[] = [];
  let stream: Decompress | false | undefined;
  const push = (piece: Uint8Array, isLast: boolean): boolean => {
    try {
      if (stream) stream.push(piece, isLast);
      return true;
    } catch {
      counts.damaged++;
      return false;
    }
  };
  for (const chunk of chunks) {
    stream ??= chunk.toString("hex", 0, 4) === ZSTD_MARK && new Decompress((data) => ready.push(Buffer.from(data)));
    if (!stream) yield chunk;
    for (let start = 0; stream && start < chunk.length; start += ZSTD_PIECE_BYTES) {
      const isIntact = push(new Uint8Array(chunk.subarray(start, start + ZSTD_PIECE_BYTES)), false);
      yield* ready.splice(0);
      if (!isIntact) return;
    }
  }
  push(new Uint8Array(), true);
  yield* ready;
}

function* asUtf8(chunks: Iterable<Buffer>): Generator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | false | undefined;
  for (const chunk of chunks) {
    const encoding = decoder === undefined ? markedEncoding(chunk) : undefined;
    decoder ??= encoding !== undefined && new TextDecoder(encoding);
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}
