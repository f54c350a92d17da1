// `afteraction lessons` as Markdown, and the words for a verdict that the JSON and the picture use too.
import { relative } from "node:path";
import { stringify } from "yaml";
import { withoutTags } from "../../../instructions/patch/tag.ts";
import { blocks, bullets, code, DATA_NOTICE, fence, titled } from "../../../output/markdown.ts";
import { pageOf } from "../../../output/pages.ts";
import { coverageLine } from "../../../output/session-frame.ts";
import { unreadSentence } from "../../../output/unread.ts";
import { shortId } from "../../../session/query.ts";
import { listOf, sumOf } from "../../../util/collections.ts";
import { count, day, number } from "../../../util/format.ts";
import { clip } from "../../../util/text.ts";
import { describeCommand, describeGuard, describeMatcher } from "../../guards/describe.ts";
import type { Lesson, Receipt } from "../lesson.ts";
import { VERDICTS } from "./decide.ts";
import { deniesAllItWatches, type FirstHit, type Review, type Standing } from "./review.ts";
import type { StaleLine } from "./stale-lines.ts";
import type { Watch } from "./watch.ts";

/** How many receipts, rules and relapses of one lesson are shown. */
const IN_A_LIST = 2;
const ON_ITS_OWN = 10;
/** In a list. On its own, a lesson has more room for its rules too. */
const RULE_LENGTH = 150;
const MAX_DESCRIPTION = 1500;
const MAX_LEDGER_NOTES = 10;

const GUARD_WAS_OFF =
  "Its guard denies those very calls, so it was not running there: in Codex, say, or with the plugin switched off";
const RULE_STATES = {
  intact: "",
  edited: " (**edited by hand** since)",
  gone: " (**removed by hand** since)",
  unread: " (its file was **not read**)",
};

export const NO_EXPERIMENT =
  "This is a before-and-after count and no experiment: the work, the model or the code may have changed too.";

export interface View {
  /** The id of the one lesson to show. */
  only?: string;
  page?: number;
  ledgerNotes: string[];
}

export function lessonsMarkdown(review: Review, { only, page, ledgerNotes }: View): string {
  const standings = review.standings.filter(({ lesson }) => only === undefined || lesson.id === only);
  const method =
    `A verdict counts the sessions in which it happened, of those that had the chance. ${NO_EXPERIMENT} ` +
    "Only this machine's sessions count. Tokens are estimated.";
  return pageOf(
    {
      head: blocks(
        `# Lessons — ${code(review.checkout)}`,
        only === undefined && overviewOf(review),
        waitingLine(standings),
        DATA_NOTICE,
      ),
      details: [only === undefined ? IN_A_LIST : ON_ITS_OWN],
      body: (shown) => [
        // What needs a decision comes first.
        ...standings
          .toSorted((a, b) => Number(!a.next) - Number(!b.next))
          .map((standing) => lessonBlock(standing, shown)),
        ...titled(
          "No longer in force",
          review.ended.filter(({ id }) => only === undefined || id === only).map(endedLine),
        ),
        ...(only === undefined ? projectSections(review) : []),
      ],
      foot: (_, more) =>
        blocks(
          ledgerNotes
            .slice(0, MAX_LEDGER_NOTES)
            .map((note) => `Ledger: ${code(note, 300)}`)
            .join("\n"),
          standings.length > 0 && method,
          coverageLine(review.coverage, [
            unreadSentence(review.unread),
            more,
            standings.length > 0 && only === undefined && "`afteraction lessons LESSON` shows one in full.",
          ]),
        ),
    },
    page,
  );
}

