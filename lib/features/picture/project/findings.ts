// The sections on what keeps happening: themes, unchecked work and recurring problems.
import { bullets, code } from "../../../output/markdown.ts";
import { count, number } from "../../../util/format.ts";
import { checksumOf } from "../../../util/hash.ts";
import { fixText, headlineOf, lossText } from "../../patterns/describe.ts";
import { entryMarkdown } from "../../patterns/entry.ts";
import type { Occurrence } from "../../patterns/find.ts";
import { subjectText } from "../../patterns/opening.ts";
import type { Subject } from "../../patterns/priorities.ts";
import type { PatternReport, ReportedPattern } from "../../patterns/report.ts";
import { frequencyText, spanText } from "../../said/describe.ts";
import type { CountedTheme } from "../../said/themes.ts";
import { gistOf } from "../../said/wording.ts";
import { CHECKS, type Comeback, type UncheckedKind } from "../../unchecked/report.ts";
import { dotted, html, icon, pill, prose } from "../html.ts";
import { type Example, latestFirst, type Section, statusPill, type Topic } from "./topic.ts";

const MAX_PATTERNS = 40;
const MAX_HEADLINE = 200;
const MAX_WORDS = 200;
const MAX_SUBJECT = 110;

export function topicIdOf(report: PatternReport, subject: Subject): string {
  const { id } = subjectText(report, subject);
  return `${subject.source}-${subject.source === "theme" ? checksumOf(id) : id}`;
}

export function themesSection(report: PatternReport): Section {
  const recurring = report.themes.filter(({ sessions }) => sessions.length > 1);
  const rare = report.themes.length - recurring.length;
  const notes = [
    recurring.length > 0
      ? "Typed messages, as the agent sorted them by meaning. Sessions are out of those with a prompt."
      : "No theme recurs so far.",
    rare > 0 && `Left out: ${count(rare, "theme")} seen in one session only.`,
    report.unsorted > 0 && `Not sorted yet: ${count(report.unsorted, "message")}. \`/patterns\` sorts them.`,
  ];
  return {
    title: "What you keep saying",
    lead: notes.filter(Boolean).join(" "),
    legend: [[icon("dot", "person"), "said in a session; larger is more often"]],
    topics: recurring.map((theme) => themeTopic(report, theme)),
  };
}

function themeTopic(report: PatternReport, theme: CountedTheme): Topic {
  const subject = { source: "theme", theme } as const;
  const { cost, fix } = subjectText(report, subject);
  const examples = theme.occurrences.map(({ session, cite, at, message }): Example => {
    const says = message?.text() !== undefined && html`<q>${gistOf(message, MAX_WORDS)}</q>`;
    return { session, cite, at, says, tone: "person" };
  });
  return {
    id: topicIdOf(report, subject),
    name: theme.name,
    facts: dotted(theme.kind, frequencyText(theme)),
    state: statusPill(theme),
    about: bullets([`Seen ${spanText(theme)}.`, cost && `${cost}.`, `**Fix:** ${fix}`]),
    examples: latestFirst(examples),
  };
}

export function uncheckedSection(report: PatternReport): Section {
  const { sessions = 0, chances = 0, kinds = [] } = report.unchecked ?? {};
  return {
    title: "Work that was not checked",
    lead: kinds.length
      ? `In ${number(sessions)} of ${count(chances, "session")} that changed code, the agent ended a turn, committed or pushed while one of the project's own checks had no pass on record since the last edit.`
      : "No session is on record as leaving out a check that this project usually runs.",
    legend: [
      [icon("dot", "backtrack"), "left unchecked"],
      kinds.some(({ comebacks }) => comebacks.reports.length > 0) && [
        icon("dot", "failed"),
        "failure reported afterwards",
      ],
    ],
    topics: kinds.map((kind) => checkTopic(report, kind)),
  };
}

function checkTopic(report: PatternReport, kind: UncheckedKind): Topic {
  const subject = { source: "unchecked", check: kind } as const;
  const { count: counted, cost, fix } = subjectText(report, subject);
  const { check, name, sessions, chances, committed, pushed, excused, comebacks } = kind;
  const lapses = kind.examples.map(({ session, lapse: { cite, at, gate, state } }): Example => {
    const how = gate === "pushed" ? "committed, and then pushed," : gate;
    return { session: session.id, cite, at, tone: "backtrack", says: `Code was ${how} with ${CHECKS[check]} ${state}` };
  });
  return {
    id: topicIdOf(report, subject),
    name: prose(`No pass of ${CHECKS[check]} (${code(name, MAX_SUBJECT)})`),
    facts: dotted(
      `${number(sessions)} of ${count(chances, "session")}`,
      committed > 0 && `committed in ${number(committed)}`,
      pushed > 0 && `pushed in ${number(pushed)}`,
    ),
    state: comebacks.reports.length > 0 && pill("failed", `${count(comebacks.reports.length, "failure")} reported`),
    about: bullets([
      cost ? `${counted}. ${cost}.` : `${counted}.`,
      excused > 0 &&
        `Not counted: ${count(excused, "session")} in which a subagent, a script or a hook may have run it, or the change needed none.`,
      `**Fix:** ${fix}`,
    ]),
    examples: latestFirst([...lapses, ...comebacks.reports.map(comebackExample)]),
  };
}

function comebackExample({ session, report: { cite, at, by }, words }: Comeback): Example {
  const says = prose(
    `${by === "ci" ? "CI showed" : "The person reported"} ${code(words ?? "", MAX_WORDS) || "a failure"}`,
  );
  return { session: session.id, cite, at, says, tone: "failed" };
}

export function problemsSection(report: PatternReport): Section {
  const leading = report.priorities.flatMap((priority) => (priority.source === "pattern" ? priority.pattern : []));
  const shown = [...new Set([...report.patterns.slice(0, MAX_PATTERNS), ...leading])];
  const lesser = report.patterns.length - shown.length;
  const rest = lesser > 0 ? ` ${count(lesser, "lesser one")} left out; \`afteraction patterns --json\` has all.` : "";
  return {
    title: "Recurring problems",
    lead: shown.length
      ? `Failures, refusals, bypasses and unsupported claims with one cause in several sessions.${rest}`
      : "No problem was seen in more than one session.",
    legend: [[icon("dot", "backtrack"), "seen in a session; larger is more often"]],
    topics: shown.map((pattern) => patternTopic(report, pattern)),
  };
}

function patternTopic(report: PatternReport, pattern: ReportedPattern): Topic {
  const { occurrences, sessions } = pattern;
  const loss = lossText(pattern);
  return {
    id: topicIdOf(report, { source: "pattern", pattern }),
    name: prose(headlineOf(pattern, MAX_HEADLINE)),
    facts: dotted(count(sessions.length, "session"), count(occurrences.length, "time"), loss && `lost ${loss}`),
    state: statusPill(pattern),
    about: entryMarkdown(report, pattern, []).replace(/^#.*|- Examples:$/g, ""),
    examples: latestFirst(occurrences.map(incidentExample)),
  };
}

function incidentExample({ session, incident: { cite, at, subject, said, fix }, symptom }: Occurrence): Example {
  const parts = [
    code(subject, MAX_SUBJECT),
    said && `the person said ${code(said, MAX_WORDS)}`,
    fix && `then ${fixText(fix)}`,
  ];
  const says = prose(parts.filter(Boolean).join(", "));
  const kept = html`<pre class="output">${symptom.shown}</pre>`;
  return { session: session.id, cite, at, says, tone: "backtrack", also: fix?.cite, kept };
}
