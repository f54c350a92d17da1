// The person's words are never stored. A summary holds where they stand, and they are read when they are shown.
import { closeSync, openSync, readSync } from "node:fs";
import { readTranscript } from "../clients/catalog.ts";
import type { Quote, Quoter } from "../session/marks.ts";
import type { Session } from "../session/model.ts";
import { once } from "../util/memoize.ts";
import { type SummaryHead, transcriptBehind } from "./summary.ts";

/** Far more than any output shows of one message. */
const MAX_QUOTE = 10_000;
const CHUNK_BYTES = 2_000_000;
/** JSON takes at most six bytes for a character, so no quote is split by both ends of an overlap this long. */
const OVERLAP_BYTES = 6 * MAX_QUOTE;

/** Runs `make`, then finds the quotes that it asked for in the file, so that reading one takes no parsing. */
export function withQuotes<Made>({ human, file }: Session, make: (quote: Quoter) => Made): Made {
  const sought = new Map<Quote, Buffer>();
  const made = make(({ cite, text }) => {
    const message = human.findIndex((one) => one.cite === cite && one.text.includes(text));
    const from = human[message]?.text.indexOf(text) ?? 0;
    const words = text.slice(0, MAX_QUOTE);
    const quote: Quote = { cite, message, characters: [from, from + words.length] };
    sought.set(quote, Buffer.from(JSON.stringify(words).slice(1, -1)));
    return quote;
  });
  for (let start = 0; sought.size > 0; start += CHUNK_BYTES) {
    const chunk = bytesAt(file, start, start + CHUNK_BYTES + OVERLAP_BYTES);
    for (const [quote, words] of sought) {
      const at = chunk.indexOf(words);
      if (at < 0) continue;
      quote.bytes = [start + at, start + at + words.length];
      sought.delete(quote);
    }
    if (chunk.length <= CHUNK_BYTES) break;
  }
  return made;
}

/** Reads one session's quotes, raw. Gives undefined once the transcript is gone. */
export function quoteReader(summary: SummaryHead): (quote: Quote) => string | undefined {
  const messages = once(() => readTranscript(transcriptBehind(summary))?.human ?? []);
  return ({ message, characters, bytes }) => {
    if (summary.deleted) return undefined;
    if (!bytes) return messages()[message]?.text.slice(...characters);
    try {
      return (JSON.parse(`"${bytesAt(summary.file, ...bytes)}"`) as string) || undefined;
    } catch {
      // The file was rewritten a moment ago.
      return undefined;
    }
  };
}

/** Empty where the file cannot be read. */
function bytesAt(file: string, from: number, to: number): Buffer {
  const bytes = Buffer.allocUnsafe(to - from);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from));
  } catch {
    return bytes.subarray(0, 0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
