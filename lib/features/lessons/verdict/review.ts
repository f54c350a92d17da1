// Every lesson of a checkout with its standing: its verdict, what has become of its rules, and the step to take next.
// The project is not written.

import { isDeepStrictEqual } from "node:util";
import { isListedByDescription } from "../../../clients/instruction-paths.ts";
import type { InstructionFile, Unread } from "../../../clients/instruction-rules.ts";
import { projectOf } from "../../../clients/project.ts";
import { codingAgents } from "../../../clients/registry.ts";
import type { Progress } from "../../../history/scope.ts";
import { frontMatterOf } from "../../../instructions/front-matter.ts";
import { distinctUnread, instructionsOf } from "../../../instructions/loaded.ts";
import { copiesIn, filesWithRules } from "../../../instructions/patch/duplicates.ts";
import { findRule } from "../../../instructions/patch/edit.ts";
import { linesOf } from "../../../instructions/patch/lines.ts";
import { lineContent, normalizeLines } from "../../../instructions/patch/normalize.ts";
import { nameOf, placeOf } from "../../../instructions/patch/place.ts";
import type { Coverage } from "../../../session/model.ts";
import { sumOf } from "../../../util/collections.ts";
import { readFileText, realPath, whyUnread } from "../../../util/files.ts";
import { tokensIn } from "../../../util/format.ts";
import type { Host } from "../../../util/host.ts";
import type { Guard } from "../../guards/schema.ts";
import type { GapStatus } from "../ledger/gap.ts";
import { isInForce, type Lesson, type Rule } from "../lesson.ts";
import { checkoutOf, type Lessons, listLessons } from "../lesson-file.ts";
import { countSince } from "./counts.ts";
import { type Verdict, verdictOf } from "./decide.ts";
import type { FirstHit, SessionCount } from "./session-count.ts";
import { findStaleLines, type StaleLine } from "./stale-lines.ts";
import type { ThemeCount } from "./theme-watch.ts";
import { type Baseline, watchOf } from "./watch.ts";

/** About a month of daily work. */
const IDLE_SESSIONS = 30;

export type { FirstHit };

export interface Standing {
  lesson: Lesson;
  /** As the lesson has it, or for a theme from this person's own sessions. */
  before?: Baseline;
  theme?: Pick<ThemeCount, "name" | "waiting">;
  since: Baseline;
  /** Oldest first. */
  relapses: FirstHit[];
  stopped: FirstHit[];
  verdict: Verdict;
  /** Set where sessions since it landed may have been deleted unseen: from this time on, none was. */
  completeFrom?: number;
  rules: RuleStanding[];
  tokens: number;
  next?: NextStep;
}

export interface Review {
  checkout: string;
  /** Those in force, oldest first. */
  standings: Standing[];
  /** Retired, or taken over by a later lesson. */
  ended: Lesson[];
  unreadable: Lessons["unreadable"];
  staleLines: StaleLine[];
  /** Instruction files and folders in which no stale line was looked for. */
  unread: Unread[];
  coverage: Coverage;
}

interface RuleStanding extends Rule {
  state: "intact" | "edited" | "gone" | "unread";
  /** The other instruction file in which it stands now. */
  movedTo?: string;
  /** What it costs whenever its file is loaded. Of a new skill only the description is. */
  tokens: number;
  /** It names a path or a script that is not there. */
  stale: boolean;
}

interface NextStep {
  /** As the keys of a proposal name them. */
  step: "strengthen" | "reword" | "retire";
  why: string;
  /** To start from, where what the lesson watches can be guarded. */
  guard?: Guard;
}

