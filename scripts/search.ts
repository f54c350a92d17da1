import { projectOf } from "../lib/clients/project.ts";
import { CLAIM_STATUSES, UNSUPPORTED } from "../lib/features/claims/claims.ts";
import { type Measurement, measureFrequencies, measureTextFrequency, rateOf } from "../lib/features/gaps/frequency.ts";
import type { Query } from "../lib/features/gaps/search.ts";
import { measureMatches, parseMatcher } from "../lib/features/gaps/search-matches.ts";
import { searchJson, searchMarkdown } from "../lib/features/gaps/search-report.ts";
import type { LedgerEntry } from "../lib/features/lessons/ledger/gap.ts";
import { entryNamed, ledgerProblem, readLedger } from "../lib/features/lessons/ledger/ledger-file.ts";
import { refuseIfEmpty } from "../lib/history/scope.ts";
import { CHECK_KINDS } from "../lib/shell/programs.ts";
import type { Host } from "../lib/util/host.ts";
import { UserError } from "../lib/util/user-error.ts";
import { oneOf } from "./cli/choice.ts";
import { type Invocation, JSON_OPTION, runCommand } from "./cli/command.ts";
import { standardInput } from "./cli/input.ts";

const OPTIONS = {
  by: { value: "WHO", help: "Look for TEXT only in what the person or the agent said" },
  command: { value: "WORDS", help: "Runs of this command in any spelling, such as `git push -f`" },
  error: { value: "TEXT", help: "Failed or blocked calls whose output has this; may go with --command" },
  claim: { value: "STATUS", help: `Claims that a check passes: unsupported, ${CLAIM_STATUSES.join(", ")}` },
  check: { value: "KIND", help: `Only claims about ${CHECK_KINDS.join(", ")}` },
  bypassed: { help: "Git hooks that were skipped, tests that were skipped or deleted, and checks that were weakened" },
  match: { help: "Where a guard's matcher fires, given as YAML on standard input: `on: edit`, `paths`, `adds`…" },
  gap: { value: "NAME", help: "Also count the sessions that the ledger has for this gap" },
  ...JSON_OPTION,
};

runCommand(
  {
    name: "search",
    summary: "Count the project's sessions in which something was said, run, failed, claimed or bypassed.",
    operands: ["[TEXT]"],
    options: OPTIONS,
    example: "afteraction search --claim unsupported --check tests",
  },
  async ({ operands: [text], options, host }) => {
    const query = queryOf(text, options) ?? { by: "call", matcher: parseMatcher(await standardInput()) };
    const { root, checkout } = projectOf(host.cwd);
    const entry = options.gap === undefined ? undefined : ledgerEntry(checkout, options.gap);
    const { frequencies, searched, coverage } = measure(query, host);
    // Says where it looked when there is no history, unless the ledger has outlived it.
    if (!entry && !coverage.files && !coverage.deleted) refuseIfEmpty({}, host);
    const [frequency = { query, sessions: [] }] = frequencies;
    const result = { root, frequency, rate: rateOf(frequency, searched, entry), entry, coverage };
    return options.json ? searchJson(result) : searchMarkdown(result);
  },
);

function measure(query: Query, host: Host): Measurement {
  if (query.by === "text") return measureTextFrequency(query, host);
  return query.by === "call" && query.matcher ? measureMatches(query.matcher, host) : measureFrequencies([query], host);
}

/** Undefined where it is still to be read from standard input. */
function queryOf(text: string | undefined, options: Invocation<typeof OPTIONS>["options"]): Query | undefined {
  const { by, command, error, claim, check, bypassed, match } = options;
  if ([text, command, error].some((words) => words?.trim() === ""))
    throw new UserError("Give some words to search for.");
  if ([text, command ?? error, claim, bypassed, match].filter(Boolean).length !== 1) {
    throw new UserError(
      "Search by one of TEXT, --command or --error, --claim, --bypassed and --match. See `afteraction search --help`.",
    );
  }
  if (by && !text) throw new UserError("--by goes with a TEXT to search for.");
  if (check && !claim) throw new UserError("--check goes with --claim.");
  if (text) return { by: "text", text, speaker: oneOf("by", by, ["person", "agent"]) };
  if (match) return undefined;
  if (bypassed) return { by: "bypass" };
  const status = oneOf("claim", claim, ["unsupported", ...CLAIM_STATUSES]);
  if (!status) return { by: "call", command, error };
  return {
    by: "claim",
    statuses: status === "unsupported" ? UNSUPPORTED : [status],
    check: oneOf("check", check, CHECK_KINDS),
  };
}

function ledgerEntry(checkout: string, name: string): LedgerEntry {
  const ledger = readLedger(checkout);
  const entry = entryNamed(ledger, name)?.entry;
  if (entry) return entry;
  throw new UserError(
    ledgerProblem(ledger) ?? `The ledger has no gap "${name}". \`afteraction gaps --part frequency\` lists them.`,
  );
}
