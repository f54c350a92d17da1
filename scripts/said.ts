import { messagesMarkdown, saidMarkdown } from "../lib/features/said/listing.ts";
import { messagesIn } from "../lib/features/said/messages.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, runCommand, wholeNumber } from "./cli/command.ts";
import { readSaid } from "./cli/said.ts";
import { SCOPE_OPTIONS, scopeOf } from "./cli/scope.ts";

runCommand(
  {
    name: "said",
    summary: "List what the person typed and is not yet sorted into themes. With IDs, show those messages whole.",
    operands: ["[ID …]"],
    options: {
      ...SCOPE_OPTIONS,
      sorted: { help: "Also the messages that were sorted before, as --json always does" },
      page: { value: "N", help: "Show that page of a long list" },
      ...JSON_OPTION,
    },
    example: "afteraction said --since 30d",
  },
  async ({ operands: ids, options, host }) => {
    const page = wholeNumber("page", options.page);
    const { said, watched } = await readSaid(scopeOf(options, host), host);
    const messages = messagesIn(said);
    const byId = new Map(messages.map((message) => [message.id, message]));
    const asked = [...new Set(ids.flatMap((id) => id.match(/[^\s,+]+/g) ?? [id]))];
    const chosen = asked.flatMap((id) => byId.get(id) ?? []);
    const unknown = asked.filter((id) => !byId.has(id)).map((id) => `"${id}"`);
    if (unknown.length > 0) {
      throw new UserError(
        `No message has the id ${unknown.join(" or ")}. \`afteraction said\`, with the same options, lists them.`,
      );
    }
    // Its schemas take a while to build.
    if (options.json)
      return (await import("../lib/features/said/json.ts")).saidJson(said, ids.length ? chosen : messages);
    return ids.length ? messagesMarkdown(chosen) : saidMarkdown(said, { page, sorted: options.sorted, watched }, host);
  },
);
