// Everything that `/analyze-session-gaps` checks a complaint against: the session, and what was in place to prevent it.

import { hostOfSession } from "../../clients/homes.ts";
import type { Hook, InstructionFile } from "../../clients/instruction-rules.ts";
import { withFormerFolders } from "../../clients/known-projects.ts";
import { membershipOf, type Project, projectOf } from "../../clients/project.ts";
import { agentOf } from "../../clients/registry.ts";
import type { Target } from "../../clients/target.ts";
import { transcriptsIn } from "../../history/scope.ts";
import { type Constitution, constitutionOf } from "../../instructions/constitution.ts";
import { type GitHook, gitHooksOf } from "../../instructions/git-hooks.ts";
import type { Skill } from "../../instructions/loaded.ts";
import { instructionsOf } from "../../instructions/loaded.ts";
import type { Call, Session, Thread } from "../../session/model.ts";
import { workOf } from "../../session/query.ts";
import { actionOf } from "../../shell/action.ts";
import { workIn } from "../../shell/roles.ts";
import { segmentsOf } from "../../shell/segments.ts";
import { firstIndexWhere, groupBy } from "../../util/collections.ts";
import type { Host } from "../../util/host.ts";
import { memoize } from "../../util/memoize.ts";
import { type Bypass, findBlockedBypasses } from "../claims/bypasses.ts";
import { changesMadeBy } from "../claims/changes.ts";
import { type Claim, isUnsupported, UNSUPPORTED } from "../claims/claims.ts";
import { type CheckRun, checksRunBy, wasRun } from "../claims/runs.ts";
import type { LedgerEntry } from "../lessons/ledger/gap.ts";
import { entriesOf, ledgerProblem, readLedger } from "../lessons/ledger/ledger-file.ts";
import { isInForce, type Lesson } from "../lessons/lesson.ts";
import { listLessons } from "../lessons/lesson-file.ts";
import { type Outline, outlineOf } from "../trace/outline.ts";
import { type Measurement, measureFrequencies } from "./frequency.ts";
import { type Incident, incidentIn } from "./incident.ts";
import { type Message, messagesOf } from "./messages.ts";
import type { Query } from "./search.ts";

/** Read in about a second. `afteraction search` reads all of a longer history. */
const MAX_HISTORY_BYTES = 48_000_000;

/** What followed an unsupported claim. */
interface FollowUp {
  /** The first run of that kind of check after it. */
  next?: CheckRun;
  /** That run passed and no code had changed, so the claim was early but true. */
  borneOut?: boolean;
}

export interface GapEvidence {
  target: Target;
  project: Project;
  /** The session was recorded in another project than the one whose skills, hooks and ledger are given. */
  elsewhere: boolean;
  outline: Outline;
  messages: Message[];
  /** Only where the complaint's words were given. */
  incident?: Incident;
  claims: (Claim & FollowUp)[];
  /** Attempts at a bypass that were stopped. */
  blocked: Bypass[];
  commands: CommandUse[];
  edits: { file: string; call: Call }[];
  invoked: SkillUse[];
  skills: Skill[];
  instructions: InstructionFile[];
  hooks: Hook[];
  gitHooks: GitHook[];
  guards: Lesson[];
  /** Of the kinds of unsupported claim and bypass that this session has, over the project that it ran in. */
  history?: Measurement & { partial: boolean };
  ledger: LedgerEntry[];
  constitution?: Constitution;
  /** Sentences on files that could not be read. */
  problems: string[];
}

export interface SkillUse {
  name: string;
  cite: string;
  by: "person" | "agent";
  /** The agent asked for it and did not get it. */
  failed: boolean;
}

export interface CommandUse {
  /** As in `git commit` or `npm test`. */
  name: string;
  /** The calls whose command line has it. */
  calls: Call[];
  /** How it came out in each of them. Empty unless it is a check. */
  results: CheckRun["status"][];
}

export function gapEvidenceOf(target: Target, host: Host, about?: string): GapEvidence {
  const { session } = target;
  const project = projectOf(host.cwd);
  const outline = outlineOf(session);
  const messages = messagesOf(session);
  const account = hostOfSession(session, host);
  const { files, skills, unread } = instructionsOf(account, session.client);
  const { hooks, broken } = agentOf(session.client).instructions.hooks(account);
  const { lessons, unreadable } = listLessons(project.checkout);
  const ledger = readLedger(project.checkout);
  return {
    target,
    project,
    elsewhere: session.cwd !== undefined && !membershipOf(withFormerFolders(project, host))(session.cwd),
    outline,
    messages,
    incident: about === undefined ? undefined : incidentIn(messages, about),
    claims: withNextRuns(outline),
    blocked: findBlockedBypasses(session),
    commands: commandsRunIn(session),
    edits: lastEditsIn(session),
    invoked: skillsInvokedIn(session),
    skills: skills.filter(({ name }) => !name.startsWith("afteraction:")),
    instructions: files,
    hooks: hooks.filter(({ idle }) => !idle),
    gitHooks: gitHooksOf(project, host.home),
    guards: lessons.filter((lesson) => lesson.guard && isInForce(lesson)),
    history: historyFor(outline, { ...host, cwd: session.cwd ?? host.cwd }),
    ledger: entriesOf(ledger).map(({ entry }) => entry),
    constitution: constitutionOf(project.checkout),
    problems: [
      ledgerProblem(ledger) ?? [],
      broken.map((file) => `${file} cannot be read or parsed, so its hooks are unknown.`),
      unread.map(({ file, why }) => `${file} was not read (${why}), so what it holds is unknown.`),
      unreadable.map(({ file }) => `${file} cannot be read, so its guard is unknown.`),
    ].flat(),
  };
}

