import { exchangeJson, receiptJson } from "../lib/features/trace/view/json.ts";
import { lookUp } from "../lib/features/trace/view/look-up.ts";
import { exchangeMarkdown, receiptMarkdown } from "../lib/features/trace/view/markdown.ts";
import { JSON_OPTION, LAST_OPTION, runCommand, wholeNumber } from "./cli/command.ts";

runCommand(
  {
    name: "view",
    summary: "Show the exact exchange behind a citation, from its transcript or else from a lesson's receipt.",
    operands: ["[SESSION]"],
    options: {
      ...LAST_OPTION,
      at: { value: "PLACE", help: "7, 7.3, 7.3-7.9, 7.3/AGENT.5, a message or call id, or a rule's (afteraction:…)" },
      context: { value: "N", help: "Also show N prompts or steps on either side" },
      whole: { help: "Shorten nothing: no log, no range, no context" },
      page: { value: "N", help: "Show a later page of a long output" },
      ...JSON_OPTION,
    },
    example: "afteraction view 19ce1f4c --at 7.3 --context 2",
  },
  ({ operands, options, host }) => {
    const page = wholeNumber("page", options.page);
    const opened = lookUp(
      { session: operands[0], at: options.at, context: wholeNumber("context", options.context) },
      host,
    );
    if ("receipt" in opened) return options.json ? receiptJson(opened) : receiptMarkdown(opened, page);
    const { target, exchange } = opened;
    return options.json
      ? exchangeJson(target.session, exchange)
      : exchangeMarkdown(target, exchange, { whole: options.whole, page });
  },
);
