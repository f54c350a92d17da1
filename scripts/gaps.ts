import { resolveTarget } from "../lib/clients/target.ts";
import { gapEvidenceOf } from "../lib/features/gaps/evidence.ts";
import { gapsJson } from "../lib/features/gaps/json.ts";
import { gapsMarkdown } from "../lib/features/gaps/markdown.ts";
import { PARTS } from "../lib/features/gaps/sections.ts";
import { oneOf } from "./cli/choice.ts";
import { JSON_OPTION, LAST_OPTION, runCommand, wholeNumber } from "./cli/command.ts";

runCommand(
  {
    name: "gaps",
    summary: "Gather what a complaint about a session is checked against: claims, messages, skills, hooks and more.",
    operands: ["[TARGET]"],
    options: {
      ...LAST_OPTION,
      part: { value: "NAME", help: `All of one section: ${PARTS.join(", ")}` },
      page: { value: "N", help: "Show a later page of a long output" },
      ...JSON_OPTION,
    },
    example: "afteraction gaps 19ce1f4c --part skills",
  },
  ({ operands, options, host }) => {
    const part = oneOf("part", options.part, PARTS);
    const page = wholeNumber("page", options.page);
    const evidence = gapEvidenceOf(resolveTarget(operands[0], host), host);
    return options.json ? gapsJson(evidence) : gapsMarkdown(evidence, part, page);
  },
);
