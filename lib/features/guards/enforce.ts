// Answers one hook: which guards fire now, and what the agent and the person are told.

import { mkdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { HookAnswer, HookInput } from "../../clients/claude/hooks.ts";
import { checkoutsOf, projectOf } from "../../clients/project.ts";
import { fires, type Memory, type Occasion } from "../../match/match.ts";
import { MAX_MESSAGE, signed } from "../../session/guard-signature.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { startFolderOf } from "../../shell/writes.ts";
import { namesIn, statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { cacheFolder } from "../../util/private-files.ts";
import { excerpt } from "../../util/text.ts";
import { type BrokenGuard, type LiveGuard, loadGuards } from "./load.ts";

/** Matching stops here, whatever the guards and the command hold. Twenty real guards take about a millisecond. */
const TIME_LIMIT_MS = 2000;
/** The client moves a hook's text to a file past 10,000 characters. */
const MAX_SAID = 8;
const MAX_PROBLEM = 200;
const TOLD = "told";

/** As long as Claude Code keeps a session that could be resumed. */
const KEPT_MS = 30 * 24 * 60 * 60_000;
const MAX_NAME = 150;

export async function enforceGuards(input: HookInput, roots: string[], host: Host): Promise<HookAnswer> {
  const occasions = occasionsOf(input);
  const [first] = occasions;
  if (!first) return {};
  const sessionId = input.sessionId ?? "unknown";
  const { guards, broken } = await loadGuards(roots, host);
  const checkouts = roots.flatMap(checkoutsAround);
  const deadline = Date.now() + TIME_LIMIT_MS;
  const fired = guards.filter(({ lesson, file, guard }) => {
    try {
      if (Date.now() > deadline) throw new Error("the guards before it took too long");
      const memory = memoryOf(host, sessionId, lesson);
      return occasions.some((occasion) => fires(guard, occasion, checkouts, memory));
    } catch (error) {
      broken.push({ file, problem: (error as Error).message });
      return false;
    }
  });
  const answer = answerFor(fired, first.moment);
  const news = broken.filter((fault) => isNews(fault, host, sessionId)).map(brokenNotice);
  return { ...answer, notice: lines([answer.notice ?? [], news].flat()) };
}

/** The hooks' place in the cache for one session or one checkout. */
export function hookCachePath(host: Host, owner: string): string {
  return join(cacheFolder(host), "guards", safeName(owner));
}

/** What is remembered for one lesson. `set` throws when the cache cannot be written. */
export function memoryOf(host: Host, sessionId: string, lesson: string): Memory {
  const folder = hookCachePath(host, sessionId);
  const prefix = `${lesson}.`;
  const fileOf = (name: string): string => join(folder, prefix + safeName(name));
  return {
    names: () => namesIn(folder).flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : [])),
    set(name) {
      const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
      writeFileSync(fileOf(name), "");
      if (isNew) forgetOldSessions(dirname(folder), host.now);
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

function occasionsOf({ moment, call, result, cwd, agentId, sentBack, delegating, ended }: HookInput): Occasion[] {
  if (moment === "ended") return ended.map((task) => ({ moment, ...task }));
  // An agent that was sent back once may stop, whatever it has edited since.
  if (moment === "stop") return sentBack ? [] : [{ moment, delegating }];
  if (!moment || !call) return [];
  if (moment === "before") return [{ moment, call: { ...call, agentId, cwd } }];
  const start = cwd && startFolderOf(segmentsIn(call), cwd);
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
  // Nothing reaches an agent that stops, so there the warning is the person's.
  if (moment === "stop")
    return { objection: denial ? { decision: "deny", reason: denial } : undefined, notice: said("warn") };
  if (denial) return { objection: { decision: "deny", reason: said("deny", "ask", "warn") ?? denial } };
  const question = said("ask");
  return { objection: question ? { decision: "ask", reason: question } : undefined, context: said("ask", "warn") };
}

/** The person hears of a broken guard once in a session, or every time where that cannot be remembered. */
function isNews({ file }: BrokenGuard, host: Host, sessionId: string): boolean {
  const memory = memoryOf(host, sessionId, basename(file, ".md"));
  if (memory.names().includes(TOLD)) return false;
  try {
    memory.set(TOLD);
  } catch {
    // It is said again next time.
  }
  return true;
}

function brokenNotice({ file, problem }: BrokenGuard): string {
  return `afteraction: the guard in ${excerpt(file, MAX_PROBLEM)} is off (${excerpt(problem, MAX_PROBLEM)}).`;
}

function lines(texts: string[]): string | undefined {
  const more = texts.length > MAX_SAID ? [`(and ${texts.length - MAX_SAID} more)`] : [];
  return [...texts.slice(0, MAX_SAID), ...more].join("\n") || undefined;
}

function safeName(text: string): string {
  return text.replace(/[^\w-]/g, "_").slice(-MAX_NAME);
}

function forgetOldSessions(sessions: string, now: number): void {
  for (const folder of namesIn(sessions).map((name) => join(sessions, name))) {
    if (now - (statOf(folder)?.mtimeMs ?? now) > KEPT_MS) rmSync(folder, { recursive: true, force: true });
  }
}
