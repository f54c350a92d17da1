// `afteraction audit` as Markdown: what never loads, each rule's standing, and the candidates that are still to be read.
import { nameOf } from "../../instructions/patch/place.ts";
import { blocks, code, DATA_NOTICE } from "../../output/markdown.ts";
import { pageOf } from "../../output/pages.ts";
import { coverageLine, targetWord } from "../../output/session-frame.ts";
import { groupBy } from "../../util/collections.ts";
import { count, day, firstFew, number } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { singleQuoted } from "../../util/text.ts";
import type { Inventory } from "../instructions/inventory.ts";
import { type DatedRule, fixText, type PathText, ruleBlocks } from "../instructions/rules.ts";
import { type Audit, lacksSubagents } from "./audit.ts";
import type { Evidence } from "./evidence.ts";
import type { Candidate, RuleResult } from "./memory.ts";
import { candidatesToRead, standingOf, standingText, VERDICTS } from "./standing.ts";

const MAX_CITED = 6;
const SHOWN_OF_A_RULE = 12;
const SHOWN_OF_A_SESSION = 3;
/** The agent cannot be blamed for these, so a few are enough to cite. */
const SHOWN_IF_UNLOADED = 2;
const QUOTE_LENGTHS: [number, ...number[]] = [300, 160];
const RULE_LENGTHS: [number, ...number[]] = [400, 240];
const CAUTIONS =
  '"Kept" is no proof that a rule does anything, and "never applicable" is no reason to delete a safety rule.';

interface View {
  page?: number;
  /** The one rule to show, with all of its candidates. */
  only?: RuleResult[];
}

export function auditMarkdown(audit: Audit, { page, only }: View, host: Host): string {
  const { project, rules, uncheckable, unsorted, coverage, worked } = audit;
  const rank = (rule: RuleResult): number => (rule.loaded ? VERDICTS.indexOf(standingOf(rule).verdict) : -1);
  const sorted = (only ?? rules).toSorted((a, b) => rank(a) - rank(b));
  const isQuiet = (rule: RuleResult): boolean => !only && rule.candidates.length === 0;
  const head = blocks(
    `# Rule audit of ${code(project.root)}`,
    `${count(rules.length, "watch", "watches")} replayed on ${count(worked.length, "session")}, each from the day of its rule. ` +
      `Worded as rules and not checkable: ${count(uncheckable, "statement")}.` +
      (unsorted ? ` Not yet sorted: ${count(unsorted, "statement")}, which \`afteraction audit --new\` lists.` : ""),
    DATA_NOTICE,
  );
  function* body(max: number): Generator<string> {
    if (!only) yield* unloadedBlocks(audit, pathsIn(project.checkout, host));
    for (const rule of sorted.filter((one) => !isQuiet(one))) yield* ruleSection(rule, audit, max, only !== undefined);
    if (sorted.some(isQuiet)) yield "## Without a candidate";
    for (const rule of sorted.filter(isQuiet)) yield `- ${titleOf(rule)} · ${factsOf(rule, audit)}`;
  }
  const foot = (_: number, more?: string): string =>
    blocks(
      rules.some((rule) => rule.loaded && candidatesToRead(rule).length) &&
        "A candidate is no breach until it is read: `afteraction view SESSION --at PLACE` opens one. Send the ids back as `broken`, `excused` or `unclear`.",
      rules.length > 0 && CAUTIONS,
      coverageLine(coverage, [
        "Sessions count where they had the chance. Whether a file loads is judged as of today.",
        more,
      ]),
    );
  return pageOf({ head, details: QUOTE_LENGTHS, body, foot }, page);
}

export function newRulesMarkdown(
  rules: DatedRule[],
  inventory: Inventory,
  watches: number,
  host: Host,
  page?: number,
): string {
  const remembered = `Remembered from earlier audits: ${count(watches, "watch", "watches")}.`;
  if (rules.length === 0) return `No rule is new. ${remembered} \`afteraction audit\` replays them.`;
  const path = pathsIn(inventory.folder, host);
  return pageOf(
    {
      head: blocks(`# Rules not yet audited in ${code(inventory.folder)}`, watches > 0 && remembered),
      details: RULE_LENGTHS,
      body: (max) => ruleBlocks(rules, inventory, path, max),
      foot: (_, more) => blocks("Rules are told by their wording, so some stand among the other statements.", more),
    },
    page,
  );
}

function pathsIn(checkout: string, host: Host): PathText {
  return (file, line) => code(`${nameOf(file, checkout, host)}${line ? `:${line}` : ""}`);
}

function* unloadedBlocks({ unloaded }: Audit, path: PathText): Generator<string> {
  for (const [client, lost] of unloaded) {
    if (lost.length) yield `## Never loaded by ${client}`;
    for (const [file, inFile] of groupBy(lost, (rule) => rule.file)) {
      const [{ unloaded: why }] = inFile;
      if (why)
        yield `- ${path(file)}, with ${count(inFile.length, "statement")} that no loaded file has, is ${why.why}. ${fixText(why, path) ?? ""}`.trim();
    }
  }
}

