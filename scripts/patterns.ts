import { notePatternsRun } from "../lib/features/news/follow.ts";
import { briefMarkdown, patternMarkdown, patternsMarkdown } from "../lib/features/patterns/markdown.ts";
import { patternReport } from "../lib/features/patterns/report.ts";
import { progressOn } from "../lib/output/progress.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, runCommand } from "./cli/command.ts";
import { landedLessons } from "./cli/landed.ts";
import { SCOPE_OPTIONS, scopeOf } from "./cli/scope.ts";

runCommand(
  {
    name: "patterns",
    summary:
      "Say what is most worth changing across this project's sessions. With an ID, show every occurrence of one failure.",
    operands: ["[ID]"],
    options: {
      ...SCOPE_OPTIONS,
      brief: { help: "Only the opening, the themes and a line for each other finding" },
      ...JSON_OPTION,
    },
    example: "afteraction patterns --since 30d",
  },
  async ({ operands: [id], options, host }) => {
    const progress = progressOn(process.stderr);
    const lessons = await landedLessons(host);
    const report = patternReport(scopeOf(options, host), host, { onProgress: progress.show, lessons });
    progress.clear();
    if (report.said.project) notePatternsRun(report.said.project, host);
    const only = report.patterns.find((pattern) => pattern.id === id);
    if (id !== undefined && !only) {
      throw new UserError(
        `No pattern has the id "${id}". \`afteraction patterns\`, with the same options, lists them.`,
      );
    }
    // Its schemas take a while to build.
    if (options.json) return (await import("../lib/features/patterns/json.ts")).patternsJson(report, only);
    if (only) return patternMarkdown(report, only);
    return options.brief ? briefMarkdown(report) : patternsMarkdown(report);
  },
);
