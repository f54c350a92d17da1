import { checkupOf } from "../lib/features/doctor/checkup.ts";
import { doctorJson, doctorMarkdown } from "../lib/features/doctor/output.ts";
import { JSON_OPTION, runCommand } from "./cli/command.ts";
import { installation } from "./cli/installation.ts";

runCommand(
  {
    name: "doctor",
    summary: "Show where transcripts are looked for, whether they can be read, and how long they are kept.",
    operands: [],
    options: JSON_OPTION,
    example: "afteraction doctor",
  },
  ({ options, host }) => {
    const checkup = checkupOf(host, installation());
    return options.json ? doctorJson(checkup) : doctorMarkdown(checkup);
  },
);
