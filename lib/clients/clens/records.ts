// `.clens/distilled/<id>.json`: clens's summary of one Claude Code session. Times are Unix milliseconds.
// The schemas are lazy, since building them would slow every command that reads no such document.
import * as z from "zod/mini";
import { statOf } from "../../util/files.ts";
import { fileSize } from "../../util/format.ts";
import { UserError } from "../../util/user-error.ts";
import { amount, flag, maybe, text } from "../fields.ts";
import { startOf, utf8ChunksOf } from "../json-lines.ts";
import { LATEST_TIME, parseObject } from "../values.ts";

/** A long session's is under a megabyte. */
const MAX_DOCUMENT_BYTES = 64 << 20;

const id = z.string().check(z.minLength(1));
const time = z.number().check(z.positive(), z.lt(LATEST_TIME));
const counts = z.catch(z.record(z.string(), z.number().check(z.nonnegative())), {});

const editStepSchema = z.lazy(() =>
  z.object({
    tool_use_id: z.string(),
    t: time,
    tool_name: z.string(),
    outcome: text,
    old_string_preview: text,
    new_string_preview: text,
    error_preview: text,
  }),
);

const chainSchema = z.lazy(() => z.object({ file_path: z.string(), steps: listOf(editStepSchema) }));
const fileSchema = z.lazy(() =>
  z.object({ file_path: z.string(), edits: amount, writes: amount, tool_use_ids: listOf(z.string()) }),
);

const backtrackSchema = z.lazy(() =>
  z.object({
    type: z.enum(["failure_retry", "debugging_loop", "iteration_struggle"]),
    tool_name: z.string(),
    file_path: text,
    start_t: time,
    end_t: time,
    tool_use_ids: z.array(id).check(z.minLength(1)),
    error_message: text,
    command: text,
  }),
);

const documentSchema = z.lazy(() =>
  z.object({
    session_id: id,
    start_time: maybe(time),
    transcript_path: text,
    session_name: text,
    stats: z.object({
      wall_duration_ms: amount,
      tool_call_count: amount,
      failure_count: amount,
      tools_by_name: counts,
      failures_by_tool: counts,
      unique_files: listOf(z.string()),
      model: text,
      token_usage: maybe(
        z.object({
          input_tokens: amount,
          output_tokens: amount,
          cache_read_tokens: amount,
          cache_creation_tokens: amount,
        }),
      ),
    }),
    backtracks: z.array(maybe(backtrackSchema)),
    decisions: listOf(
      z.object({ type: z.string(), t: time, gap_ms: amount, from_tool: text, to_tool: text, after_failure: flag }),
    ),
    file_map: z.catch(z.object({ files: listOf(fileSchema) }), { files: [] }),
    edit_chains: z.catch(z.object({ chains: listOf(chainSchema) }), { chains: [] }),
    reasoning: listOf(z.object({ t: time, thinking: z.string(), tool_use_id: text })),
    user_messages: listOf(z.object({ t: time, content: z.string(), is_tool_result: flag, message_type: text })),
    timeline: listOf(
      z.object({ t: time, type: z.string(), tool_name: text, tool_use_id: text, content_preview: text }),
    ),
  }),
);

export type Distilled = z.output<typeof documentSchema>;
export type DistilledBacktrack = z.output<typeof backtrackSchema>;

export function present<Entry>(entries: (Entry | undefined)[]): Entry[] {
  return entries.filter((entry) => entry !== undefined);
}

export function looksDistilled(file: string): boolean {
  const start = startOf(file)?.toString().trimStart() ?? "";
  return start.startsWith("{") && /"(?:session_id|backtracks)"\s*:/.test(start) && /"(?:stats|backtracks)"/.test(start);
}

export function readDistilled(file: string): Distilled {
  const pieces: Buffer[] = [];
  let bytes = 0;
  for (const piece of utf8ChunksOf(file, { bytes: 0, damaged: 0 }, 1 << 20)) {
    bytes += piece.length;
    if (Math.max(bytes, statOf(file)?.size ?? 0) > MAX_DOCUMENT_BYTES) {
      const limit = fileSize(MAX_DOCUMENT_BYTES);
      throw new UserError(`${file} is over ${limit}, too large for a clens document. Name the session's transcript.`);
    }
    pieces.push(Buffer.from(piece));
  }
  const document = documentSchema.safeParse(parseObject(Buffer.concat(pieces).toString())).data;
  if (document) return document;
  throw new UserError(`${file} is a clens document that is damaged or cut short. Run \`clens distill\` again.`);
}

export function endOf({ start_time, stats, timeline }: Distilled): number | undefined {
  const end = start_time && stats.wall_duration_ms ? start_time + stats.wall_duration_ms : Infinity;
  return end < LATEST_TIME ? end : present(timeline).at(-1)?.t;
}

/** An entry of another shape becomes undefined, so that it costs that entry alone and can be counted. */
function listOf<Schema extends z.ZodMiniType>(schema: Schema) {
  return z.catch(z.array(maybe(schema)), []);
}
