// What is kept of a session. The head is the same for every use; the facts are the summariser's to define.
// The person's words are never stored: a quote is their position in the transcript, and is read when it is shown.
// This is a stored format (docs/formats.md): add optional fields freely, and change none.
import { closeSync, openSync, readSync } from "node:fs";
import * as z from "zod";
import { readTranscript } from "../clients/catalog.ts";
import type { Transcript } from "../clients/client.ts";
import { markOf, type Quote, type Quoter } from "../session/marks.ts";
import type { Session } from "../session/model.ts";
import { stampOf } from "../util/checked-file.ts";
import { statOf } from "../util/files.ts";
import { once } from "../util/memoize.ts";
import { clean } from "../util/text.ts";
import { spansOf } from "./spans.ts";

const FORMAT = "afteraction.summary/1";

/** Far more than any output shows of one message. */
const MAX_QUOTE = 10_000;
const CHUNK_BYTES = 2_000_000;
/** JSON takes at most six bytes for a character, so no quote is split by both ends of an overlap this long. */
const OVERLAP_BYTES = 6 * MAX_QUOTE;

export const headSchema = once(() =>
  z.object({
    format: z.literal(FORMAT),
    id: z.string(),
    client: z.string(),
    file: z.string(),
    cwd: z.string().optional(),
    forkedFrom: z.string().optional(),
    startedAt: z.number(),
    endedAt: z.number(),
    /** The transcript as it was when it was read. */
    source: z.object({
      bytes: z.number(),
      modifiedAt: z.number(),
      /** The folders that say which project it belongs to. */
      folders: z.array(z.string()),
      /** The other files and folders that were read, such as subagents' transcripts, with their stamps. */
      inputs: z.array(z.tuple([z.string(), z.string()])),
    }),
    /** Of each turn's opening, first step and last step. Sessions that share one are copies in part. */
    marks: z.array(z.string()),
    coverage: z.object({
      files: z.number(),
      bytes: z.number(),
      lines: z.number(),
      damaged: z.number(),
      unknown: z.record(z.string(), z.number()),
      warnings: z.array(z.string()),
    }),
  }),
);

/** What the features want of each session. History knows none of them, so its caller passes this in. */
export interface Summariser<Facts> {
  /** Short, redacted texts only, and none of the person's: for those there is `quote`. */
  factsOf(session: Session, quote: Quoter): Facts;
  /** Checks facts that another version wrote. */
  schema(): z.ZodType<Facts>;

  /** The path of a script that calls `summariseInWorker` with this summariser. */
  workerScript: string;
}

export interface SummaryHead extends z.output<ReturnType<typeof headSchema>> {
  /** Its transcript is gone. Set when it is read, and never stored. */
  deleted?: boolean;
  /** Set beside `deleted` where its whole home is not there, so that the transcript may come back. */
  away?: boolean;
}

/** `folders` say which project it belongs to, and `readAt` is when the reading of the transcript began. */
export function summaryOf<Facts>(
  session: Session,
  source: { transcript: Transcript; folders: string[]; readAt: number },
  { factsOf }: Summariser<Facts>,
): SummaryHead & Facts {
  const head = headOf(session, source.transcript, source.folders, source.readAt);
  return { ...head, ...withQuotes(session, (quote) => factsOf(session, quote)) };
}

export function isUpToDate({ file, source }: SummaryHead, transcript: Transcript): boolean {
  return (
    file === transcript.file &&
    source.bytes === transcript.bytes &&
    source.modifiedAt === transcript.modifiedAt &&
    source.inputs.every(([input, stamp]) => stampOf(input) === stamp)
  );
}

export function transcriptBehind({ client, file, id, source: { bytes, modifiedAt } }: SummaryHead): Transcript {
  return { client, file, id, bytes, modifiedAt };
}

/** Reads one session's quotes, raw. Gives undefined once the transcript is gone. */
export function quoteReader(summary: SummaryHead): (quote: Quote) => string | undefined {
  const messages = messagesOnce(summary);
  return (quote) => readQuotes(summary, [quote], messages)[0];
}

