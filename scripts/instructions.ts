import { resolveTarget } from "../lib/clients/target.ts";
import { instructionsJson } from "../lib/features/instructions/json.ts";
import { instructionsMarkdown, searchMarkdown } from "../lib/features/instructions/markdown.ts";
import { searchSurvey, surveyOf } from "../lib/features/instructions/survey.ts";
import { UserError } from "../lib/util/user-error.ts";
import { oneOf } from "./cli/choice.ts";
import { JSON_OPTION, runCommand, wholeNumber } from "./cli/command.ts";

runCommand(
  {
    name: "instructions",
    summary: "List or search what the agent loads here. With a session, also what its transcript recorded as loaded.",
    operands: ["[SESSION]"],
    options: {
      last: { help: "Take the current session if it holds work, else the project's latest" },
      search: { value: "TEXT", help: "Find the lines that hold TEXT, the most telling first" },
      client: { value: "NAME", help: "claude or codex (default: the session's, else claude)" },
      page: { value: "N", help: "Show a later page of a long output" },
      ...JSON_OPTION,
    },
    example: 'afteraction instructions 19ce1f4c --search "npm test"',
  },
  ({ operands: [name], options, host }) => {
    const client = oneOf("client", options.client, ["claude", "codex"]);
    const phrase = options.search;
    if (phrase?.trim() === "") throw new UserError("--search needs some text to look for.");
    const target = name !== undefined || options.last ? resolveTarget(name, host) : undefined;
    const survey = surveyOf(host, target?.session, client);
    const search = phrase === undefined ? undefined : searchSurvey(survey, phrase);
    if (options.json) return instructionsJson(survey, target?.session, search);
    const listing = { survey, target, page: wholeNumber("page", options.page) };
    return search ? searchMarkdown(listing, search) : instructionsMarkdown(listing);
  },
);