export function reviewLessons(host: Host, onProgress?: Progress): Review {
  const { checkout } = projectOf(checkoutOf(host));
  const { lessons, unreadable } = listLessons(checkout);
  const { counted, coverage } = countSince(lessons.filter(isInForce), { ...host, cwd: checkout }, onProgress);
  const { files, unread } = filesOfAllClients({ ...host, cwd: checkout });
  const staleLines = findStaleLines(files, checkout, unread);
  const standings = counted.map(({ lesson, theme, ...count }): Standing => {
    const sessions = theme?.since ?? count.sessions;
    const completeFrom = Math.max(count.completeFrom ?? 0, theme?.lostUntil ?? 0) || undefined;
    const before = theme?.before ?? lesson.before;
    const since = totalOf(sessions);
    const complete =
      completeFrom === undefined ? undefined : totalOf(sessions.filter(({ startedAt }) => startedAt >= completeFrom));
    const verdict = verdictOf(lesson.watch && before, since, complete);
    const rules = lesson.rules.map((rule) => standingOfRule(rule, staleLines, checkout, host));
    const tokens = sumOf(rules, (rule) => rule.tokens);
    const [relapses, stopped] = [hitsIn(sessions, "relapse"), hitsIn(count.sessions, "stopped")];
    const standing = { lesson, before, theme, since, relapses, stopped, verdict, completeFrom, rules, tokens };
    return { ...standing, next: nextStepOf(standing) };
  });
  return { checkout, standings, ended: lessons.filter(({ ended }) => ended), unreadable, staleLines, unread, coverage };
}

/**
 * The ledger status that each gap's newest lesson in force gives it. A mere lack of sessions changes none: the ledger is
 * shared, and the sessions behind its status may be a teammate's, or deleted.
 */
export function gapStatusesOf({ standings, ended }: Review): Map<string, GapStatus> {
  const statuses = new Map<string, GapStatus>();
  for (const { gap } of ended) if (gap) statuses.set(gap, "RETIRED");
  for (const { lesson, verdict, since } of standings) {
    if (!lesson.gap) continue;
    if (verdict.name === "working") statuses.set(lesson.gap, "FIXED");
    else if (verdict.name === "not working") statuses.set(lesson.gap, "NOT_FIXED");
    else if (since.failed > 0) statuses.set(lesson.gap, "PENDING");
    else statuses.delete(lesson.gap);
  }
  return statuses;
}

/** Then a relapse means that the guard was not running, and no other guard would do better. */
export function deniesAllItWatches(lesson: Lesson): boolean {
  return lesson.guard?.action === "deny" && lesson.guard.on !== "unverified" && guardsAllItWatches(lesson);
}

function totalOf(sessions: SessionCount[]): Baseline {
  const total = (field: keyof Baseline): number => sumOf(sessions, ({ counts }) => counts[field]);
  return { sessions: total("sessions"), chances: total("chances"), failed: total("failed") };
}

function hitsIn(sessions: SessionCount[], field: "relapse" | "stopped"): FirstHit[] {
  return sessions.flatMap((session) => session[field] ?? []).sort((a, b) => a.at - b.at);
}

function filesOfAllClients(host: Host): { files: InstructionFile[]; unread: Unread[] } {
  const all = codingAgents().map(({ id }) => instructionsOf(host, id));
  const files = all.flatMap((one) => one.files);
  return {
    files: [...new Map(files.toReversed().map((file) => [realPath(file.file), file])).values()].reverse(),
    unread: distinctUnread(all.flatMap(({ unread }) => unread)),
  };
}

function standingOfRule(rule: Rule, staleLines: StaleLine[], checkout: string, host: Host): RuleStanding {
  const file = placeOf(rule.file, checkout, host);
  const { state, movedTo } = stateOf(rule, file, checkout, host);
  const stale = staleLines.some((line) => realPath(line.file) === realPath(file) && isOfRule(line, rule));
  return { ...rule, state, movedTo, tokens: state === "gone" ? 0 : tokensIn(loadedPartOf(rule)), stale };
}