/** As `quoteReader`, with the file opened once for all. */
export function readQuotes(
  summary: SummaryHead,
  quotes: Quote[],
  messages = messagesOnce(summary),
): (string | undefined)[] {
  if (summary.deleted) return [];
  return withBytes(summary.file, (bytesAt) =>
    quotes.map(({ message, characters, bytes, spans = bytes && [bytes] }) => {
      if (!spans) return messages()[message]?.text.slice(...characters);
      try {
        return (JSON.parse(`"${Buffer.concat(spans.map((span) => bytesAt(...span)))}"`) as string) || undefined;
      } catch {
        // The file was rewritten a moment ago.
        return undefined;
      }
    }),
  );
}

function messagesOnce(summary: SummaryHead): () => Session["human"] {
  return once(() => readTranscript(transcriptBehind(summary))?.human ?? []);
}

function headOf(session: Session, transcript: Transcript, folders: string[], readAt: number): SummaryHead {
  const { id, client, file, cwd, forkedFrom, startedAt, endedAt, coverage, turns } = session;
  const { bytes, modifiedAt } = transcript;
  const inputs = session.inputs.map((input): [string, string] => [input, stampWhenRead(input, readAt)]);
  const places = turns.flatMap((turn) => [turn, ...turn.steps.slice(0, 1), ...turn.steps.slice(1).slice(-1)]);
  const unknown = Object.fromEntries(Object.entries(coverage.unknown).map(([type, times]) => [clean(type), times]));
  return {
    format: FORMAT,
    id: clean(id),
    client,
    file,
    cwd: cwd && clean(cwd),
    forkedFrom: forkedFrom && clean(forkedFrom),
    startedAt,
    endedAt,
    source: { bytes, modifiedAt, folders, inputs },
    marks: places.map((place) => markOf(place)),
    coverage: { ...coverage, unknown },
  };
}

/** A file that changed during the reading gets a stamp that never matches, so that it is read again. */
function stampWhenRead(path: string, readAt: number): string {
  const changedAt = Math.floor(statOf(path)?.ctimeMs ?? 0);
  return changedAt >= readAt && changedAt <= Date.now() ? "changing" : stampOf(path);
}

/** Runs `make`, then finds the quotes that it asked for in the file, so that reading one takes no parsing. */
function withQuotes<Result>({ human, file }: Session, make: (quote: Quoter) => Result): Result {
  const sought = new Map<Quote, Buffer>();
  const made = make(({ cite, text }) => {
    const message = human.findIndex((one) => one.cite === cite && one.text.includes(text));
    const from = human[message]?.text.indexOf(text) ?? 0;
    const words = text.slice(0, MAX_QUOTE);
    const quote: Quote = { cite, message, characters: [from, from + words.length] };
    sought.set(quote, Buffer.from(JSON.stringify(words).slice(1, -1)));
    return quote;
  });
  const search = (locate: (words: Buffer, chunk: Buffer, start: number) => Partial<Quote> | undefined): void => {
    for (let start = 0; sought.size > 0; start += CHUNK_BYTES) {
      const chunk = withBytes(file, (bytesAt) => bytesAt(start, start + CHUNK_BYTES + OVERLAP_BYTES));
      for (const [quote, words] of sought) {
        const place = locate(words, chunk, start);
        if (place) sought.delete(Object.assign(quote, place));
      }
      if (chunk.length <= CHUNK_BYTES) break;
    }
  };
  search((words, chunk, start) => {
    const at = chunk.indexOf(words);
    return at < 0 ? undefined : { bytes: [start + at, start + at + words.length] };
  });
  search((words, chunk, start) => {
    const spans = spansOf(words, chunk);
    return spans && { spans: spans.map(([from, to]) => [start + from, start + to]) };
  });
  return made;
}

/** `bytesAt` gives none where the file cannot be read. */
function withBytes<Result>(file: string, use: (bytesAt: (from: number, to: number) => Buffer) => Result): Result {
  let descriptor: number | undefined;
  try {
    return use((from, to) => {
      const bytes = Buffer.allocUnsafe(to - from);
      try {
        descriptor ??= openSync(file, "r");
        return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from));
      } catch {
        return bytes.subarray(0, 0);
      }
    });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