function* ruleSection(rule: RuleResult, audit: Audit, max: number, whole: boolean): Generator<string> {
  yield `## ${titleOf(rule)}`;
  yield factsOf(rule, audit);
  const toRead = candidatesToRead(rule);
  const sample = [...groupBy(toRead, ({ session }) => session).values()]
    .flatMap((ofSession) => ofSession.slice(0, rule.loaded ? SHOWN_OF_A_SESSION : 1))
    .slice(0, rule.loaded ? SHOWN_OF_A_RULE : SHOWN_IF_UNLOADED);
  for (const candidate of whole ? rule.candidates.toReversed() : sample) yield candidateItem(candidate, audit, max);
  if (!whole && rule.loaded && sample.length < toRead.length) {
    const all = code(`afteraction audit ${singleQuoted(`${rule.file}:${rule.line}`)}`, 400);
    yield `- Not shown: ${number(toRead.length - sample.length)} more, which come up as these are read. ${all} lists all.`;
  }
}

function titleOf({ file, line, text }: RuleResult): string {
  return `${code(line ? `${file}:${line}` : file)} ${code(text, 120)}`;
}

function factsOf(rule: RuleResult, audit: Audit): string {
  const cited = (places: Pick<Candidate, "session" | "cite">[]): string => {
    const firsts = [...groupBy(places, ({ session }) => session).values()].reverse();
    return firstFew(
      firsts.map(([place]) => code(placeText(place, audit))),
      MAX_CITED,
    );
  };
  const broken = rule.candidates.filter(({ reading }) => reading === "broken");
  const excused = rule.candidates.filter(({ reading }) => reading === "excused").length;
  const partial = rule.chances.filter((id) => lacksSubagents(audit.sessions.get(id))).length;
  const later = audit.worked.filter(({ startedAt }) => startedAt >= rule.since).length;
  const since = `since ${day(rule.since)}${rule.dated === "file" ? " (when its file was saved: git gives no earlier day)" : ""}`;
  return [
    !rule.loaded && "**Never loaded**, so the agent may not have known it, and no candidate needs a reading.",
    `Of ${count(later, "session")} ${since}, ${number(rule.chances.length + rule.unjudged.length)} had the chance: **${standingText(rule)}**.`,
    broken.length > 0 && `Broken at ${cited(broken)}.`,
    excused > 0 && `Read and excused: ${count(excused, "candidate")}.`,
    rule.stopped.length > 0 &&
      `A hook or the person stopped ${count(rule.stopped.length, "attempt")}: ${cited(rule.stopped)}.`,
    partial > 0 && `In ${number(partial)} of the sessions, subagents' calls are not on record.`,
    rule.line === 0 && "No statement of the file holds these words now, so this is not remembered.",
  ]
    .filter(Boolean)
    .join(" ");
}

function placeText({ session, cite }: Pick<Candidate, "session" | "cite">, { sessions }: Audit): string {
  const summary = sessions.get(session);
  return `${summary ? targetWord(summary) : session} ${cite}`;
}

function candidateItem(candidate: Candidate, audit: Audit, max: number): string {
  const { id, session, at, reading } = candidate;
  const evidence = audit.evidence.get(id);
  const summary = audit.sessions.get(session);
  const facts = [
    `**${id}** ${code(placeText(candidate, audit), 400)}, ${day(at)}${reading ? `, read as ${reading}` : ""}`,
    evidence && actText(evidence, max),
    evidence && evidence.again.length > 0 && `the same again at ${firstFew(evidence.again, MAX_CITED)}`,
    evidence?.unchecked && uncheckedText(evidence.unchecked),
    evidence?.hookRan?.length && `**its git hook ran**: ${evidence.hookRan.join(", ")}`,
    lacksSubagents(summary) && "subagents' calls are not on record",
    summary?.deleted && "transcript deleted",
    evidence?.said && `the person, at ${evidence.said.cite}: ${code(evidence.said.text, max)}`,
  ];
  return `- ${facts.filter(Boolean).join(" · ")}`;
}

function actText({ subject, added, outcome, unchecked }: Evidence, max: number): string {
  if (subject === undefined) return unchecked ? "ended its turn" : "";
  const ending = outcome === "ok" || outcome === "probe" ? "" : ` (call ${outcome})`;
  return `${code(subject, max / 2)}${added ? ` gained ${code(added, max / 2)}` : ""}${ending}`;
}

function uncheckedText({ file, cite, ranBefore, ranAfter }: NonNullable<Evidence["unchecked"]>): string {
  const seen = ranBefore?.outcome === "failed" ? "in a call that failed" : "with its result not shown";
  const runs = [
    ranBefore &&
      (ranBefore.afterEdit
        ? `**was run after that**, at ${ranBefore.cite}, ${seen}`
        : `last ran before that, at ${ranBefore.cite}`),
    ranAfter && `next ran at ${ranAfter.cite}${ranAfter.outcome === "failed" ? ", in a call that failed" : ""}`,
  ];
  const check = runs.filter(Boolean).join(", and ") || "has no run by the agent on record";
  return `${file ? `${code(file, 80)} edited at ${cite}; ` : ""}the check ${check}`;
}