export function lessonFacts(standing: Standing, shown: number): string {
  const { lesson, verdict, rules, tokens, relapses, stopped } = standing;
  const cost = tokens ? `costs about ${count(tokens, "token")} of context` : "costs no context";
  const guard = lesson.guard && describeGuard(lesson.guard, code);
  const watched = lesson.watch && describeWatch(lesson.watch, standing.theme?.name);
  const isSaid = guard?.endsWith(` ${watched}.`) || guard?.endsWith(` ${watched}, once.`);
  return bullets([
    `Verdict: **${verdict.name}** (${verdictReason(standing)})`,
    stopped.length > 0 && `Stopped by a guard, and counted apart: ${hitsText(stopped, "attempt", shown)}`,
    relapses.length > 0 && `Happened again: ${hitsText(relapses, "time", shown)}`,
    relapses.length > 0 && deniesAllItWatches(lesson) && GUARD_WAS_OFF,
    ...rules.slice(0, shown).map((rule) => ruleLine(rule, shown)),
    rules.length > shown && restOfRules(rules.slice(shown)),
    guard && `Guard: ${clip(guard, MAX_DESCRIPTION)}`,
    watched && !isSaid && `Watches for: ${clip(watched, MAX_DESCRIPTION)}`,
    ...lesson.receipts.slice(0, shown).map(receiptLine),
    lesson.gap && `Gap: ${code(lesson.gap)}`,
    `Landed ${day(Date.parse(lesson.landed))}; ${cost}`,
  ]);
}

export function endedLine({ id, ended }: Lesson): string {
  const fate = { retire: "retired", reword: "reworded", strengthen: "strengthened" }[ended?.how ?? "retire"];
  return `${code(id)}: ${fate} by ${code(ended?.lesson ?? "")}`;
}

/** What stands behind a verdict, as plain text: "6 of 31 before, 0 of 5 since; about 14 more needed". */
export function verdictReason(standing: Standing): string {
  const waiting = standing.theme?.waiting;
  return countsText(standing) + (waiting ? `; ${count(waiting, "session waits", "sessions wait")} to be sorted` : "");
}

function countsText({ lesson, before, theme, since, verdict, completeFrom }: Standing): string {
  const { watch } = lesson;
  if (!watch) return "it names nothing to watch for";
  const lately = since.chances ? `${number(since.failed)} of ${number(since.chances)} since` : "";
  if (!before?.failed) {
    const unseen = theme ? notAskedText(lesson.before) : "what it watches for was not seen before it landed";
    return [unseen, lately].filter(Boolean).join("; ");
  }
  const earlier = theme
    ? `asked in ${number(before.failed)} of ${count(before.chances, "session")} before`
    : `${number(before.failed)} of ${number(before.chances)} before`;
  if (since.sessions === 0) return `${earlier}; no ${theme ? "sorted " : ""}session since`;
  if (since.chances === 0) return `${earlier}; it did not come up in ${count(since.sessions, "session")} since`;
  const outlook = verdict.name === "working" ? `; ${pText(verdict.p ?? 0)}` : "";
  const gap =
    completeFrom !== undefined && verdict.name !== "not working"
      ? `; sessions before ${day(completeFrom)} may have been deleted unseen, so later ones must show it too`
      : "";
  return `${earlier}, ${lately}${gap}${verdict.needed ? `; about ${number(verdict.needed)} more needed` : outlook}`;
}

/** Its author's habit says nothing of a teammate's. */
function notAskedText(recorded: Lesson["before"]): string {
  const author = recorded ? ` (its author did in ${number(recorded.failed)} of ${number(recorded.chances)})` : "";
  return `no session sorted here asked for it before it landed${author}`;
}

export function timesIn(hits: FirstHit[]): number {
  return sumOf(hits, ({ times }) => times);
}

function overviewOf({ standings }: Review): string {
  if (standings.length === 0) return "No lesson is in force. `/retro` makes one from a session, `/patterns` from many.";
  const verdicts = VERDICTS.flatMap((name) => {
    const lessons = standings.filter(({ verdict }) => verdict.name === name).length;
    return lessons ? `${number(lessons)} ${name}` : [];
  });
  const tokens = sumOf(standings, (standing) => standing.tokens);
  return `${count(standings.length, "lesson")} in force: ${verdicts.join(", ")}. Context cost: about ${count(tokens, "token")}.`;
}

