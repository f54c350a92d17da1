import { howToRunByHand } from "../lib/features/lessons/landing/approval.ts";
import { discardPending, readPending } from "../lib/features/lessons/proposal/pending.ts";
import { discardedJson, previewJson, previewMarkdown } from "../lib/features/lessons/proposal/preview.ts";
import { propose } from "../lib/features/lessons/proposal/propose.ts";
import { progressOn } from "../lib/output/progress.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, runCommand } from "./cli/command.ts";
import { standardInput } from "./cli/input.ts";

// In block style, because Claude Code asks for permission when a here-document has quotes between braces.
const EXAMPLE = `afteraction propose <<'END'
session: 19ce1f4c
findings:
  - kind: drift                  # mistake, friction, drift or save
    summary: Used yarn in an npm project
    evidence:                    # a piece may name its own session
      - at: "#2"
        quote: use npm, not yarn
    change:                      # optional; paths start at the project's root
      - file: CLAUDE.md
        section: Commands
        add: Use npm, not yarn.
      - file: CLAUDE.md          # or remove: TEXT, or create: TEXT for a new rule file or skill
        replace: yarn test
        with: npm test
    guard:                       # optional
      on: command
      program: yarn
      action: deny
      message: Use npm ci.
  - summary: The old rule was too vague
    reword: LESSON               # or retire: LESSON, or strengthen: LESSON with a guard
    to: Run npm ci, never yarn.
END`;

runCommand(
  {
    name: "propose",
    summary: "Verify findings given as YAML on standard input, and preview their changes. Changes nothing.",
    operands: [],
    options: { ...JSON_OPTION, discard: { value: "PROPOSAL", help: "Forget a proposal that was turned down" } },
    example: EXAMPLE,
  },
  async ({ options: { json, discard }, host }) => {
    if (discard !== undefined) {
      const discarded = discardPending(discard, host);
      if (readPending(discard, host)) {
        const byHand = howToRunByHand(["propose", "--discard", discard], host);
        throw new UserError(
          `The proposal lies where this command cannot delete it, and expires within a day. ${byHand}`,
        );
      }
      if (json) return discardedJson(discard, discarded);
      return discarded ? "The proposal is dropped, and kept nowhere." : "No such proposal is waiting.";
    }
    const input = await standardInput();
    const progress = progressOn(process.stderr);
    try {
      const preview = propose(input, host, progress.show);
      return json ? previewJson(preview) : previewMarkdown(preview);
    } finally {
      progress.clear();
    }
  },
);
