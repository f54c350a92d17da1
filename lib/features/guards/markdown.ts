// A proposed guard with its replay, as Markdown and as the `replay` of `propose --json`.
import * as z from "zod";
import { holdsUntilChecked } from "../../match/match.ts";
import { blocks, bullets, code } from "../../output/markdown.ts";
import { MAX_MESSAGE } from "../../session/guard-signature.ts";
import { OUTCOMES } from "../../session/model.ts";
import { shortId } from "../../session/query.ts";
import { count, number } from "../../util/format.ts";
import { describeGuard } from "./describe.ts";
import { type Example, FIRE_GROUPS, type Replay, totalFires } from "./replay.ts";
import type { Guard } from "./schema.ts";

export const replaySchema = z.object({
  fires: z.number(),
  on_failed: z.number(),
  on_ok: z.number(),
  /** Stops, and calls that never finished. */
  on_other: z.number(),
  sessions: z.number(),
  sessions_fired: z.number(),
  /** Sessions whose record cannot show whether it would have fired. */
  unjudged: z.number().optional(),
  examples: z.array(
    z.object({
      session: z.string(),
      cite: z.string(),
      subject: z.string().optional(),
      outcome: z.enum(OUTCOMES).optional(),
      cause: z.string().optional(),
    }),
  ),
});

export function replayJson(replay: Replay): z.input<typeof replaySchema> {
  const { fires, sessions, sessionsFired, examples } = replay;
  const groups = { on_failed: fires.failed, on_ok: fires.ok, on_other: fires.other };
  return {
    fires: totalFires(replay),
    ...groups,
    sessions,
    sessions_fired: sessionsFired,
    unjudged: replay.unjudged || undefined,
    examples,
  };
}

export function replayBlock(guard: Guard, replay: Replay): string {
  const examples = FIRE_GROUPS.flatMap((group) => replay.examples.filter((example) => example.group === group));
  return blocks(
    `Guard: ${describeGuard(guard, code)} It says ${code(guard.message, MAX_MESSAGE)}`,
    replaySentence(guard, replay),
    replay.unjudged > 0 && `Left out, since the record cannot tell: ${count(replay.unjudged, "session")}.`,
    bullets(examples.map(exampleLine)),
    examples.length < totalFires(replay) &&
      `Listed: ${number(examples.length)} of ${number(totalFires(replay))}, from the latest sessions, one of each outcome to a session.`,
    warningOf(guard, replay),
  );
}

function replaySentence(guard: Guard, replay: Replay): string {
  const { fires, sessions, sessionsFired } = replay;
  const total = `Replayed over ${count(sessions, "session")}, it fires ${count(totalFires(replay), "time")} in ${number(sessionsFired)}`;
  if (guard.on === "unverified" && guard.before === "stop") return `${total}.`;
  const others = fires.other ? `, ${number(fires.other)} on calls that were stopped or never finished` : "";
  return `${total}: ${number(fires.failed)} on calls that failed, ${number(fires.ok)} on calls that succeeded${others}.`;
}

function exampleLine({ session, cite, subject, inLongerLine, outcome, cause }: Example): string {
  const ending = inLongerLine && outcome === "failed" ? "in a line that failed" : outcome === "probe" ? "ok" : outcome;
  const what = subject === undefined ? "stopped unverified" : `${code(subject, 100)} ${ending}`;
  return `${code(`${shortId({ id: session })} ${cite}`)}: ${what}${cause ? `, ${code(cause, 120)}` : ""}`;
}

function warningOf(guard: Guard, replay: Replay): string | undefined {
  const { action } = guard;
  // Sending the agent back once to run a check stops no work.
  if (guard.on === "unverified")
    return holdsUntilChecked(guard) ? missingCheckWarning(replay, Boolean(guard.paths)) : undefined;
  if (replay.fires.ok * 2 <= totalFires(replay)) return undefined;
  const share = `${number(replay.fires.ok)} of ${number(totalFires(replay))}`;
  const effect = action === "deny" ? "blocked" : action === "ask" ? "held up" : "spoken up on";
  return (
    `**Warning: this guard would mostly have ${effect} calls that worked (${share}).** ` +
    "Narrow it, unless success is itself the harm, as with a skipped commit hook."
  );
}

/** That a commit succeeded says nothing of the work in it, so this goes by how the check came out afterwards. */
function missingCheckWarning(replay: Replay, hasPaths: boolean): string | undefined {
  const total = totalFires(replay);
  const harmless = total - replay.borneOut - replay.cited;
  if (harmless * 2 <= total) return undefined;
  return (
    `**Warning: this guard would mostly have blocked work that is not known to be faulty (${number(harmless)} of ${number(total)}).** ` +
    `The check passed at its next run, or the session did not run it again. ${hasPaths ? "Use" : "Narrow it with `paths` or use"} \`warn\`, unless the check must never be skipped.`
  );
}
