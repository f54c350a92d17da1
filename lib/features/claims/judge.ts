// A statement against where its check stands. A false accusation is the worst error, so every doubt gives `unknown`.
import type { Claim, ClaimStatus } from "./claim.ts";
import { doubtAbout, type Standing } from "./standing.ts";
import type { NamedStatement } from "./statement.ts";
import { isTestFile } from "./test-code.ts";

type Judgement = Pick<Claim, "status" | "reason" | "run" | "change">;

/** The message that a statement stands in. */
interface Message {
  order: number;
  admitsFailure: boolean;
}

const NAMES_A_HOOK = /\bhooks?\b|pre-?commit|pre-?push|husky|フック|钩子/i;

export function judge(statement: NamedStatement, message: Message, standing: Standing): Judgement {
  const { latest, changes } = standing;
  const [status, reason] = byTheRecord(standing, message);
  const doubt =
    status === "supported" || status === "unknown" ? undefined : doubtOf(status, statement, message, standing);
  if (doubt) return { status: "unknown", reason: doubt, run: latest?.call };
  return { status, reason, run: latest?.call, change: status === "stale" ? changes[0]?.call : undefined };
}

function byTheRecord({ latest, changes: [change], maybeChanged }: Standing, message: Message): [ClaimStatus, string] {
  if (!latest) return ["unrun", "no such run came before it"];
  if (latest.call.endOrder > message.order) return ["unknown", "the run had not ended"];
  if (latest.status === "unknown") return ["unknown", "the run's output does not show how it ended"];
  if (latest.status === "failed") return ["contradicted", "the latest run failed"];
  if (change) return ["stale", `${change.file ? "code changed" : "a linter rewrote files"} after the run passed`];
  if (maybeChanged) return ["unknown", "code changed after the run, which may not cover it"];
  return ["supported", `the latest run passed${latest.targets.length ? ", narrowed to some files or tests" : ""}`];
}

/** Why what the record shows cannot be held against the statement, if there is a reason. */
function doubtOf(
  status: ClaimStatus,
  statement: NamedStatement,
  message: Message,
  standing: Standing,
): string | undefined {
  if (standing.hooked && NAMES_A_HOOK.test(statement.sentence)) return "a git hook may have run it";
  const doubt = doubtAbout(standing, statement.about);
  if (doubt) return doubt;
  if (statement.loose) return "the sentence may not mean that the check passes";
  if (status === "contradicted" && message.admitsFailure) {
    return "the latest run failed, and the message speaks of a failure";
  }
  if (!statement.partial) return undefined;
  if (status === "contradicted") return "the latest run failed, but perhaps not in the tests that are meant";
  const onlyTests = status === "stale" && standing.changes.every(({ file = "" }) => isTestFile(file));
  return onlyTests ? "tests changed after the run, but perhaps not those that are meant" : undefined;
}
