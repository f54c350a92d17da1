// Stalls: the part of a call's time that was a wait and not work. No client records a permission prompt that was
// accepted, so one is inferred only where the call itself cannot have taken the time.
import { actionOf, hasRole } from "../shell/action.ts";
import { editsInPlace, isLook, isPlumbing } from "../shell/roles.ts";
import { type Segment, segmentsIn } from "../shell/segments.ts";
import { firstIndexWhere, flatMap } from "../util/collections.ts";
import type { Call, Interval, Session, Step, ToolKind } from "./model.ts";
import { stepsOf } from "./query.ts";
import { endOfStep, withoutIntervals } from "./time.ts";

/** `permission` is a probable permission prompt, `answer` a question or plan put to the person, `server` running time. */
export const STALL_KINDS = ["permission", "answer", "server"] as const;

export interface Stall extends Interval {
  kind: (typeof STALL_KINDS)[number];
  call: Call;
  ms: number;
}

/** Hooks and a busy machine explain less than this. */
const LEAST_STALL_MS = 60_000;
/** Results this close together may have been written as one batch. */
const BATCH_MS = 2000;

const INSTANT_TOOLS = new Set<ToolKind>(["read", "edit", "search", "notes"]);
const INSTANT_ACTIONS = /^(?:mkdir|touch|chmod|ln|mv|git (?:add|branch|remote|tag|config))$/;
/** They only look, but at a whole tree, over the network, or until something happens. */
const SLOW_LOOKS = /^(?:find|fd|du|tree|ag|ssh|ping|nc|nslookup|wait|read|source|\.|git (?:fsck|ls-remote))$/;
const RECURSES = /^(?:-[a-zA-Z]*[rR][a-zA-Z]*|--recursive)$/;
const SERVERS =
  /^(?:vite|nodemon|watch|watchexec|uvicorn|gunicorn|serve|http-server|live-server|http\.server|webpack-dev-server)$/;
const SERVING_WORD = /^(?:dev|serve|server|runserver|preview|watch|storybook)(?::[\w-]+)?$|:watch$/;
const FOLLOWS = /^(?:-f|-F|--follow)$/;

/** In the order of the session's steps. Calls that waited together give one stall. */
export function stallsIn(session: Session): Stall[] {
  return flatMap(stepsOf(session), stallsOfStep);
}

export function stallsOfStep({ calls }: Pick<Step, "calls">): Stall[] {
  const stalls: Stall[] = [];
  for (const call of calls) {
    if (call.background || call.endedAt - call.at < LEAST_STALL_MS) continue;
    const kind = kindOf(call);
    // Any other command can have run for as long as its time limit, and no longer.
    const to = kind ? call.endedAt : call.endedAt - (call.timeLimitMs ?? Infinity);
    if (to <= call.at) continue;
    const from = Math.max(startOf(call, calls), stalls.at(-1)?.to ?? 0);
    if (to - from >= LEAST_STALL_MS) stalls.push({ kind: kind ?? "permission", call, from, to, ms: to - from });
  }
  return stalls;
}

/** The session's active time without its stalls. One in which another thread worked counts from that work's end. */
export function activeWithoutStalls(session: Session): Interval[] {
  const stalls = stallsIn(session);
  if (stalls.length === 0) return session.active;
  const steps = stepsOf(session).sort((a, b) => a.at - b.at);
  const idle = stalls.map(({ call, from, to }) => {
    const latest = steps[firstIndexWhere(steps, ({ at }) => at >= to) - 1];
    const isMeanwhile = latest && latest.at > from && latest.agentId !== call.agentId;
    return { from: isMeanwhile ? endOfStep(latest) : from, to };
  });
  return withoutIntervals(session.active, idle);
}

function kindOf(call: Call): Stall["kind"] | undefined {
  if (call.kind === "question" || call.kind === "plan") return "answer";
  if (call.outcome === "refused" || INSTANT_TOOLS.has(call.kind)) return "permission";
  const segments = segmentsIn(call);
  if (segments.length === 0) return undefined;
  if (segments.every(isInstant)) return "permission";
  const slow = segments.filter((segment) => !isInstant(segment));
  return slow.every(keepsRunning) ? "server" : undefined;
}

/** A call of a batch may have queued behind the others, or had its result written with theirs. */
function startOf(call: Call, batch: Call[]): number {
  let start = call.at;
  for (const other of batch) {
    if (other === call || other.background || other.endedAt > call.endedAt + BATCH_MS) continue;
    if (!kindOf(other)) start = Math.max(start, other.endedAt);
  }
  return start;
}

function isInstant(segment: Segment): boolean {
  const { name, program, verb } = actionOf(segment);
  if (segment.asked && segment.program !== "test" && !segment.program.startsWith("[")) return false;
  if (hasRole(segment, "sleep") || SLOW_LOOKS.test(name) || keepsRunning(segment)) return false;
  if (hasRole(segment, "search") && (program === "rg" || segment.args.some((arg) => RECURSES.test(arg)))) return false;
  // Of the programs with subcommands, only git answers from the local disk.
  if (verb !== undefined && program !== "git") return false;
  const onText = hasRole(segment, "text") || hasRole(segment, "filter") || editsInPlace(segment);
  return onText || isPlumbing(segment) || isLook(segment) || INSTANT_ACTIONS.test(name);
}

/** A dev server, a watcher or a followed log, which runs until it is stopped. */
function keepsRunning(segment: Segment): boolean {
  const { args, wrappers, background } = segment;
  const { program, verb = "", operands, row } = actionOf(segment);
  // Watching a CI run is waiting for a check, and comes to an end.
  if (background || hasRole(segment, "remoteCi")) return false;
  if (args.some((arg) => /^--watch(?:All)?$/.test(arg)) || wrappers.some((one) => one.program === "watch")) return true;
  if (program === "tail" || program === "journalctl" || /\blogs$/.test(verb))
    return args.some((arg) => FOLLOWS.test(arg));
  if (SERVERS.test(program)) return !/^(?:build|optimize)$/.test(verb || (operands[0] ?? ""));
  if (row.tasks && verb === "start") return true;
  const takesWords = row.roles.length === 0 && !row.check;
  return (
    SERVING_WORD.test(verb) ||
    operands[0] === "runserver" ||
    (takesWords && !verb && SERVING_WORD.test(operands[0] ?? ""))
  );
}
