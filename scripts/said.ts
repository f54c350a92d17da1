import { messageMarkdown, saidMarkdown } from "../lib/features/said/listing.ts";
import { messagesIn } from "../lib/features/said/messages.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, runCommand, wholeNumber } from "./cli/command.ts";
import { readSaid } from "./cli/said.ts";
import { SCOPE_OPTIONS, scopeOf } from "./cli/scope.ts";

runCommand(
  {
    name: "said",
    summary: "List what the person typed and is not yet sorted into themes. With an ID, show that message whole.",
    operands: ["[ID]"],
    options: {
      ...SCOPE_OPTIONS,
      sorted: { help: "Also the messages that were sorted before, as --json always does" },
      page: { value: "N", help: "Show that page of a long list" },
      ...JSON_OPTION,
    },
    example: "afteraction said --since 30d",
  },
  async ({ operands: [id], options, host }) => {
    const page = wholeNumber("page", options.page);
    const { said, watched } = await readSaid(scopeOf(options, host), host);
    const messages = messagesIn(said);
    const only = messages.find((message) => message.id === id?.replace(/\+$/, ""));
    if (id !== undefined && !only) {
      throw new UserError(`No message has the id "${id}". \`afteraction said\`, with the same options, lists them.`);
    }
    // Its schemas take a while to build.
    if (options.json) return (await import("../lib/features/said/json.ts")).saidJson(said, only ? [only] : messages);
    return only ? messageMarkdown(only) : saidMarkdown(said, { page, sorted: options.sorted, watched }, host);
  },
);
