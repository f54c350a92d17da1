// `afteraction audit`: takes in what the agent sent, replays every rule, and remembers the result.
import { type Project, projectOf } from "../../clients/project.ts";
import { agentOf, DEFAULT_AGENT } from "../../clients/registry.ts";
import type { Progress } from "../../history/scope.ts";
import { coverageOf, readHistory } from "../../history/walk.ts";
import { instructionsOf } from "../../instructions/loaded.ts";
import { placeOf } from "../../instructions/patch/place.ts";
import { type Rule, rulesOf } from "../../instructions/rules.ts";
import type { Coverage } from "../../session/model.ts";
import { realPath } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { refuseIfAny } from "../../util/problems.ts";
import { UserError } from "../../util/user-error.ts";
import { holdsNewWork, isNewIn } from "../patterns/fork-work.ts";
import { type SessionSummary, SUMMARISER } from "../patterns/summariser.ts";
import { AUDITS, type Memory, READINGS, type RuleResult } from "./memory.ts";
import { type Replayed, replayRules } from "./replay.ts";
import { REFUSED, type Request } from "./request.ts";
import { keyOf, newAmong, withRequest } from "./rules.ts";

const LOST_SUBAGENTS = /subagents? left no transcript/;

export interface Audit {
  project: Project;
  /** Those that were sent come first, in their order. */
  rules: RuleResult[];
  evidence: Replayed["evidence"];
  /** For each client that the sessions ran in, by its name, the statements that never reach it. */
  unloaded: Map<string, Rule[]>;
  /** Of the statements that are worded as rules, those that no watch can check. */
  uncheckable: number;
  /** Statements that have not been sorted into either. */
  unsorted: number;
  sessions: Map<string, SessionSummary>;
  /** The sessions that a rule can be held against. As in a proposal's replay, those without work are left out. */
  worked: SessionSummary[];
  coverage: Coverage;
}

export function audit(request: Request | undefined, host: Host, onProgress?: Progress): Audit {
  const project = projectOf(host.cwd);
  const known = AUDITS.read(project, host);
  const history = readHistory({}, host, SUMMARISER, { onProgress });
  const summaries = history.sessions.map(({ summary }) => summary);
  const agents = new Set(summaries.length ? summaries.map(({ client }) => agentOf(client)) : [DEFAULT_AGENT]);
  const byAgent = [...agents].map(({ id, name }) => ({ name, rules: rulesOf(instructionsOf(host, id)) }));
  const listed = [...new Map(byAgent.flatMap(({ rules }) => rules).map((rule) => [keyOf(rule), rule])).values()].map(
    (rule) => ({ ...rule, loadedAt: undefined }),
  );
  const unloaded = new Map(
    byAgent.map(({ name, rules }) => [name, rules.filter((one) => one.unloaded && !one.loadedAt)]),
  );
  const lost = [...unloaded.values()].flat();
  const asked = withRequest(known, request, { checkout: project.checkout, host, listed });
  const { rules, evidence, unreadable } = replayRules(asked.rules, history, host);
  for (const rule of rules) {
    const file = realPath(placeOf(rule.file, project.checkout, host));
    // A rule that its file no longer has goes by the rest of that file.
    rule.loaded = !lost.some((one) => (rule.key ? keyOf(one) === rule.key : realPath(one.file) === file));
  }
  if (request) takeReadings(request, rules);
  if (request || known.round > 0) remember({ ...asked, rules }, summaries, request !== undefined, project, host);
  const hadChance = new Set(rules.flatMap(({ chances, unjudged }) => [...chances, ...unjudged]));
  const worked = history.sessions.filter(
    (entry) => hadChance.has(entry.summary.id) || holdsNewWork(history, entry, isNewIn(history, entry)),
  );
  return {
    worked: worked.map(({ summary }) => summary),
    ...{ project, rules: rules.filter(({ absent }) => !absent), evidence, unloaded },
    uncheckable: listed.filter((rule) => rule.directive && asked.uncheckable.includes(keyOf(rule))).length,
    unsorted: newAmong(listed, asked).length,
    sessions: new Map(summaries.map((summary) => [summary.id, summary])),
    coverage: coverageOf(summaries, history.unreadable + unreadable, 0, history.leftOut),
  };
}

/** A subagent may have broken a rule there, or run the check that seems to be missing. */
export function lacksSubagents(summary?: SessionSummary): boolean {
  return summary?.coverage.warnings.some((warning) => LOST_SUBAGENTS.test(warning)) ?? false;
}

function takeReadings(request: Request, rules: RuleResult[]): void {
  const candidates = new Map(rules.flatMap((rule) => rule.candidates).map((candidate) => [candidate.id, candidate]));
  const given = READINGS.flatMap((reading) => [...new Set(request[reading])].map((id) => ({ id, reading })));
  const problems = given.flatMap(({ id, reading }) => {
    if (!candidates.has(id)) return `${reading}: no candidate has the id ${id}. \`afteraction audit\` lists them.`;
    return given.some((other) => other.id === id && other.reading < reading) ? `${id} is given two readings.` : [];
  });
  refuseIfAny(problems, REFUSED);
  for (const candidate of candidates.values()) {
    candidate.reading = given.find(({ id }) => id === candidate.id)?.reading ?? candidate.reading;
  }
}

function remember(memory: Memory, summaries: SessionSummary[], wasSent: boolean, project: Project, host: Host): void {
  const rules = memory.rules.filter(({ key }) => key);
  const named = new Set(rules.flatMap(({ chances, unjudged }) => [...chances, ...unjudged]));
  const sessions = summaries.flatMap(({ id, startedAt, endedAt }) => (named.has(id) ? { id, startedAt, endedAt } : []));
  AUDITS.update(project, host, (current) => {
    // Only what was sent starts a round, so a mere look neither overwrites nor holds up another run.
    if (current.round === memory.round)
      return { ...memory, round: memory.round + Number(wasSent), at: host.now, rules, sessions };
    if (wasSent) throw new UserError("Another audit was saved while this one ran, so this one was not. Send it again.");
    return current;
  });
}
