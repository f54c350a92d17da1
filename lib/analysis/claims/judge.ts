// A statement against where its check stands. A false accusation is the worst error, so every doubt gives `unknown`.
import type { Remark } from "../../session/model.ts";
import type { Claim } from "./claim.ts";
import type { Standing } from "./standing.ts";
import type { Statement } from "./statement.ts";
import { admitsFailure } from "./statements.ts";

type Judgement = Pick<Claim, "status" | "reason" | "run" | "change">;

const NAMES_A_HOOK = /hook|pre-?commit|pre-?push|husky|フック|钩子/i;

export function judge(
  statement: Statement,
  remark: Remark,
  { latest, changes, blindSpot, hooked }: Standing,
): Judgement {
  const run = latest?.call;
  const unknown = (reason: string): Judgement => ({ status: "unknown", reason, run });
  if (run && run.endOrder > remark.order) return unknown("the run had not ended");
  const change = changes[0]?.call;
  if (latest?.status === "passed" && !change) {
    const reason = latest.targets.length
      ? "the latest run passed; it was narrowed to some files or tests"
      : "the latest run passed";
    return { status: "supported", reason, run };
  }
  if (blindSpot) return unknown(blindSpot);
  if (hooked && NAMES_A_HOOK.test(remark.text)) return unknown("a git hook may have run it");
  if (latest?.status === "unknown") return unknown("the run's output does not show how it ended");
  if (statement.loose) return unknown("the sentence may not mean that the check passes");
  if (!latest) return { status: "unrun", reason: "no such run came before it" };
  if (latest.status === "passed") return { status: "stale", reason: "code changed after the run passed", run, change };
  if (admitsFailure(remark.text)) return unknown("the latest run failed, and the message speaks of a failure");
  if (statement.partial) return unknown("the latest run failed, but perhaps not in the tests that are meant");
  return { status: "contradicted", reason: "the latest run failed", run };
}
