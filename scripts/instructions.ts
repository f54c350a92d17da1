import { codingAgents, DEFAULT_AGENT } from "../lib/clients/registry.ts";
import { resolveTarget } from "../lib/clients/target.ts";
import { inventoryOf, searchInventory, withDates } from "../lib/features/instructions/inventory.ts";
import { instructionsJson } from "../lib/features/instructions/json.ts";
import { instructionsMarkdown, rulesMarkdown, searchMarkdown } from "../lib/features/instructions/markdown.ts";
import { datedRules } from "../lib/features/instructions/rules.ts";
import { UserError } from "../lib/util/user-error.ts";
import { oneOf } from "./cli/choice.ts";
import { JSON_OPTION, runCommand, wholeNumber } from "./cli/command.ts";

const AGENTS = codingAgents().map(({ id }) => id);

runCommand(
  {
    name: "instructions",
    summary: "List or search what the agent loads here. With a session, also what its transcript recorded as loaded.",
    operands: ["[SESSION]"],
    options: {
      last: { help: "Take the current session if it holds work, else the project's latest" },
      rules: { help: "List each rule with its line and date, first those that never reach the agent" },
      search: { value: "TEXT", help: "Find the lines that hold TEXT, the most relevant first" },
      client: { value: "NAME", help: `${AGENTS.join(" or ")} (default: the session's, else ${DEFAULT_AGENT.id})` },
      page: { value: "N", help: "Show a later page of a long output" },
      ...JSON_OPTION,
    },
    example: 'afteraction instructions 19ce1f4c --search "npm test"',
  },
  ({ operands: [name], options, host }) => {
    const client = oneOf("client", options.client, AGENTS);
    const phrase = options.search;
    if (phrase?.trim() === "") throw new UserError("--search needs some text to look for.");
    if (phrase && options.rules) throw new UserError("--rules lists them all and --search finds some: give only one.");
    const target = name !== undefined || options.last ? resolveTarget(name, host) : undefined;
    const inventory = inventoryOf(host, target?.session, client);
    const search =
      phrase === undefined
        ? undefined
        : withDates(searchInventory(inventory, phrase), inventory, host, target?.session);
    const rules = options.rules ? datedRules(inventory, host, target?.session) : undefined;
    if (options.json) return instructionsJson(inventory, target?.session, search, rules);
    const listing = { inventory, target, page: wholeNumber("page", options.page) };
    if (rules) return rulesMarkdown(listing, rules);
    return search ? searchMarkdown(listing, search) : instructionsMarkdown(listing);
  },
);
