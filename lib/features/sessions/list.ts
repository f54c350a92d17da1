// `afteraction sessions` as Markdown and JSON.
import * as z from "zod";
import { leftOutNotes } from "../../clients/left-out.ts";
import { documentText, sessionJson, sessionSchema } from "../../output/json.ts";
import { blocks, code, DATA_NOTICE, largestThatFits, table } from "../../output/markdown.ts";
import { pathCode, targetWord, titleOf } from "../../output/session-frame.ts";
import { unknownRecords } from "../../session/coverage.ts";
import type { Session } from "../../session/model.ts";
import { toolCounts } from "../../session/query.ts";
import { activeTime } from "../../session/time.ts";
import { sumOf } from "../../util/collections.ts";
import { count, dayAndTime, duration, fileSize, number } from "../../util/format.ts";
import { excerpt } from "../../util/text.ts";

const MAX_TITLE = 200;

const rowSchema = sessionSchema.extend({
  active_ms: z.number(),
  bytes: z.number(),
  calls: z.number(),
  failures: z.number(),
  skipped_records: z.number(),
});

const listSchema = z.object({
  kind: z.literal("afteraction.sessions/1"),
  project: z.string().nullable(),
  sessions: z.array(rowSchema),
  without_conversation: z.number(),
  not_read: z.number(),
  deleted: z.number().optional(),
  left_out: z
    .object({
      delegated: z.number(),
      unread: z.number(),
      copies: z.number(),
      missing_homes: z.array(z.string()).optional(),
    })
    .optional(),
});

export type SessionRow = z.input<typeof rowSchema>;
type SessionList = Omit<z.input<typeof listSchema>, "kind">;

/** All that the list needs of a session, so that the session itself can be let go. */
export function sessionRow(session: Session): SessionRow {
  const { coverage } = session;
  const tools = toolCounts(session);
  return {
    ...sessionJson(session),
    title: excerpt(titleOf(session), MAX_TITLE),
    active_ms: activeTime(session),
    bytes: coverage.bytes,
    calls: sumOf(tools, ({ calls }) => calls),
    failures: sumOf(tools, ({ failures }) => failures),
    skipped_records: coverage.damaged + unknownRecords(coverage),
  };
}

export function sessionsJson(list: SessionList): string {
  return documentText(listSchema, { kind: "afteraction.sessions/1", ...list });
}

export function sessionsMarkdown(list: SessionList): string {
  const { project, sessions, without_conversation, not_read, deleted, left_out } = list;
  const header = [
    "Session",
    "Last active",
    "Title",
    "Active",
    "Size",
    "Calls",
    "Failures",
    ...(project ? [] : ["Folder"]),
  ];
  const rows = sessions.map((row) => [
    code(targetWord(row), 400),
    dayAndTime(row.end_t),
    code(row.title ?? "", 60),
    duration(row.active_ms),
    fileSize(row.bytes),
    number(row.calls),
    number(row.failures),
    ...(project ? [] : [pathCode({}, row.cwd ?? "")]),
  ]);
  const skipped = sumOf(sessions, (row) => row.skipped_records);
  return largestThatFits(rows.length, (shown) => {
    const more = rows.length - shown + not_read;
    return blocks(
      `# Sessions of ${project ? code(project) : "every project"}`,
      DATA_NOTICE,
      table(header, rows.slice(0, shown)),
      `Coverage: ${count(sessions.length + without_conversation, "transcript")} read, ${number(without_conversation)} without a conversation; ` +
        `${number(skipped)} damaged or unknown records skipped.` +
        (more
          ? ` Not listed: ${count(more, "older one")}; \`afteraction sessions${project ? "" : " --all"} --json\` has them all.`
          : "") +
        (deleted ? ` Not listed, with no transcript any more: ${count(deleted, "session")}.` : "") +
        leftOutNotes(left_out)
          .map((note) => ` ${note}`)
          .join(""),
    );
  });
}