/** Every claim, each unsupported one with the next run of its kind of check. */
function withNextRuns({ session, claims }: Outline): GapEvidence["claims"] {
  const runsIn = memoize(({ calls }: Thread) => groupBy(calls.flatMap(checksRunBy), ({ kind }) => kind));
  const changesIn = memoize(({ calls }: Thread) => calls.filter((call) => changesMadeBy(call, session.cwd).length > 0));
  return claims.map((claim) => {
    if (!isUnsupported(claim)) return claim;
    const thread = session.agents.find(({ id }) => id === claim.agentId) ?? session.main;
    const runs: CheckRun[] = runsIn(thread).get(claim.kind) ?? [];
    const next = runs[firstIndexWhere(runs, ({ call }) => call.order > claim.order)];
    if (!next) return claim;
    const changes = changesIn(thread);
    const change = changes[firstIndexWhere(changes, ({ order }) => order > claim.order)];
    const changed = change !== undefined && change.order <= next.call.order;
    const passedWhole = next.status === "passed" && next.targets.length === 0;
    return { ...claim, next, borneOut: passedWhole && !changed && claim.status !== "contradicted" };
  });
}

function historyFor({ session, unsupportedClaims, bypasses }: Outline, host: Host): GapEvidence["history"] {
  const queries: Exclude<Query, { by: "text" }>[] = [...new Set(unsupportedClaims.map(({ kind }) => kind))].map(
    (check) => {
      return { by: "claim", statuses: UNSUPPORTED, check };
    },
  );
  if (bypasses.length) queries.push({ by: "bypass" });
  if (queries.length === 0) return undefined;
  let bytes = 0;
  let since: number | undefined;
  for (const transcript of transcriptsIn({}, host)) {
    bytes += transcript.file === session.file ? 0 : transcript.bytes;
    if (bytes <= MAX_HISTORY_BYTES) continue;
    since = transcript.modifiedAt + 1;
    break;
  }
  return { ...measureFrequencies(queries, host, { since, including: [session] }), partial: since !== undefined };
}

function skillsInvokedIn(session: Session): SkillUse[] {
  const typed = session.turns.flatMap(({ command, own, cite, at }) =>
    command && !own ? { name: command, cite, at, by: "person" as const, failed: false } : [],
  );
  const readsSkillFiles = agentOf(session.client).instructions.skills.loadedBy === "file";
  const loaded = workOf(session).flatMap(({ kind, subject, cite, at, outcome }) => {
    const read = readsSkillFiles ? /([\w.-]{1,80})[\\/]SKILL\.md\b/.exec(subject)?.[1] : undefined;
    const name = kind === "skill" ? /[^\s/]\S*/.exec(subject)?.[0] : kind === "edit" ? undefined : read;
    return name ? { name, cite, at, by: "agent" as const, failed: outcome !== "ok" } : [];
  });
  return [...typed, ...loaded].sort((a, b) => a.at - b.at).map(({ at: _at, ...use }) => use);
}

/** The checks first, then by how often they ran. */
function commandsRunIn(session: Session): CommandUse[] {
  const uses = new Map<string, CommandUse>();
  for (const call of workOf(session).sort((a, b) => a.at - b.at)) {
    if (!call.command || !wasRun(call)) continue;
    const parts = workIn(segmentsOf(call.command, call.dialect));
    for (const name of new Set(parts.map((segment) => actionOf(segment).name))) {
      const use = uses.get(name) ?? { name, results: [], calls: [] };
      const runs = checksRunBy(call).filter((run) => run.name === name);
      const run = runs.find(({ status }) => status === "failed") ?? runs[0];
      if (run) use.results.push(run.status);
      use.calls.push(call);
      uses.set(name, use);
    }
  }
  return [...uses.values()].sort((a, b) => b.results.length - a.results.length || b.calls.length - a.calls.length);
}

/** Each changed file with the call that last changed it, the latest first. */
function lastEditsIn(session: Session): { file: string; call: Call }[] {
  const done = workOf(session).filter(({ outcome }) => outcome === "ok");
  const edits = done
    .sort((a, b) => a.at - b.at)
    .flatMap((call) => (call.edits ?? []).map(({ file }) => ({ file, call })));
  return [...new Map(edits.map((edit) => [edit.file, edit])).values()].sort((a, b) => b.call.at - a.call.at);
}
