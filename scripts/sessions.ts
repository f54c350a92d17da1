import { readTranscript, searchedFolders } from "../lib/clients/catalog.ts";
import { projectOf } from "../lib/clients/project.ts";
import { homeVariables } from "../lib/clients/registry.ts";
import { byLastActivity } from "../lib/clients/target.ts";
import { type SessionRow, sessionRow, sessionsJson, sessionsMarkdown } from "../lib/features/sessions/list.ts";
import { countDeleted } from "../lib/history/deleted.ts";
import { listingOf } from "../lib/history/scope.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, runCommand, wholeNumber } from "./cli/command.ts";

/** Each listed session is read whole to count its failures. */
const LISTED_BY_DEFAULT = 50;

runCommand(
  {
    name: "sessions",
    summary: "List this project's sessions, the latest first.",
    operands: [],
    options: {
      all: { help: "List the sessions of every project" },
      limit: { value: "N", help: `List at most N (default: ${LISTED_BY_DEFAULT}, and all with --json)` },
      ...JSON_OPTION,
    },
    example: "afteraction sessions --all --limit 10",
  },
  ({ options, host }) => {
    const project = options.all ? undefined : projectOf(host.cwd);
    const limit = wholeNumber("limit", options.limit) ?? (options.json ? Infinity : LISTED_BY_DEFAULT);
    const { transcripts, leftOut } = listingOf({ all: options.all }, host);
    const sessions: SessionRow[] = [];
    let read = 0;
    for (const transcript of byLastActivity(transcripts)) {
      if (sessions.length === limit) break;
      read++;
      const session = readTranscript(transcript);
      if (session?.turns.length) sessions.push(sessionRow(session));
    }
    const list = {
      project: project?.root ?? null,
      sessions: sessions.sort((a, b) => b.end_t - a.end_t),
      without_conversation: read - sessions.length,
      not_read: transcripts.length - read,
      deleted: countDeleted({ all: options.all }, host, transcripts) || undefined,
      left_out: leftOut,
    };
    if (options.json) return sessionsJson(list);
    if (sessions.length + list.not_read > 0 || list.deleted) return sessionsMarkdown(list);
    throw new UserError(
      `No session${project ? ` of ${project.root}` : ""} was found in ${searchedFolders(host).join(" or ")}. ` +
        `${project ? "Run this in the project's folder, add --all for every project, or set" : "Set"} ` +
        `${homeVariables()} if your transcripts lie elsewhere.`,
    );
  },
);
