import { backtrackReportOf } from "../lib/analysis/backtrack-report/report.ts";
import { saveReport } from "../lib/render/html/report-file.ts";
import { sessionPage } from "../lib/render/html/session/page.ts";
import { resolveTarget } from "../lib/sources/target.ts";
import { LAST_OPTION, runCommand } from "./cli/command.ts";

runCommand(
  {
    name: "report",
    summary: "Draw a session, or a project's recurring problems, as one self-contained HTML file.",
    operands: ["[TARGET]"],
    options: { ...LAST_OPTION, out: { value: "FILE", help: "Where to write it (default: your cache folder)" } },
    example: "afteraction report 19ce1f4c --out session.html",
  },
  ({ operands, options, host }) => {
    const { session } = resolveTarget(operands[0], host);
    return saveReport(sessionPage(backtrackReportOf(session)), session.id, options.out, host);
  },
);
