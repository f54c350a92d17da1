// Reads a clens document into the model, where the transcript that it was made from is gone.
import { addCall, addRemark, advanceClock, finishSession, settleCall, stepFor, warn } from "../../session/builder.ts";
import type { Session } from "../../session/model.ts";
import { statOf } from "../../util/files.ts";
import { count, number } from "../../util/format.ts";
import { readClaude } from "../claude/read.ts";
import { resultOfError } from "../claude/results.ts";
import { type ReaderState, startState } from "../claude/state.ts";
import { describeCall } from "../claude/tools.ts";
import { readUserText } from "../claude/turns.ts";
import type { ReadOptions } from "../client.ts";
import { unlessUnreadable } from "../listing.ts";
import { warnOfGaps } from "../reader.ts";
import { locate } from "../values.ts";
import { type KnownCall, knownCalls, reportedOf } from "./calls.ts";
import { type Distilled, endOf, present, readDistilled } from "./records.ts";
import { projectFolderOf } from "./transcripts.ts";

const SKILL_BODY_LEAD = "Base directory for this skill:";

/** Reads the transcript that a clens document was made from, or where that is gone, what the document holds. */
export function readClens(file: string, options: ReadOptions = {}): Session {
  const document = readDistilled(file);
  const path = document.transcript_path;
  const original = path && statOf(path)?.isFile() ? unlessUnreadable(() => readClaude(path, options)) : undefined;
  return original?.id === document.session_id && original.turns.length ? original : rebuild(file, document, options);
}

function rebuild(file: string, document: Distilled, options: ReadOptions): Session {
  // What was typed and what was called are in Claude Code's terms.
  const state = startState(file, options);
  const { builder } = state;
  const { session } = builder;
  const cwd = recordedFolder(document) ?? projectFolderOf(file);
  const inProject = (path: string): string => locate(cwd, path);
  Object.assign(session, { client: "clens", id: document.session_id, title: document.session_name, cwd });
  replay(state, document, knownCalls(document, inProject));
  session.lacks = { details: true, stepUsage: true };
  session.reported = reportedOf(document, builder.calls, inProject);
  session.startedAt = Math.min(session.startedAt || Infinity, document.start_time ?? session.startedAt);
  session.endedAt = Math.max(session.endedAt, endOf(document) ?? 0);
  addUsage(session, document);

  const lists = [
    document.timeline,
    document.backtracks,
    document.decisions,
    document.reasoning,
    document.user_messages,
  ];
  const lines = lists.flat().length;
  const damaged = lines - present<unknown>(lists.flat()).length;
  Object.assign(session.coverage, { files: 1, bytes: statOf(file)?.size ?? 0, lines, damaged });
  warn(
    builder,
    "The transcript was not found, so this rests on clens's summary, which lacks most commands and outputs. " +
      "The detections are clens's: it takes any next call of the same tool for a retry.",
  );
  if (builder.calls.size < (document.stats.tool_call_count ?? 0)) {
    const all = count(document.stats.tool_call_count ?? 0, "call");
    warn(
      builder,
      `The summary names ${number(builder.calls.size)} of ${all}; one whose outcome it lacks is "unfinished".`,
    );
  }
  if (session.overhead.length) warn(builder, "It names one model, so all tokens are priced as that model's.");
  warnOfGaps(session);
  return finishSession(builder);
}

/** The file map's paths are relative to the session's folder, and the statistics have the same paths in full. */
function recordedFolder({ file_map, stats }: Distilled): string | undefined {
  const relative = present(file_map.files).filter(({ file_path }) => locate("/", file_path) !== file_path);
  for (const { file_path } of relative.slice(0, 10)) {
    const whole = present(stats.unique_files).filter((path) => path.endsWith(file_path));
    const folders = whole.map((path) => path.slice(0, -file_path.length)).filter((folder) => /.[\\/]$/.test(folder));
    if (folders.length) return folders.toSorted((a, b) => a.length - b.length)[0]?.slice(0, -1);
  }
  return undefined;
}

/** Goes through what the document names in the order of time. Each call is a step. */
function replay(state: ReaderState, document: Distilled, calls: KnownCall[]): void {
  const { builder } = state;
  const entries: { at: number; read: () => void }[] = [];
  let commandAt: number | undefined;
  for (const { t: at, content, is_tool_result, message_type } of present(document.user_messages)) {
    // clens takes the body of a skill or of a command for a prompt. A command's is written in the same instant as it.
    const isBody = content.startsWith(SKILL_BODY_LEAD) || (message_type === "prompt" && at === commandAt);
    if (message_type === "command") commandAt = at;
    const record = { message: { content }, isMeta: isBody || message_type === "system" };
    if (!is_tool_result) entries.push({ at, read: () => readUserText(state, { uuid: `said-${at}`, at }, record) });
  }
  for (const { t: at, thinking, tool_use_id } of present(document.reasoning)) {
    const moment = { uuid: `thought-${at}`, at };
    const read = () =>
      addRemark(builder, moment, stepFor(builder, moment, tool_use_id ?? moment.uuid), "thought", thinking);
    entries.push({ at, read });
  }
  const unlisted = toolsWithUnlistedFailures(document, calls);
  for (const known of calls) entries.push({ at: known.at, read: () => addKnown(state, known, unlisted) });
  for (const { read } of entries.sort((a, b) => a.at - b.at)) read();
}

function toolsWithUnlistedFailures({ stats }: Distilled, calls: KnownCall[]): Set<string> {
  const left = new Map(Object.entries(stats.failures_by_tool));
  const failures = calls.filter(({ failure }) => failure);
  if (left.size === 0 && failures.length < (stats.failure_count ?? 0)) return new Set(calls.map(({ tool }) => tool));
  for (const { tool } of failures) left.set(tool, (left.get(tool) ?? 0) - 1);
  return new Set([...left].flatMap(([tool, count]) => (count > 0 ? tool : [])));
}

function addKnown(
  { builder }: ReaderState,
  { id, tool, at, input, failure, succeeded }: KnownCall,
  unlisted: Set<string>,
): void {
  const moment = { uuid: id, at };
  const call = addCall(builder, moment, stepFor(builder, moment, id), describeCall(id, tool, input));
  const end = { uuid: id, at: failure?.at ?? at };
  advanceClock(builder, end, "working");
  if (failure) settleCall(builder, end, call, resultOfError(failure.text));
  else if (succeeded || !unlisted.has(tool)) settleCall(builder, end, call, { outcome: "ok", output: "" });
}

function addUsage(session: Session, { stats: { token_usage: tokens, model } }: Distilled): void {
  if (!tokens) return;
  session.overhead.push({
    model: model ?? "unknown model",
    at: session.startedAt,
    summed: true,
    input: tokens.input_tokens ?? 0,
    output: tokens.output_tokens ?? 0,
    cacheRead: tokens.cache_read_tokens ?? 0,
    cacheWrite: tokens.cache_creation_tokens ?? 0,
    cacheWrite1h: 0,
  });
}
