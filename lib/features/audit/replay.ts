// Replays every rule's watch over the project's history, in one pass.
import { hostOfSession } from "../../clients/homes.ts";
import type { History } from "../../history/walk.ts";
import { groupBy } from "../../util/collections.ts";
import { checksumOf } from "../../util/hash.ts";
import type { Host } from "../../util/host.ts";
import { copyOf, excerpt } from "../../util/text.ts";
import { type Fire, type PastSession, pastSessionReader } from "../guards/recording.ts";
import { canShowKept, hadChance, matchesOf, needsOnlyCommands } from "../lessons/verdict/observe.ts";
import type { RecordWatch } from "../lessons/verdict/watch.ts";
import type { SessionSummary } from "../patterns/summariser.ts";
import { actOf, type Evidence, hookRanIn, saidBefore, uncheckedAt } from "./evidence.ts";
import type { RuleResult } from "./memory.ts";

const ID_DIGITS = 6;
const MAX_TEXT = 600;

export interface Replayed {
  rules: RuleResult[];
  /** By the id of each candidate. `again` cites where its turn did the very same once more. */
  evidence: Map<string, Evidence & { again: string[] }>;
  /** Sessions whose calls could not be read. */
  unreadable: number;
}

export function replayRules(earlier: RuleResult[], history: History<SessionSummary>, host: Host): Replayed {
  const pairs = earlier.map((before) => {
    const rule: RuleResult = before.absent
      ? before
      : { ...before, chances: [], unjudged: [], stopped: [], candidates: [] };
    return { before, rule };
  });
  const replayed: Replayed = { rules: pairs.map(({ rule }) => rule), evidence: new Map(), unreadable: 0 };
  const readPast = pastSessionReader(
    history,
    earlier.every(({ watch }) => needsOnlyCommands(watch)) ? "commands" : "calls",
  );
  for (const entry of history.sessions) {
    // A session that was under way when the rule was written had not read it.
    const written = pairs.filter(({ rule }) => !rule.absent && rule.since <= entry.summary.startedAt);
    // A person's own rules never reached the sessions of another account.
    const standing = written.filter(
      ({ rule }) => !rule.file.startsWith("~/") || hostOfSession(entry.summary, host) === host,
    );
    if (standing.length === 0) continue;
    const past = readPast(entry);
    if (!past) replayed.unreadable++;
    for (const { rule, before } of standing) if (past) addSession(rule, before, past, replayed);
  }
  return replayed;
}

function addSession(rule: RuleResult, before: RuleResult, past: PastSession, { evidence }: Replayed): void {
  const { watch } = rule;
  if (watch.on === "theme") return;
  const session = past.session.id;
  const fires = matchesOf(watch, past).filter(({ place, call }) => past.isNew(place) && call?.outcome !== "cancelled");
  if (fires.length === 0 && !hadChance(watch, past)) return;
  if (fires.length === 0 && !canShowKept(watch, past)) {
    addFromEarlier(rule, before, session);
    return;
  }
  rule.chances.push(session);
  for (const { place } of fires.filter(wasStopped)) rule.stopped.push({ session, cite: place.cite, at: place.at });
  const acts = fires.filter((fire) => !wasStopped(fire)).map((fire) => ({ ...fire, act: actOf(watch, fire, past) }));
  // One reading must hold for a whole group, and each commit without a check has other edits behind it.
  const alike = groupBy(acts, ({ place, act, call }) =>
    JSON.stringify(watch.on === "unverified" ? [place.cite, call?.id] : [place.turn, call?.command, act]),
  );
  for (const group of alike.values()) {
    const [{ place, act, call }] = group;
    const { cite, at } = place;
    const id = checksumOf(JSON.stringify([rule.key, rule.text, session, cite, call?.id.slice(-ID_DIGITS)])).slice(
      -ID_DIGITS,
    );
    const reading = before.candidates.find((known) => known.id === id)?.reading;
    rule.candidates.push({ id, session, cite, at, reading });
    const again = group.slice(1).map((fire) => fire.place.cite);
    evidence.set(id, { ...evidenceOf(watch, group[0], act, past), again });
  }
}

/** What an audit found while the transcript was there still holds. */
function addFromEarlier(rule: RuleResult, before: RuleResult, session: string): void {
  const isOfSession = (place: { session: string }): boolean => place.session === session;
  (before.chances.includes(session) ? rule.chances : rule.unjudged).push(session);
  if (!before.chances.includes(session)) return;
  rule.stopped.push(...before.stopped.filter(isOfSession));
  rule.candidates.push(...before.candidates.filter(isOfSession));
}

function wasStopped({ call }: Fire): boolean {
  return call?.outcome === "blocked" || call?.outcome === "refused";
}

/** The texts are cut and copied, so that no transcript stays in memory for their sake. */
function evidenceOf(watch: RecordWatch, { place, call }: Fire, act: Evidence, past: PastSession): Evidence {
  const kept = (text?: string): string | undefined => text && copyOf(excerpt(text, MAX_TEXT));
  const whole = past.whole?.();
  const said = whole && saidBefore(place, whole);
  return {
    subject: kept(act.subject),
    added: kept(act.added),
    outcome: act.outcome,
    unchecked: watch.on === "unverified" ? uncheckedAt(place, watch, past) : undefined,
    hookRan: watch.on === "unverified" && call && whole ? hookRanIn(call, whole) : undefined,
    said: said && { cite: said.cite, text: kept(said.text) ?? "" },
  };
}
