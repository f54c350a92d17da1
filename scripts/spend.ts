import { resolveTarget } from "../lib/clients/target.ts";
import { SUMMARISER } from "../lib/features/patterns/summariser.ts";
import { spendMarkdown } from "../lib/features/spend/markdown.ts";
import { historySpend, sessionSpend } from "../lib/features/spend/subject.ts";
import { progressOn } from "../lib/output/progress.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, runCommand } from "./cli/command.ts";
import { SCOPE_OPTIONS, scopeOf } from "./cli/scope.ts";

runCommand(
  {
    name: "spend",
    summary: "Show where the money and time went in this project's sessions. With a TARGET or --last, in one session.",
    operands: ["[TARGET]"],
    options: {
      last: { help: "The current session if it holds work, else the project's latest" },
      ...SCOPE_OPTIONS,
      ...JSON_OPTION,
    },
    example: "afteraction spend --since 30d",
  },
  async ({ operands: [wanted], options, host }) => {
    const isOneSession = wanted !== undefined || options.last;
    if (isOneSession && (options.since ?? options.all ?? options.from) !== undefined) {
      throw new UserError("Give either a session or --since, --all and --from, which choose a history, not both.");
    }
    const progress = progressOn(process.stderr);
    const subject = isOneSession
      ? sessionSpend(resolveTarget(wanted, host))
      : historySpend(scopeOf(options, host), host, SUMMARISER, { onProgress: progress.show });
    progress.clear();
    // Its schemas take a while to build.
    if (options.json) return (await import("../lib/features/spend/json.ts")).spendReportJson(subject);
    return spendMarkdown(subject, host);
  },
);
