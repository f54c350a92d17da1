// Everything that `/analyze-session-gaps` checks a complaint against: the session, and what was in place to prevent it.
import {
  type CommandUse,
  commandsRunIn,
  lastEditsIn,
  type Message,
  messagesOf,
  type SkillUse,
  skillsInvokedIn,
} from "../../analysis/activity.ts";
import { changesMadeBy } from "../../analysis/claims/changes.ts";
import { type Claim, isUnsupported, UNSUPPORTED } from "../../analysis/claims/claim.ts";
import { findClaims } from "../../analysis/claims/find.ts";
import { type CheckRun, checksRunBy } from "../../analysis/claims/runs.ts";
import { type Outline, outlineOf } from "../../analysis/outline/outline.ts";
import type { Query } from "../../analysis/search.ts";
import { transcriptsIn } from "../../history/scope.ts";
import { type Constitution, constitutionOf } from "../../instructions/constitution.ts";
import type { InstructionFile } from "../../instructions/file.ts";
import { type GitHook, gitHooksOf } from "../../instructions/git-hooks.ts";
import { type Hook, hooksOf } from "../../instructions/hooks.ts";
import { instructionsOf } from "../../instructions/loaded.ts";
import type { Skill } from "../../instructions/skills.ts";
import type { Call, Session } from "../../session/model.ts";
import { withFormerFolders } from "../../sources/known-projects.ts";
import { membershipOf, type Project, projectOf } from "../../sources/project.ts";
import type { Target } from "../../sources/target.ts";
import type { Host } from "../../store/host.ts";
import type { LedgerEntry } from "../ledger/gap.ts";
import { entriesOf, ledgerProblem, readLedger } from "../ledger/ledger-file.ts";
import { isInForce, type Lesson } from "../lesson.ts";
import { listLessons } from "../lesson-file.ts";
import { type Measurement, measure } from "./frequency.ts";

export const RECENT_MESSAGES = 30;
/** Read in about a second. `afteraction search` reads all of a longer history. */
const MAX_HISTORY_BYTES = 48_000_000;

/** What followed an unsupported claim. */
interface Sequel {
  /** The first such run after it. */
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
  claims: (Claim & Sequel)[];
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

export function gapEvidenceOf(target: Target, host: Host): GapEvidence {
  const { session } = target;
  const project = projectOf(host.cwd);
  const outline = outlineOf(session);
  const { files, skills, unread } = instructionsOf(host, session.client);
  const { hooks, broken } = hooksOf(host);
  const { lessons, unreadable } = listLessons(project.checkout);
  const ledger = readLedger(project.checkout);
  return {
    target,
    project,
    elsewhere: session.cwd !== undefined && !membershipOf(withFormerFolders(project, host))(session.cwd),
    outline,
    messages: messagesOf(session),
    claims: findClaims(session).map((claim) =>
      isUnsupported(claim) ? { ...claim, ...sequelOf(session, claim) } : claim,
    ),
    commands: commandsRunIn(session),
    edits: lastEditsIn(session),
    invoked: skillsInvokedIn(session),
    skills: skills.filter(({ name }) => !name.startsWith("afteraction:")),
    instructions: files,
    hooks,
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

function sequelOf({ main, agents, cwd }: Session, { agentId, order, kind, status }: Claim): Sequel {
  const { calls } = agents.find(({ id }) => id === agentId) ?? main;
  let changed = false;
  for (const call of calls.filter((later) => later.order > order)) {
    changed ||= changesMadeBy(call, cwd).length > 0;
    const next = checksRunBy(call).find((run) => run.kind === kind);
    if (!next) continue;
    const passedWhole = next.status === "passed" && next.targets.length === 0;
    return { next, borneOut: passedWhole && !changed && status !== "contradicted" };
  }
  return {};
}

function historyFor({ session, claims, bypasses }: Outline, host: Host): GapEvidence["history"] {
  const queries: Exclude<Query, { by: "text" }>[] = [...new Set(claims.map(({ kind }) => kind))].map((check) => {
    return { by: "claim", statuses: UNSUPPORTED, check };
  });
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
  return { ...measure(queries, host, { since, including: [session] }), partial: since !== undefined };
}
