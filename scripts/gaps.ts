import { resolveTarget } from "../lib/clients/target.ts";
import { gapEvidenceOf } from "../lib/features/gaps/evidence.ts";
import { gapsJson } from "../lib/features/gaps/json.ts";
import { gapsMarkdown } from "../lib/features/gaps/markdown.ts";
import { PARTS } from "../lib/features/gaps/parts.ts";
import { UserError } from "../lib/util/user-error.ts";
import { oneOf } from "./cli/choice.ts";
import { JSON_OPTION, LAST_OPTION, runCommand, wholeNumber } from "./cli/command.ts";

runCommand(
  {
    name: "gaps",
    summary: "Gather what a complaint about a session is checked against: claims, messages, skills, hooks and more.",
    operands: ["[TARGET]"],
    options: {
      ...LAST_OPTION,
      about: { value: "WORDS", help: "Also find the places, anywhere in the session, that match these words" },
      part: { value: "NAME", help: `All of one section: ${PARTS.join(", ")}` },
      page: { value: "N", help: "Show a later page of a long output" },
      ...JSON_OPTION,
    },
    example: "afteraction gaps 19ce1f4c --about 'discount total wrong'",
  },
  ({ operands, options, host }) => {
    const part = oneOf("part", options.part, PARTS);
    const page = wholeNumber("page", options.page);
    const { about } = options;
    if (about === undefined ? part === "incident" : !/[\p{L}\p{N}]/u.test(about)) {
      throw new UserError("Give some words of the complaint, as in --about 'delete button'.");
    }
    const evidence = gapEvidenceOf(resolveTarget(operands[0], host), host, about);
    return options.json ? gapsJson(evidence) : gapsMarkdown(evidence, part, page);
  },
);
