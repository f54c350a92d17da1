// The opening of the report: each of the things most worth changing with its count, its cost, a quote and the fix.
import { costText } from "../../output/cost.ts";
import { blocks, code, fence } from "../../output/markdown.ts";
import { totalTokens } from "../../session/cost.ts";
import { relativePath, shortId } from "../../session/query.ts";
import { count, day, duration, firstFew, number } from "../../util/format.ts";
import { frequencyText, timeAndCost } from "../said/describe.ts";
import { MAX_THEME_NAME } from "../said/memory.ts";
import type { CountedTheme } from "../said/themes.ts";
import type { AvoidableCost } from "../spend/avoidable.ts";
import { firesText, guardYaml } from "../unchecked/markdown.ts";
import { CHECKS, type UncheckedKind } from "../unchecked/report.ts";
import { examplesOf, fixesOf, headlineOf, lossText, statusText } from "./describe.ts";
import { placeText } from "./entry.ts";
import { isWorthARule, lessonFor, type Priority, RANKING, type Subject } from "./priorities.ts";
import type { PatternReport, ReportedPattern } from "./report.ts";

const MAX_QUOTE = 200;
const MAX_GUARD = 600;
const MAX_NAME = 40;

/** Markdown, but for `id`. The quote comes with its citation. */
export interface PriorityText {
  id: string;
  title: string;
  count: string;
  cost?: string;
  quote?: string;
  fix: string;
  /** YAML for a finding of `propose`. */
  guard?: string;
}

const THEME_LEADS: Record<NonNullable<CountedTheme["kind"]>, string> = {
  correction: "You keep correcting the agent",
  reminder: "You keep reminding the agent",
  relay: "You keep carrying output to the agent",
  chore: "You keep typing the same chore",
  "sent back": "You keep sending work back",
};

const THEME_FIXES: Record<CountedTheme["fix"], string> = {
  rule: "A rule in your own words.",
  command: "A slash command that does the steps.",
  guard: "A rule in your own words, or a guard if a command, a path or a check shows the lapse.",
};

export function prioritiesMarkdown(report: PatternReport, { brief = false } = {}): string {
  const { priorities, unsorted, said } = report;
  const items = priorities.map((priority, index) => {
    const { title, count: counted, cost, quote, fix, guard } = priorityText(report, priority);
    const lines = [
      `${counted}; last on ${day(priority.lastSeen)}, ${statusText(priority)}`,
      cost,
      quote,
      `Fix: ${fix}`,
    ];
    const item = [`${index + 1}. **${title}**`, ...lines.filter(Boolean)].join("\n   - ");
    return guard ? `${item}\n${fence(guard, MAX_GUARD, "yaml").replace(/^/gm, "     ")}` : item;
  });
  return blocks(
    "## Most worth changing",
    items.length ? items.join("\n") : "Nothing that recurs and still happens stands out.",
    quickFixText(report),
    items.length > 1 && !brief && RANKING,
    said.project &&
      unsorted > 0 &&
      `Not sorted into themes, and so in no count: ${count(unsorted, "typed message")}. \`/patterns\` has the agent read and sort what \`afteraction said\` lists.`,
  );
}

/** A wrong line in the instructions is the surest fix there is, however little its failure costs. */
function quickFixText(report: PatternReport): string | undefined {
  const { patterns, priorities, sessions, lessons, said, checkout } = report;
  const pattern = patterns.find(
    (one) =>
      one.instructions.length > 0 &&
      (one.kind === "failure" || one.kind === "missing-path") &&
      one.status !== "stopped" &&
      isWorthARule(one, sessions) &&
      !lessonFor({ source: "pattern", pattern: one }, lessons, said) &&
      !priorities.some((priority) => priority.source === "pattern" && priority.pattern === one),
  );
  const line = pattern?.instructions[0];
  if (!pattern || !line) return undefined;
  const { title, count: counted, id } = patternText(report, pattern);
  const place = code(`${relativePath({ cwd: checkout }, line.file)}:${line.line}`);
  return `Perhaps a fix of one line: ${title} (${counted}; id ${id}), and ${place} says ${code(line.text)}.`;
}

export function priorityText(report: PatternReport, priority: Priority): PriorityText {
  const text = subjectText(report, priority);
  const { lesson } = priority;
  if (!lesson) return text;
  const fix = `It came back after the lesson ${code(lesson.id)} of ${day(lesson.landedAt)}. \`/lessons\` can reword or strengthen that.`;
  return { ...text, fix, guard: undefined };
}

export function subjectText(report: PatternReport, subject: Subject): PriorityText {
  if (subject.source === "theme") return themeText(subject.theme);
  if (subject.source === "unchecked") return checkText(report, subject.check);
  if (subject.source === "cost") return avoidableText(report, subject.cost);
  return patternText(report, subject.pattern);
}

