import { projectOf } from "../lib/clients/project.ts";
import { codingAgents, DEFAULT_AGENT } from "../lib/clients/registry.ts";
import { audit } from "../lib/features/audit/audit.ts";
import { auditJson } from "../lib/features/audit/json.ts";
import { auditMarkdown, newRulesMarkdown } from "../lib/features/audit/markdown.ts";
import { AUDITS } from "../lib/features/audit/memory.ts";
import { parseRequest } from "../lib/features/audit/request.ts";
import { newAmong } from "../lib/features/audit/rules.ts";
import { inventoryOf } from "../lib/features/instructions/inventory.ts";
import { datedRules } from "../lib/features/instructions/rules.ts";
import { progressOn } from "../lib/output/progress.ts";
import { UserError } from "../lib/util/user-error.ts";
import { oneOf } from "./cli/choice.ts";
import { JSON_OPTION, runCommand, wholeNumber } from "./cli/command.ts";
import { standardInput } from "./cli/input.ts";

const AGENTS = codingAgents().map(({ id }) => id);
const EXAMPLE = `afteraction audit <<'END'
rules:
  - file: CLAUDE.md
    text: Never use console.log     # a phrase of the rule's line
    since: 2026-03-01               # optional: by default, when git first had the phrase
    watch:
      on: edit
      paths: src/**
      adds: console.log(
uncheckable: CLAUDE.md:1-80         # statements that no watch can check
broken: 3fa9c1 07be42               # candidates that were read; also excused and unclear
END`;

runCommand(
  {
    name: "audit",
    summary:
      "Replay a watch for each of your rules, given as YAML on standard input or remembered. With FILE:LINE, show that rule in full.",
    operands: ["[FILE:LINE]"],
    options: {
      new: { help: "List the rules that have no watch and were not called uncheckable" },
      client: { value: "NAME", help: `With --new: whose files, ${AGENTS.join(" or ")} (default: ${DEFAULT_AGENT.id})` },
      page: { value: "N", help: "Show that page of a long list" },
      ...JSON_OPTION,
    },
    example: EXAMPLE,
  },
  async ({ operands: [place], options, host: current }) => {
    const page = wholeNumber("page", options.page);
    const project = projectOf(current.cwd);
    const host = { ...current, cwd: project.checkout };
    if (options.new) {
      if (place !== undefined || options.json) {
        throw new UserError(
          "--new goes only with --client and --page. `afteraction instructions --rules --json` has the rules as JSON.",
        );
      }
      const [inventory, memory] = [
        inventoryOf(host, undefined, oneOf("client", options.client, AGENTS)),
        AUDITS.read(project, host),
      ];
      return newRulesMarkdown(
        newAmong(datedRules(inventory, host), memory),
        inventory,
        memory.rules.length,
        host,
        page,
      );
    }
    if (options.client) throw new UserError("--client goes with --new: a replay takes the sessions of every client.");
    const request = parseRequest(await standardInput());
    const progress = progressOn(process.stderr);
    const result = audit(request, host, progress.show);
    progress.clear();
    const only = place === undefined ? undefined : result.rules.filter(({ file, line }) => `${file}:${line}` === place);
    if (only?.length === 0)
      throw new UserError(`No audited rule stands at ${place}. \`afteraction audit\` lists those that do.`);
    return options.json ? auditJson(result, only) : auditMarkdown(result, { page, only }, host);
  },
);
