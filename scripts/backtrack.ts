import { resolveTarget } from "../lib/clients/target.ts";
import type { Backtrack } from "../lib/features/backtrack/backtrack.ts";
import { backtrackMarkdown, detailsMarkdown } from "../lib/features/backtrack/markdown.ts";
import { backtrackReportOf } from "../lib/features/backtrack/report.ts";
import { contextOf } from "../lib/features/patterns/compare.ts";
import { count } from "../lib/util/format.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, LAST_OPTION, runCommand } from "./cli/command.ts";

runCommand(
  {
    name: "backtrack",
    summary: "Show where a session wasted effort, and why.",
    operands: ["[TARGET]"],
    options: {
      ...LAST_OPTION,
      loose: { help: "Use the classic rules, unfiltered" },
      detail: { value: "N,N", help: "Show only the detail of the backtracks with these numbers" },
      ...JSON_OPTION,
    },
    example: "afteraction backtrack --last",
  },
  async ({ operands, options, host }) => {
    if (options.json && options.detail !== undefined) {
      throw new UserError("--json holds every backtrack, so it takes no --detail. Give one of the two.");
    }
    const target = resolveTarget(operands[0], host);
    const report = backtrackReportOf(target.session, options);
    const context = { report, target, comparison: contextOf(target.session, host, target.listing) };
    // Its schemas take a while to build.
    if (options.json) return (await import("../lib/features/backtrack/json.ts")).backtrackReportJson(context);
    if (options.detail === undefined) return backtrackMarkdown(context);
    return detailsMarkdown(context, numbered(report.backtracks, options.detail));
  },
);

function numbered(backtracks: Backtrack[], list: string): Backtrack[] {
  return [...new Set(list.split(","))].map((number) => {
    const backtrack = backtracks[Number(number) - 1];
    if (backtrack) return backtrack;
    throw new UserError(
      `There is no backtrack "${number}": this session has ${count(backtracks.length, "backtrack")}. Give --detail numbers such as 1,3.`,
    );
  });
}
