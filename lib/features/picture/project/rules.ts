// The section on the latest rule audit. Only what the agent has read is called broken.
import { bullets, code } from "../../../output/markdown.ts";
import { count, day } from "../../../util/format.ts";
import { checksumOf } from "../../../util/hash.ts";
import type { Candidate, RuleResult } from "../../audit/memory.ts";
import { type Standing, standingOf, standingText, VERDICTS } from "../../audit/standing.ts";
import { dotted, icon, pill } from "../html.ts";
import { type Example, latestFirst, type Section, type Topic } from "./topic.ts";

export interface Audit {
  at: number;
  rules: RuleResult[];
}

const MAX_PATH = 200;
const VERDICT_LOOKS: Record<Standing["verdict"], [tone: string, words: string]> = {
  broken: ["failed", "broken"],
  unread: ["run", "not read yet"],
  unclear: ["run", "unclear"],
  excused: ["run", "excused"],
  "never loaded": ["failed", "not loaded"],
  kept: ["good", "kept"],
  "never applicable": ["run", "never applicable"],
};

export function rulesSection(audit: Audit | undefined): Section {
  const title = "Whether the rules are followed";
  if (!audit) return { title, lead: "No audit has been made. `/rule-audit` makes one.", topics: [] };
  const rankOf = (rule: RuleResult): number => (rule.loaded ? VERDICTS.indexOf(standingOf(rule).verdict) : -1);
  const rules = audit.rules.toSorted((a, b) => rankOf(a) - rankOf(b) || standingOf(b).broken - standingOf(a).broken);
  return {
    title,
    lead: `${count(rules.length, "rule")}, as of the audit of ${day(audit.at)}. A rule counts as broken only where the agent read the place and found it so.`,
    legend: [
      [icon("dot", "failed"), "broken"],
      [icon("dot", "run"), "not read, or unclear"],
      [icon("dot", "stopped"), "stopped"],
    ],
    topics: rules.map(ruleTopic),
  };
}

function ruleTopic(rule: RuleResult): Topic {
  const { file, line, text, since, loaded, candidates, stopped } = rule;
  const excused = candidates.filter(({ reading }) => reading === "excused").length;
  const [tone, words] = loaded ? VERDICT_LOOKS[standingOf(rule).verdict] : ["failed", "not loaded"];
  return {
    id: `rule-${checksumOf(`${rule.key} ${text}`)}`,
    name: text,
    facts: dotted(`${file}:${line}`, standingText(rule)),
    state: pill(tone, words),
    about: bullets([
      !loaded && `${code(file, MAX_PATH)} is not loaded by every client that these sessions ran in.`,
      since > 0 ? `Counted from ${day(since)}.` : "Counted in every session.",
      excused > 0 && `Read and excused, and so not shown: ${count(excused, "place")}.`,
    ]),
    examples: [
      ...latestFirst(candidates.filter(({ reading }) => reading === "broken").map(candidateExample)),
      ...latestFirst(candidates.filter(({ reading }) => !reading || reading === "unclear").map(candidateExample)),
      ...latestFirst(stopped.map((place) => ({ ...place, tone: "stopped", says: "An attempt that was stopped" }))),
    ],
  };
}

function candidateExample({ session, cite, at, reading }: Candidate): Example {
  if (reading === "broken") return { session, cite, at, tone: "failed", says: "Read, and found to break the rule" };
  const says = reading ? "Read, and left unclear" : "A candidate that has not been read: it may be no breach";
  return { session, cite, at, tone: "run", says };
}