function stateOf(rule: Rule, file: string, checkout: string, host: Host): Pick<RuleStanding, "state" | "movedTo"> {
  const text = readFileText(file)?.text;
  if (text === undefined && whyUnread(file)) return { state: "unread" };
  const state = findRule(text ?? "", rule.text, rule.how === "corrected");
  if (state !== "gone") return { state };
  if (rule.how === "created" && text?.trim()) return { state: "edited" };
  const [copy] = copiesIn(filesWithRules(checkout, host), rule.text).filter(
    ({ cited }) => cited || rule.how !== "corrected",
  );
  return copy ? { state: copy.cited ? "intact" : "edited", movedTo: nameOf(copy.file, checkout, host) } : { state };
}

/** After rewrapping, the stale line may be a part of the rule, or hold all of it. */
function isOfRule({ text, name }: StaleLine, rule: Rule): boolean {
  const [line, said] = [lineContent(text), normalizeLines(linesOf(rule.text)).content];
  return said.includes(lineContent(name)) && (said.includes(line) || line.includes(said));
}

function loadedPartOf({ file, how, text }: Rule): string {
  if (how !== "created" || !isListedByDescription(file)) return text;
  const { name = "", description = "" } = frontMatterOf(text).data;
  return [name, description].filter((field) => typeof field === "string").join(": ");
}

/** A lesson starts as a rule, becomes a guard when it keeps being broken, and is retired when it only costs context. */
function nextStepOf({ lesson, verdict, since, rules, tokens }: Omit<Standing, "next">): NextStep | undefined {
  if (rules.length > 0 && rules.every(({ state }) => state === "gone") && !lesson.guard) {
    return { step: "retire", why: "its rule is no longer there" };
  }
  if (rules.some(({ stale }) => stale)) return { step: "reword", why: "its rule names something that is not there" };
  if (verdict.name === "not working") return stepForRelapses(lesson);
  if (verdict.name === "no chance to fail yet" && since.sessions >= IDLE_SESSIONS && tokens > 0) {
    return { step: "retire", why: `it cost context in ${since.sessions} sessions and applied to none` };
  }
  return undefined;
}

function stepForRelapses(lesson: Lesson): NextStep | undefined {
  const { guard, rules, watch } = lesson;
  if (watch?.on === "theme" && !guard) {
    const isCommand = rules.every(({ how }) => how === "created");
    return {
      step: "strengthen",
      why: `the person still has to say it, despite the ${isCommand ? "new file" : "rule"}`,
    };
  }
  if (!guard) return { step: "strengthen", why: "the rule keeps being broken", guard: guardFor(lesson) };
  if (guard.action === "warn" && guard.on !== "output") {
    return { step: "strengthen", why: "its warning is being ignored", guard: { ...guard, action: "deny" } };
  }
  if (guard.on === "output" && rules.length > 0) {
    return { step: "reword", why: "the guard only helps afterwards, and the rule does not prevent it" };
  }
  if (deniesAllItWatches(lesson)) return undefined;
  if (guard.action === "ask" && guardsAllItWatches(lesson)) {
    return { step: "retire", why: "the calls that its guard asks about keep being let through" };
  }
  return { step: "strengthen", why: "it keeps happening in a way that its guard does not stop" };
}

function guardsAllItWatches({ guard, watch }: Lesson): boolean {
  if (!watch || watch.on === "theme") return false;
  const { chance: _chance, ...matcher } = watch;
  return guard !== undefined && isDeepStrictEqual(matcher, watchOf(guard));
}

function guardFor({ watch }: Lesson): Guard | undefined {
  if (!watch || watch.on === "theme") return undefined;
  const { chance: _chance, ...matcher } = watch;
  const says = { action: "deny", message: "<what to do instead>" } as const;
  if (matcher.on === "claim") return { on: "unverified", check: matcher.check ?? "tests", before: "stop", ...says };
  if (matcher.on !== "failure" && matcher.on !== "output") return { ...matcher, ...says };
  const { command, contains } = matcher;
  if (contains) return { on: "output", contains, command, ...says, action: "warn" };
  return command && { on: "command", ...command, ...says };
}
