// Everything that `afteraction patterns` reports, gathered from the index and the instruction files.
import { type Totals, totalsOf } from "../analysis/patterns/compare.ts";
import type { Digest, Reaction } from "../analysis/patterns/digest.ts";
import { distinctSessions } from "../analysis/patterns/distinct.ts";
import { findPatterns, type Pattern } from "../analysis/patterns/pattern.ts";
import { sumCoverage } from "../session/coverage.ts";
import type { Coverage } from "../session/model.ts";
import { projectOf } from "../sources/project.ts";
import type { Host } from "../store/host.ts";
import { checksumOf } from "../store/sealed.ts";
import { gather } from "../text/collections.ts";
import { count } from "../text/format.ts";
import { commonest } from "../text/order.ts";
import { storedEntries } from "./index-files.ts";
import { instructionLinesFor, type Mention } from "./instruction-lines.ts";
import { type ScanOptions, scan } from "./scan.ts";
import { type Scope, transcriptsIn } from "./scope.ts";

const ID_DIGITS = 6;
/** A missing path that the instructions name is no bad guess: every session is told of it. */
const MISLED_WEIGHT = 3;
const MAX_WARNINGS = 4;

export interface ReportedPattern extends Pattern {
  /** Names it on the command line. It stays the same from run to run. */
  id: string;
  instructions: Mention[];
}

export interface PatternReport {
  scope: Scope;
  /** The checkout that the command was run in. */
  checkout: string;
  /** Those with work of their own, oldest first. */
  sessions: Digest[];
  totals: Totals;
  patterns: ReportedPattern[];
  /** The failed check runs that belong to no pattern, by command. */
  assorted: { text: string; times: number }[];
  /** The latest first. */
  reactions: (Reaction & { session: Digest })[];
  coverage: Coverage;
  /** Transcripts that could not be opened, and those that hold no work or only a copy of another's. */
  unreadable: number;
  idle: number;
}

export async function patternReport(scope: Scope, host: Host, options?: ScanOptions): Promise<PatternReport> {
  const entries = storedEntries(host);
  const transcripts = transcriptsIn(scope, host, (transcript) => entries.of(transcript)?.glance);
  const { digests, unreadable } = await scan(transcripts, host, { ...options, entries });
  const { since = 0, all } = scope;
  const recent = digests.filter(({ endedAt }) => endedAt >= since);
  const projects = all ? projectsOf(recent) : undefined;
  const sessions = distinctSessions(recent.map((digest) => narrowed(digest, since, projects?.get(digest.cwd))));
  // A project's own problem has not stopped because the user moved on to another project.
  const peersOf = (affected: Digest[]): Digest[] => {
    const roots = new Set(affected.map(({ cwd }) => projects?.get(cwd)));
    return sessions.filter(({ cwd }) => roots.has(projects?.get(cwd)));
  };
  const patterns = findPatterns(sessions, projects && peersOf);
  const instructions = instructionLinesFor(patterns, host, projects);
  const grouped = new Set(gather(patterns, ({ occurrences }) => occurrences.map(({ incident }) => incident)));
  const strays = gather(sessions, ({ incidents }) => incidents.filter((incident) => !grouped.has(incident)));
  return {
    scope,
    checkout: projectOf(host.cwd).checkout,
    sessions,
    totals: totalsOf(sessions),
    patterns: patterns
      .map((pattern) => reported(pattern, instructions.get(pattern) ?? []))
      .sort((a, b) => b.score - a.score),
    assorted: commonest(strays.filter(({ check, kind }) => check && kind === "failure").map(({ aim }) => aim)),
    reactions: gather(sessions, (session) =>
      session.reactions.map(({ mark, cite, at, text, after }) => ({ mark, cite, at, text, after, session })),
    ).sort((a, b) => b.at - a.at),
    coverage: coverageOf(recent),
    unreadable,
    idle: recent.length - sessions.length,
  };
}

function reported(pattern: Pattern, instructions: Mention[]): ReportedPattern {
  const misled = pattern.kind === "missing-path" && instructions.length > 0 && pattern.cause.includes("/");
  const score = pattern.score * (misled ? MISLED_WEIGHT : 1);
  return { ...pattern, score, id: checksumOf(pattern.key).slice(-ID_DIGITS), instructions };
}

/** The root of the project that each recorded folder belongs to. */
function projectsOf(digests: Digest[]): Map<string | undefined, string> {
  const folders = new Set(digests.flatMap(({ cwd }) => cwd ?? []));
  return new Map([...folders].map((folder) => [folder, projectOf(folder).root]));
}

/** Without what came before `since`. Across projects, the same relative path is not the same path. */
function narrowed(digest: Digest, since: number, project: string | undefined): Digest {
  const incidents = digest.incidents
    .filter(({ at }) => at >= since)
    .map((incident) => {
      if (!project || incident.kind !== "missing-path") return incident;
      return { ...incident, signs: incident.signs.map((sign) => ({ ...sign, key: `${sign.key} in ${project}` })) };
    });
  return { ...digest, incidents, reactions: digest.reactions.filter(({ at }) => at >= since) };
}

function coverageOf(digests: Digest[]): Coverage {
  const total = sumCoverage(digests.map(({ coverage }) => coverage));
  const warnings = digests.flatMap(({ coverage }) =>
    coverage.warnings.map((text) => text.replace(/^[\d,]+ (\w+?)s? /, "Some $1s ")),
  );
  total.warnings = commonest(warnings)
    .slice(0, MAX_WARNINGS)
    .map(({ text, times }) => `In ${count(times, "session")}: ${text}`);
  return total;
}
