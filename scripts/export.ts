import { once } from "node:events";
import { callsIn } from "../lib/history/calls.ts";
import { transcriptsIn } from "../lib/history/scope.ts";
import { callLines } from "../lib/render/export.ts";
import { progressOn } from "../lib/render/progress.ts";
import { projectOf } from "../lib/sources/project.ts";
import { count } from "../lib/text/format.ts";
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
    // Lines that scroll by on the terminal are progress enough.
    for (const { session, calls } of callsIn(
      transcriptsIn(scope, host),
      scope.since,
      stdout.isTTY ? undefined : progress.show,
    )) {
      total[session ? "read" : "unreadable"]++;
      if (!session) continue;
      total.calls += calls.length;
      total.damaged += session.coverage.damaged;
      for (const line of callLines(session, calls, session.cwd && projectOf(session.cwd).root)) {
        if (!stdout.write(`${line}\n`)) await once(stdout, "drain");
      }
    }
    progress.clear();
    if (stderr.isTTY || total.unreadable || total.damaged) {
      console.error(
        `Coverage: ${count(total.calls, "call")} from ${count(total.read, "transcript")}; ` +
          `${count(total.unreadable, "unreadable transcript")} and ${count(total.damaged, "damaged record")} skipped.`,
      );
    }
    return undefined;
  },
);