export function themeQuote({ quote }: CountedTheme): string | undefined {
  return quote && `${code(quote.text, MAX_QUOTE)} (${code(`${shortId({ id: quote.session })} ${quote.cite}`)})`;
}

function themeText(theme: CountedTheme): PriorityText {
  const { name, kind, ms, spend, lostMs, lost } = theme;
  const costs = [
    totalTokens(spend) > 0 &&
      `The turns that these messages opened took ${duration(ms)} and ${costText(spend)}, the work itself included`,
    lostMs > 0 && `Its failures lost ${timeAndCost(lostMs, lost)}`,
  ];
  const lead = kind && (theme.quote || theme.patterns.length === 0) ? THEME_LEADS[kind] : "It keeps coming up";
  return {
    id: name,
    title: `${lead}: ${code(name, MAX_THEME_NAME)}`,
    count: frequencyText(theme),
    cost: costs.filter(Boolean).join(". ") || undefined,
    quote: themeQuote(theme),
    fix: THEME_FIXES[theme.fix],
  };
}

function checkText(report: PatternReport, kind: UncheckedKind): PriorityText {
  const { check, name, sessions, chances, neverPassed, examples, hook } = kind;
  const { reports, turns, activeMs, spend } = kind.comebacks;
  const told = reports.find(({ words }) => words);
  const places = examples.slice(0, 2).map(({ session, lapse }) => placeText(report, session, lapse.cite));
  const spent = turns
    ? `, and the ${turns === 1 ? "turn" : count(turns, "turn")} that this opened took ${duration(activeMs)} and ${costText(spend)}`
    : "";
  return {
    id: check,
    title: `Code is handed over or committed before ${CHECKS[check]} (${code(name, MAX_NAME)}) ${check === "tests" ? "have" : "has"} passed`,
    count: `${number(sessions)} of ${count(chances, "session")} that changed such code (${number(neverPassed)} ended without a pass)`,
    cost: reports.length
      ? `You or CI then reported such a check failing ${timesText(reports.length)}${spent}`
      : undefined,
    quote: [
      told?.words && `${code(told.words, MAX_QUOTE)} (${placeText(report, told.session, told.report.cite)})`,
      `Left unchecked at ${places.join(" and ")}`,
    ]
      .filter(Boolean)
      .join(". "),
    fix: hook
      ? `None may be needed: a git hook runs ${CHECKS[check]} (${placeText(report, hook.session, hook.cite)}).`
      : `A guard that has the agent run ${CHECKS[check]} before it ends a turn. ${firesText(kind)}`,
    guard: hook ? undefined : guardYaml(kind),
  };
}

function avoidableText(report: PatternReport, cost: AvoidableCost): PriorityText {
  const { id, title, unit, sessions, waitedMs, spend, actions, cases, fix } = cost;
  const [worst] = cases;
  const calls = actions.map((action) => code(action, MAX_NAME));
  return {
    id,
    title,
    count: `${unit === "session" ? "" : `${count(cost.count, unit)} in `}${count(sessions, "session")}`,
    cost:
      waitedMs > 0
        ? `${duration(waitedMs)} of waiting, at ${firstFew(calls)}`
        : `${costText(spend, report.spend.total)} was spent on it; a change would save only a part`,
    quote: worst && `The worst, ${placeText(report, worst.session, worst.cite)}: ${worst.what}`,
    fix,
  };
}

function patternText(report: PatternReport, pattern: ReportedPattern): PriorityText {
  const { id, sessions, occurrences } = pattern;
  const [example] = examplesOf(pattern, 1);
  const words = example && (example.incident.said || example.incident.subject || example.symptom.shown);
  return {
    id,
    title: headlineOf(pattern),
    count: `${number(sessions.length)} of ${count(report.sessions.length, "session")}, ${count(occurrences.length, "time")}`,
    cost: lossText(pattern) ? `Lost ${lossText(pattern)}` : undefined,
    quote: example && `${code(words ?? "", MAX_QUOTE)} (${placeText(report, example.session, example.incident.cite)})`,
    fix: `${patternFix(report, pattern)} \`afteraction patterns ${id}\` has more.`,
  };
}

function timesText(times: number): string {
  return times === 1 ? "once" : count(times, "time");
}

function patternFix({ checkout }: PatternReport, { kind, instructions, occurrences }: ReportedPattern): string {
  if (kind === "claim") return "A guard that has the check run before a turn ends.";
  if (kind === "bypass") return "A guard that asks first, unless you wanted these.";
  const [line] = instructions;
  if (line) {
    return `See whether ${code(`${relativePath({ cwd: checkout }, line.file)}:${line.line}`)}, which mentions it, is wrong or ignored.`;
  }
  if (kind === "refused" || kind === "interrupted") return "A rule that says what you want in its place.";
  const [fix] = fixesOf(occurrences);
  return fix
    ? `A rule, or a change in the repository. To get past it ${timesText(fix.times)}, the agent ${fix.text}.`
    : "A rule, or a change in the repository that removes the cause.";
}
