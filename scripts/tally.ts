import { quietMarkdown, tallyMarkdown, themeMarkdown } from "../lib/features/said/markdown.ts";
import { themeCalled } from "../lib/features/said/memory.ts";
import { parseTally, tally } from "../lib/features/said/tally.ts";
import { countThemes } from "../lib/features/said/themes.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, runCommand } from "./cli/command.ts";
import { standardInput } from "./cli/input.ts";
import { readSaid } from "./cli/said.ts";
import { SCOPE_OPTIONS, scopeOf } from "./cli/scope.ts";

const EXAMPLE = `afteraction tally <<'END'
read: p3f9a1c p07be42            # the token at the end of each page of \`said\` that was read
themes:
  - name: Asks whether it needs tests
    kind: reminder               # correction, reminder, relay, chore or sent back
    messages: k7d2m x9bq4+       # with +, a folded row's copies too
    patterns: 4be1c0             # optional: rows of \`patterns\` to count with it
  - name: A known theme          # messages are added to it
    remove: t5hw8                # optional, like the next three
    rename: A better name
    merge: Another theme
    drop: false
END`;

runCommand(
  {
    name: "tally",
    summary:
      "Count and remember the themes given as YAML on standard input, and list all. With a NAME, show that one in full.",
    operands: ["[NAME]"],
    options: {
      ...SCOPE_OPTIONS,
      quiet: { help: "Say only how much is sorted, and the count of a theme that was given patterns" },
      ...JSON_OPTION,
    },
    example: EXAMPLE,
  },
  async ({ operands: [name], options, host }) => {
    const scope = scopeOf(options, host);
    const request = parseTally(await standardInput());
    if (request && name !== undefined) throw new UserError("Give either a NAME or themes on standard input, not both.");
    const { said: before, watched } = await readSaid(scope, host);
    const hasPatterns = [...before.memory.themes, ...(request?.themes ?? [])].some(({ patterns }) => patterns.length);
    const rows = hasPatterns
      ? (await import("../lib/features/patterns/report.ts")).patternReport(scope, host).patterns
      : [];
    const said = request ? tally(before, request, { rows, watched }, host) : before;
    const themes = countThemes(said, rows);
    const named = name === undefined ? undefined : themeCalled(said.memory.themes, name);
    const only = themes.find((theme) => theme.name === named?.name);
    if (name !== undefined && !only) {
      throw new UserError(`No theme "${name}" came up in these sessions. \`afteraction tally\` lists those that did.`);
    }
    // Its schemas take a while to build.
    if (options.json) return (await import("../lib/features/said/json.ts")).tallyJson(said, only ? [only] : themes);
    const joined = (request?.themes ?? []).flatMap((theme) => (theme.patterns.length > 0 ? theme.name : []));
    if (options.quiet) return quietMarkdown(said, themes, joined);
    return only ? themeMarkdown(said, only, watched) : tallyMarkdown(said, { themes, watched, rows });
  },
);
