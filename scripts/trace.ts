import { resolveTarget } from "../lib/clients/target.ts";
import { contextOf } from "../lib/features/patterns/compare.ts";
import { fullTraceJson, outlineJson } from "../lib/features/trace/json.ts";
import { outlineMarkdown, turnMarkdown } from "../lib/features/trace/markdown.ts";
import { outlineOf } from "../lib/features/trace/outline.ts";
import { turnExchange } from "../lib/features/trace/view/exchange.ts";
import { exchangeJson } from "../lib/features/trace/view/json.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, LAST_OPTION, runCommand, wholeNumber } from "./cli/command.ts";

runCommand(
  {
    name: "trace",
    summary: "Outline a session turn by turn, with where to look for what went wrong.",
    operands: ["[TARGET]"],
    options: {
      ...LAST_OPTION,
      turn: { value: "N", help: "Show one turn with its evidence" },
      page: { value: "N", help: "Show a later page of a long output" },
      loose: { help: "Count backtracks by the looser rules, as `backtrack --loose` does" },
      ...JSON_OPTION,
      full: { help: "Print every call, message and finding as JSON, however long" },
    },
    example: "afteraction trace 19ce1f4c --turn 7",
  },
  ({ operands, options, host }) => {
    const turn = wholeNumber("turn", options.turn?.replace(/^#/, ""));
    const page = wholeNumber("page", options.page);
    if (options.full && turn !== undefined) {
      throw new UserError("--full covers the whole session. For one turn as JSON, give --turn with --json.");
    }
    const target = resolveTarget(operands[0], host, { wholeTurns: turn === undefined ? [] : [turn] });
    const { session } = target;
    const { loose } = options;
    if (options.full) return fullTraceJson(session, { loose });
    if (turn !== undefined && options.json) return exchangeJson(session, turnExchange(session, turn));
    const history = session.lacks?.details ? undefined : contextOf(session, host, target.listing);
    const trace = { target, outline: outlineOf(session, { loose }), history };
    if (turn !== undefined) return turnMarkdown(trace, turn, page);
    return options.json ? outlineJson(trace) : outlineMarkdown(trace, page);
  },
);
