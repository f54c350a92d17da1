// Everything that `/analyze-session-gaps` checks a complaint against: the session, and what was in place to prevent it.

import { withFormerFolders } from "../../clients/known-projects.ts";
import { membershipOf, type Project, projectOf } from "../../clients/project.ts";
import type { Target } from "../../clients/target.ts";
import { transcriptsIn } from "../../history/scope.ts";
import { type Constitution, constitutionOf } from "../../instructions/constitution.ts";
import type { InstructionFile } from "../../instructions/files.ts";
import { type GitHook, gitHooksOf } from "../../instructions/git-hooks.ts";
import { instructionsOf } from "../../instructions/loaded.ts";
import { type Hook, hooksOf } from "../../instructions/settings.ts";
import type { Skill } from "../../instructions/skills.ts";
import type { Call, Session } from "../../session/model.ts";
import type { Host } from "../../util/host.ts";
import { changesMadeBy } from "../claims/changes.ts";
import { type Claim, isUnsupported, UNSUPPORTED } from "../claims/claim.ts";
import { findClaims } from "../claims/find.ts";
import { type CheckRun, checksRunBy } from "../claims/runs.ts";
import type { LedgerEntry } from "../lessons/ledger/gap.ts";
import { entriesOf, ledgerProblem, readLedger } from "../lessons/ledger/ledger-file.ts";
import { isInForce, type Lesson } from "../lessons/lesson.ts";
import { listLessons } from "../lessons/lesson-file.ts";
import { type Outline, outlineOf } from "../trace/outline/outline.ts";
import {
  type CommandUse,
  commandsRunIn,
  lastEditsIn,
  type Message,
  messagesOf,
  type SkillUse,
  skillsInvokedIn,
} from "./activity.ts";
import { type Measurement, measure } from "./frequency.ts";
import type { Query } from "./search.ts";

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
