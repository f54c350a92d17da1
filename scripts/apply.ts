import { applyProposal, parseChoice } from "../lib/features/lessons/landing/apply.ts";
import { applicationJson, applicationMarkdown } from "../lib/features/lessons/landing/outcome.ts";
import { JSON_OPTION, runCommand } from "./cli/command.ts";

runCommand(
  {
    name: "apply",
    summary: "Land the approved findings of a proposal, and drop the others.",
    operands: ["PROPOSAL"],
    options: {
      only: { value: "1,3", help: "The findings to land (default: all that change something)" },
      ...JSON_OPTION,
    },
    example: "afteraction apply 3f9a1c0b7e42 --only 1,3",
  },
  ({ operands: [id = ""], options, host }) => {
    const application = applyProposal(id, parseChoice(options.only), host);
    return options.json ? applicationJson(id, application) : applicationMarkdown(application);
  },
);
