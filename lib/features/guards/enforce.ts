// Answers one hook: which guards fire now, and what the agent and the person are told.
import { mkdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { HookAnswer, HookInput } from "../../clients/hooks.ts";
import { checkoutsOf, projectOf } from "../../clients/project.ts";
import { checkLearner } from "../../clients/project-checks.ts";
import { fires, type Memory, type Occasion } from "../../match/match.ts";
import { MAX_MESSAGE, signed } from "../../session/guard-signature.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { startFolderOf } from "../../shell/writes.ts";
import { namesIn, statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { once } from "../../util/memoize.ts";
import { excerpt } from "../../util/text.ts";
import { APPROVE, noteWaiting, useApproval, WAIT_FOR_APPROVAL } from "../../util/typed-approval.ts";
import { type BrokenGuard, hookCachePath, type LiveGuard, loadGuards, safeName } from "./load.ts";
import { PRESENT } from "./present.ts";

/** Matching stops here, whatever the guards and the command hold. Twenty real guards take about a millisecond. */
const TIME_LIMIT_MS = 2000;
/** The client moves a hook's text to a file past 10,000 characters. */
const MAX_MESSAGES = 8;
const MAX_PROBLEM = 200;
const KEY_DIGITS = 32;
/** Remembered once the person has been told that a guard is broken. */
const REPORTED = "told";

/** As long as Claude Code keeps a session that could be resumed. */
const MEMORY_KEPT_MS = 30 * 24 * 60 * 60_000;

export async function enforceGuards(input: HookInput, roots: string[], host: Host): Promise<HookAnswer> {
  const occasions = occasionsOf(input);
  const [first] = occasions;
  if (!first) return {};
  const sessionId = input.sessionId ?? "unknown";
  const { guards, broken } = await loadGuards(roots, host);
  if ("call" in first) {
    // Few calls are asked whether they run a check, and the answer takes reading the project's task files.
    Object.defineProperty(first.call, "learnt", { get: once(() => checkLearner()(first.call, roots[0]) ?? []) });
  }
  const checkouts = roots.flatMap(checkoutsAround);
  const deadline = Date.now() + TIME_LIMIT_MS;
  const fired = guards.filter(({ lesson, file, guard }) => {
    try {
      if (Date.now() > deadline) throw new Error("the guards before it took too long");
      const kept = memoryOf(host, sessionId, lesson);
      const memory = input.result?.provesNothing ? { ...kept, clear: () => false } : kept;
      return occasions.some((occasion) => fires(guard, occasion, checkouts, memory));
    } catch (error) {
      broken.push({ file, problem: (error as Error).message });
      return false;
    }
  });
  const usual = answerFor(fired, first.moment);
  const answer = input.canAsk ? usual : await askedByReply(usual, input, host);
  const notices = broken.filter((fault) => shouldReport(fault, host, sessionId)).map(brokenNotice);
  return { ...answer, notice: lines([answer.notice ?? [], notices].flat()) };
}

function occasionsOf({ moment, call, result, cwd, agentId, sentBack, delegating, ended }: HookInput): Occasion[] {
  if (moment === "ended") return ended.map((task) => ({ moment, ...task }));
  // An agent that was sent back once may stop, whatever it has edited since.
  if (moment === "stop") return sentBack ? [] : [{ moment, delegating }];
  if (!moment || !call) return [];
  if (moment === "before") return [{ moment, call: { ...call, agentId, cwd }, present: PRESENT }];
  const start = call.cwd ?? (cwd && startFolderOf(segmentsIn(call), cwd));
  return result ? [{ moment, call: { ...call, ...result, agentId, cwd: start } }] : [];
}

function checkoutsAround(root: string): string[] {
  return [root, ...checkoutsOf(projectOf(root))];
}

function answerFor(fired: LiveGuard[], moment: Occasion["moment"]): HookAnswer {
  const said = (...actions: string[]): string | undefined =>
    lines(
      fired
        .filter(({ guard }) => actions.includes(guard.action))
        .map(({ lesson, guard }) => signed(lesson, excerpt(guard.message, MAX_MESSAGE))),
    );
  const denial = said("deny");
  // Whatever a stopping agent is told sends it back to work, so there the warning is the person's.
  if (moment === "stop")
    return { objection: denial ? { decision: "deny", reason: denial } : undefined, notice: said("warn") };
  if (denial) return { objection: { decision: "deny", reason: said("deny", "ask", "warn") ?? denial } };
  const question = said("ask");
  return { objection: question ? { decision: "ask", reason: question } : undefined, context: said("ask", "warn") };
}

/** Where a hook cannot ask, the call is stopped until the person approves it, and then passes once. */
async function askedByReply(answer: HookAnswer, { call, sessionId = "" }: HookInput, host: Host): Promise<HookAnswer> {
  const { objection, context } = answer;
  if (objection?.decision !== "ask" || !call) return answer;
  const { hashOf } = await import("../../util/hash.ts");
  const key = hashOf(JSON.stringify([call.cwd, call.command ?? call.input]), KEY_DIGITS);
  // Each call is a topic of its own, so that several can wait at once.
  if (useApproval(key, key, sessionId, host)) return { context };
  const subject = call.command ?? [...new Set(call.edits?.map(({ file }) => file))].join(", ");
  let reply = `Reply \`${APPROVE}\` to allow it once.`;
  try {
    noteWaiting(key, [key], sessionId, host);
  } catch (error) {
    reply = `It cannot be approved: ${excerpt((error as Error).message, MAX_PROBLEM)}`;
  }
  return {
    objection: { decision: "deny", reason: `${context}\n${WAIT_FOR_APPROVAL}` },
    notice: `${objection.reason}\nStopped: ${excerpt(subject, MAX_MESSAGE)}\n${reply}`,
  };
}

/** The person hears of a broken guard once in a session, or every time where that cannot be remembered. */
function shouldReport({ file }: BrokenGuard, host: Host, sessionId: string): boolean {
  const memory = memoryOf(host, sessionId, basename(file, ".md"));
  if (memory.names().includes(REPORTED)) return false;
  try {
    memory.set(REPORTED);
  } catch {
    // It is said again next time.
  }
  return true;
}

function brokenNotice({ file, problem }: BrokenGuard): string {
  return `afteraction: the guard in ${excerpt(file, MAX_PROBLEM)} is off (${excerpt(problem, MAX_PROBLEM)}).`;
}

function lines(texts: string[]): string | undefined {
  const more = texts.length > MAX_MESSAGES ? [`(and ${texts.length - MAX_MESSAGES} more)`] : [];
  return [...texts.slice(0, MAX_MESSAGES), ...more].join("\n") || undefined;
}

/**
 * What one lesson's guard remembers within a session, as empty files in the cache: the client writes the transcript
 * too late for that. Removing a file is atomic, so of two parallel hooks only one fires. `set` throws when the cache
 * cannot be written.
 */
function memoryOf(host: Host, sessionId: string, lesson: string): Memory {
  const folder = hookCachePath(host, sessionId);
  const prefix = `${lesson}.`;
  const fileOf = (name: string): string => join(folder, prefix + safeName(name));
  return {
    names: () => namesIn(folder).flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : [])),
    set(name) {
      const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
      writeFileSync(fileOf(name), "");
      if (isNew) removeOldSessions(dirname(folder), host.now);
    },
    clear(name) {
      try {
        unlinkSync(fileOf(name));
        return true;
      } catch {
        return false;
      }
    },
  };
}

function removeOldSessions(sessions: string, now: number): void {
  for (const folder of namesIn(sessions).map((name) => join(sessions, name))) {
    if (now - (statOf(folder)?.mtimeMs ?? now) > MEMORY_KEPT_MS) rmSync(folder, { recursive: true, force: true });
  }
}
