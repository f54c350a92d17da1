// `search --match`: the sessions in which a matcher fires, exactly as it would in a guard or a watch.
import { coverageOf, readHistory } from "../../history/walk.ts";
import { type Matcher, matcherSchema } from "../../match/schema.ts";
import { relativePath } from "../../session/query.ts";
import { count } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { refuseIfAny } from "../../util/problems.ts";
import { UserError } from "../../util/user-error.ts";
import { describeIssues, missingKey, parseYamlInput } from "../../util/yaml-input.ts";
import { firesIn, pastSessionReader } from "../guards/recording.ts";
import { matchedPart } from "../guards/replay.ts";
import { canShowKept } from "../lessons/verdict/observe.ts";
import { SUMMARISER } from "../patterns/summariser.ts";
import { addHits, type Frequency, latestFirst, type Measurement } from "./frequency.ts";

const HOW = "Pipe a matcher as YAML, such as the three lines `on: edit`, `paths: src/**` and `adds: TODO`.";

export function parseMatcher(bytes: Buffer): Matcher {
  const written = parseYamlInput(bytes, "matcher", HOW);
  const { data, error } = matcherSchema.safeParse(written, { error: missingKey });
  if (written && error) refuseIfAny(describeIssues(error, "The matcher"), "That matcher cannot be used:");
  if (!data) throw new UserError(`No matcher came on standard input. ${HOW}`);
  return data;
}

export function measureMatches(matcher: Matcher, host: Host): Measurement {
  const history = readHistory({}, host, SUMMARISER);
  const readPast = pastSessionReader(history);
  const frequency: Frequency = { query: { by: "call", matcher }, sessions: [] };
  const searched = new Set<string>();
  let unjudged = 0;
  for (const entry of history.sessions) {
    const past = readPast(entry);
    const fires = past ? firesIn(matcher, past).filter(({ place }) => past.isNew(place)) : [];
    if (!past || (fires.length === 0 && !canShowKept(matcher, past))) unjudged++;
    else if (past.holdsWork) searched.add(entry.summary.id);
    const hits = fires.map(({ place, call }) => ({
      place,
      label: call?.outcome ?? "stop",
      text: call ? (matchedPart(matcher, call)?.text ?? relativePath(entry.summary, call.subject)) : "unverified",
    }));
    addHits(frequency, searched, entry.summary, hits);
  }
  const summaries = history.sessions.map(({ summary }) => summary);
  const coverage = coverageOf(summaries, history.unreadable, 0, history.leftOut);
  if (unjudged) coverage.warnings.push(`Left out, since the record cannot tell: ${count(unjudged, "session")}.`);
  return { frequencies: [latestFirst(frequency)], searched, coverage };
}
