import { fullTraceJson } from "../lib/render/full-trace.ts";
import { resolveTarget } from "../lib/sources/target.ts";
import { JSON_OPTION, LAST_OPTION, runCommand } from "./cli/command.ts";

runCommand(
  {
    name: "trace",
    summary: "Outline a session turn by turn.",
    operands: ["[TARGET]"],
    options: {
      ...LAST_OPTION,
      ...JSON_OPTION,
      full: { help: "Print every call, message and finding as JSON, however long" },
    },
    example: "afteraction trace 19ce1f4c",
  },
  ({ operands, host }) => fullTraceJson(resolveTarget(operands[0], host).session),
);
