import { once } from "node:events";
import { leftOutNotes } from "../lib/clients/left-out.ts";
import { projectOf } from "../lib/clients/project.ts";
import { callLines } from "../lib/features/sessions/export.ts";
import { countDeleted } from "../lib/history/deleted.ts";
import { listingOf, refuseIfEmpty } from "../lib/history/scope.ts";
import { readSessions } from "../lib/history/walk.ts";
import { progressOn } from "../lib/output/progress.ts";
import { workOf } from "../lib/session/query.ts";
import { count } from "../lib/util/format.ts";
import { runCommand } from "./cli/command.ts";
import { outputStream } from "./cli/output.ts";
import { SCOPE_OPTIONS, scopeOf } from "./cli/scope.ts";

runCommand(
  {
    name: "export",
    summary: "Print one redacted line of JSON for each tool call in this project's sessions.",
    operands: [],
    options: SCOPE_OPTIONS,
    example: "afteraction export --all --since 30d > calls.jsonl",
  },
  async ({ options, host }) => {
    const { stderr } = process;
    const stdout = outputStream();
    const scope = scopeOf(options, host);
    const progress = progressOn(stderr);
    const total = { calls: 0, read: 0, unreadable: 0, damaged: 0 };
    const { transcripts, leftOut } = listingOf(scope, host);
    const deleted = countDeleted(scope, host, transcripts);
    if (transcripts.length + deleted === 0) refuseIfEmpty(scope, host);
    // Lines that scroll by on the terminal are progress enough.
    for (const { session, isNew } of readSessions(transcripts, stdout.isTTY ? undefined : progress.show)) {
      total[session ? "read" : "unreadable"]++;
      if (!session) continue;
      const calls = session.lacks?.details
        ? []
        : workOf(session).filter((call) => call.at >= (scope.since ?? 0) && isNew(call));
      total.calls += calls.length;
      total.damaged += session.coverage.damaged;
      for (const line of callLines(session, calls, session.cwd && projectOf(session.cwd).root)) {
        if (!stdout.write(`${line}\n`)) await once(stdout, "drain");
      }
    }
    progress.clear();
    if (stderr.isTTY || total.unreadable || total.damaged || deleted || leftOut) {
      console.error(
        `Coverage: ${count(total.calls, "call")} from ${count(total.read, "transcript")}; ` +
          `${count(total.unreadable, "unreadable transcript")} and ${count(total.damaged, "damaged record")} skipped.` +
          (deleted ? ` Not exported, with no transcript any more: ${count(deleted, "session")}.` : "") +
          leftOutNotes(leftOut)
            .map((note) => ` ${note}`)
            .join(""),
      );
    }
    return undefined;
  },
);
