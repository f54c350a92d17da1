// Whether a failed run is a failure of the very thing that a statement says passes.
import { compiles } from "../../shell/check-status.ts";
import { isFormatter } from "../../shell/checks.ts";
import { type CheckRun, checksRunBy } from "./runs.ts";
import { type NamedStatement, TOOL_NAMES } from "./wording.ts";

const A_TOOL = new RegExp(`\\b(?:${Object.values(TOOL_NAMES).join("|")}|vet)\\b`, "gi");
const SPEAKS_OF_LAYOUT = /format|fmt|prettier|black|style/i;

/** Why the run's failure may leave the statement true, if there is a reason. */
export function doubtAboutFailure(statement: NamedStatement, run: CheckRun): string | undefined {
  const { about, partial, sentence } = statement;
  if (partial)
    return `the latest run failed, but perhaps not in the ${about === "tests" ? "tests that are" : "part that is"} meant`;
  if (namesOtherTool(sentence, run) || (isFormatter(run.name) && !SPEAKS_OF_LAYOUT.test(sentence))) {
    return "the latest run failed, but in another tool than the one that is meant";
  }
  return compiles(about) && sharesBlame(run) ? "the run failed, but perhaps in another of its checks" : undefined;
}

/** As "Clippy is clean" does after `cargo fmt --check` failed. A task may run any tool, so its output is asked too. */
function namesOtherTool(sentence: string, { kind, name, call, row }: CheckRun): boolean {
  const ofKind = new RegExp(`^(?:${TOOL_NAMES[kind]}${kind === "lint" ? "|vet" : ""})$`, "i");
  const tools = (sentence.match(A_TOOL) ?? []).filter((tool) => ofKind.test(tool));
  const ran = `${name} ${row?.check ? (row.called ?? "") : call.output}`.toLowerCase();
  // Test runners seldom print their own name.
  const canTell = row?.check !== undefined || kind !== "tests";
  return canTell && tools.length > 0 && !tools.some((tool) => ran.includes(tool.toLowerCase()));
}

/** Linters and test runners word their errors as a compiler does, so of several checks any may have printed them. */
function sharesBlame(run: CheckRun): boolean {
  const runs = checksRunBy(run.call);
  const others = run.presumed ? runs : runs.slice(runs.indexOf(run) + 1).filter(({ name }) => name !== run.name);
  return others.some(({ kind, status }) => !compiles(kind) && status !== "passed");
}
