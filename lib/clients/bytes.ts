// A file's content as pieces of UTF-8, whether it is compressed, has a BOM or came from a PowerShell redirect.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { Decompress } from "fzstd";
import type { Coverage } from "../session/model.ts";
import { markedEncoding } from "../util/files.ts";

const START_BYTES = 8192;
const ZSTD_MARK = "28b52ffd";
/** Four compressed bytes can stand for 128 KiB, so they are fed in small pieces to keep the memory bounded. */
const ZSTD_PIECE_BYTES = 2048;

type Counts = Pick<Coverage, "bytes" | "damaged">;

/** Each piece may be overwritten by the next, so one that is kept must be copied. */
export function utf8ChunksOf(file: string, counts: Counts, chunkBytes: number): Generator<Buffer> {
  return asUtf8(decompressed(chunksOf(file, counts, chunkBytes), counts));
}

/** Enough of a file's content to tell what kind of file it is. Undefined when it does not decompress. */
export function startOf(file: string): Buffer | undefined {
  const counts = { bytes: 0, damaged: 0 };
  const [start] = utf8ChunksOf(file, counts, START_BYTES);
  return start?.subarray(0, START_BYTES) ?? (counts.damaged ? undefined : Buffer.alloc(0));
}

// Stops at the size the file had when it was opened, so that a session which is still being written has an end.
function* chunksOf(file: string, counts: Counts, chunkBytes: number): Generator<Buffer> {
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
function* decompressed(chunks: Iterable<Buffer>, counts: Counts): Generator<Buffer> {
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
      const sound = push(new Uint8Array(chunk.subarray(start, start + ZSTD_PIECE_BYTES)), false);
      yield* ready.splice(0);
      if (!sound) return;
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