function waitingLine(standings: Standing[]): string | undefined {
  const waiting = Math.max(0, ...standings.map(({ theme }) => theme?.waiting ?? 0));
  if (waiting === 0) return undefined;
  return `**${count(waiting, "session waits", "sessions wait")} to be sorted**, with \`afteraction said\` and \`afteraction tally\`. A lesson that watches a theme counts only sorted ones.`;
}

function lessonBlock(standing: Standing, shown: number): string {
  const { id, summary } = standing.lesson;
  return blocks(`## ${code(id)}: ${code(summary)}`, lessonFacts(standing, shown), nextBlock(standing));
}

function ruleLine({ file, how, text, state, movedTo }: Standing["rules"][number], shown: number): string {
  const what =
    how === "created"
      ? `Created ${code(file)}`
      : `Rule in ${code(file)}: ${code(withoutTags(text), RULE_LENGTH * shown)}`;
  return what + RULE_STATES[state] + (movedTo ? `, **now in** ${code(movedTo)}` : "");
}

function restOfRules(rules: Standing["rules"]): string {
  const changed = rules.filter(({ state }) => state === "edited" || state === "gone").length;
  return `${count(rules.length, "more rule")}${changed ? `, **${number(changed)} edited or removed by hand**` : ""}`;
}

function hitsText(hits: FirstHit[], unit: string, shown: number): string {
  const latest = hits.slice(-shown).map(({ session, cite }) => code(`${shortId({ id: session })} ${cite}`));
  const total = `${count(timesIn(hits), unit)} in ${count(hits.length, "session")}`;
  return `${total} (${hits.length > shown ? "latest: " : ""}${latest.join(", ")})`;
}

function receiptLine({ session, at, quote, exchange }: Receipt): string {
  return `Receipt: ${code(`${shortId({ id: session })} ${at}`)} ${code(quote ?? exchange[0]?.text ?? "")}`.trim();
}

function nextBlock({ lesson, next, relapses }: Standing): string | undefined {
  if (!next) return undefined;
  const latest = relapses.at(-1);
  const draft = {
    summary: `${next.step[0]?.toUpperCase()}${next.step.slice(1)}: ${next.why}`,
    [next.step]: lesson.id,
    to: next.step === "reword" ? "<the new wording>" : undefined,
    evidence: next.step === "strengthen" && latest ? [{ session: latest.session, at: latest.cite }] : undefined,
    guard: next.step === "strengthen" ? (next.guard ?? "<a guard that fires there>") : undefined,
  };
  return blocks(
    `**Next step: ${next.step}**, since ${next.why}. A draft for \`afteraction propose\`:`,
    fence(stringify({ findings: [draft] }, { lineWidth: 0 }), MAX_DESCRIPTION, "yaml"),
  );
}

function projectSections({ staleLines, unreadable, checkout }: Review): string[] {
  const staleLine = ({ file, line, kind, name, text }: StaleLine): string =>
    `${code(`${relative(checkout, file)}:${line}`)}: no ${kind} ${code(name)}, in ${code(text)}`;
  return [
    ...titled("Instruction lines that name something which is not there", staleLines.map(staleLine)),
    ...titled(
      "Lesson files that cannot be read",
      unreadable.map(({ file, problem }) => `${code(relative(checkout, file))}: ${code(problem, 250)}`),
    ),
  ];
}

/** Rounded down, so that a p under 0.05 never reads as 0.050. */
function pText(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${(Math.floor(p * 1000) / 1000).toFixed(3)}`;
}

function describeWatch(watch: Watch, themeName?: string): string {
  if (watch.on === "theme") return `messages of the theme ${code(themeName ?? watch.theme)}`;
  if (watch.on === "claim") {
    const statuses = watch.status ? listOf(watch.status).join(" or ") : "unsupported";
    return `${statuses} claims${watch.check ? ` about ${watch.check}` : ""}`;
  }
  if (watch.on !== "failure") return describeMatcher(watch, code);
  const texts = listOf(watch.contains).map((text) => code(text));
  const calls = watch.command ? `failures of ${describeCommand(watch.command, code)}` : "failures";
  return texts.length ? `${calls} with ${texts.join(" and ")}` : calls;
}
