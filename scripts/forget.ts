import { forget, forgetJson, forgetMarkdown } from "../lib/features/forget/forget.ts";
import { timeAgo } from "../lib/util/age.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, runCommand } from "./cli/command.ts";

runCommand(
  {
    name: "forget",
    summary: "Remove what afteraction has kept of this project's sessions, or of the one whose id starts with ID.",
    operands: ["[ID]"],
    options: {
      before: { value: "AGE", help: "Only sessions that ended before then: 30d, 6mo or a day such as 2026-03-01" },
      all: { help: "Every project, not only this one" },
      "dry-run": { help: "Say what would be removed, and remove nothing" },
      ...JSON_OPTION,
    },
    example: "afteraction forget --before 6mo",
  },
  ({ operands: [session], options, host }) => {
    // An unset shell variable must not come to mean the whole project.
    if (session?.trim() === "") throw new UserError("The ID is empty. Leave it out to forget the whole project.");
    if (session && (options.all || options.before !== undefined)) {
      throw new UserError("Give either an ID or --all and --before, not both.");
    }
    const before = options.before === undefined ? undefined : timeAgo(options.before, host.now, "--before");
    const dryRun = options["dry-run"] === true;
    const forgotten = forget({ all: options.all, session, before, dryRun }, host);
    return options.json ? forgetJson(forgotten, dryRun) : forgetMarkdown(forgotten, dryRun);
  },
);
