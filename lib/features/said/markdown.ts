// `afteraction tally` as Markdown: every theme in a line or two, or one in full with a draft of its fix.
import { stringify } from "yaml";
import { costNote } from "../../output/cost.ts";
import { blocks, bullets, code, DATA_NOTICE, fence, largestThatFits } from "../../output/markdown.ts";
import { coverageLine } from "../../output/session-frame.ts";
import { sumSpends } from "../../session/cost.ts";
import { shortId } from "../../session/query.ts";
import { count, day, number } from "../../util/format.ts";
import { COST_CAVEAT, FIX_NAMES, frequencyText, kindText, spanText, statusText, themeCostText } from "./describe.ts";
import { MAX_THEME_NAME, themeCalled } from "./memory.ts";
import { isSorted, type Said, type Watched } from "./messages.ts";
import { type CountedTheme, isCheckedByHand, type Occurrence, type PatternRow } from "./themes.ts";
import { gistOf } from "./wording.ts";

const IN_DETAIL = 8;
const MESSAGE_LENGTH = 120;
const LATEST_MESSAGES = 40;
const MAX_EVIDENCE = 3;

const FIX_ADVICE: Record<CountedTheme["fix"], string> = {
  rule: "a rule in the person's own words",
  command: "a slash command that does the steps",
  guard: "a guard, if a command, a path or a check shows the lapse, and otherwise a rule",
};

export interface TallyView {
  themes: CountedTheme[];
  watched: Watched[];
  rows: PatternRow[];
}

export function tallyMarkdown(said: Said, { themes, watched, rows }: TallyView): string {
  const fixes = [...new Set(themes.map(({ fix }) => fix))].map((fix) => `**${FIX_NAMES[fix]}** is ${FIX_ADVICE[fix]}`);
  const lost = said.scope.since ? [] : said.memory.themes.flatMap(({ patterns }) => patterns);
  const missing = lost.filter((id) => !rows.some((row) => row.id === id));
  const render = (shown: number): string =>
    blocks(
      `# Themes${said.project ? ` — ${code(said.project.checkout)}` : ""}`,
      tallyLine(said, themes),
      themes.length > 0 && DATA_NOTICE,
      bullets([
        ...themes
          .slice(0, shown)
          .map((theme, rank) => themeLine(theme, watcherOf(theme, said, watched), rank < IN_DETAIL)),
        shown < themes.length && `and ${count(themes.length - shown, "rarer theme")}, which \`--json\` lists`,
      ]),
      themes.length > 0 &&
        `Fixes: ${fixes.join("; ")}. \`afteraction tally 'NAME'\` gives a theme's messages and a draft of its fix.`,
      coverageLine(said.coverage, [
        themes.length > 0 && COST_CAVEAT,
        costNote(sumSpends(themes.map(({ spend }) => spend))),
        missing.length > 0 && `No longer a pattern, and so not counted: ${code(missing.join(", "))}.`,
      ]),
    );
  return largestThatFits(themes.length, render);
}

export function themeMarkdown(said: Said, theme: CountedTheme, watched: Watched[]): string {
  const { occurrences, fix } = theme;
  const watcher = watcherOf(theme, said, watched);
  return blocks(
    "# Theme",
    DATA_NOTICE,
    bullets([themeLine(theme, watcher, true)]),
    occurrences.length > LATEST_MESSAGES && `The latest ${LATEST_MESSAGES}; \`--json\` lists all:`,
    occurrences.slice(-LATEST_MESSAGES).map(occurrenceLine).join("\n"),
    !watcher && `The fix that fits is ${FIX_ADVICE[fix]}. A draft for \`afteraction propose\`:`,
    !watcher && fence(stringify({ findings: [draftOf(theme)] }, { lineWidth: 0 }), 3000, "yaml"),
    coverageLine(said.coverage, [COST_CAVEAT, costNote(theme.spend)]),
  );
}

/** How much is sorted, and the counts of `joined`: themes that took patterns, which the report did not have yet. */
export function quietMarkdown(said: Said, themes: CountedTheme[], joined: string[]): string {
  const names = joined.map((name) => themeCalled(said.memory.themes, name)?.name);
  const lines = themes.filter(({ name }) => names.includes(name)).map((theme) => themeLine(theme, undefined, false));
  return blocks(tallyLine(said, themes), bullets(lines));
}

function tallyLine(said: Said, themes: CountedTheme[]): string {
  return `${count(themes.length, "theme")}. ${sortingText(said)}`;
}

function sortingText(said: Said): string {
  if (!said.project) return "Themes are remembered only for one project, so these are not.";
  const typed = said.sessions.filter(({ toSort }) => toSort.length > 0);
  const unsorted = typed.filter((session) => !isSorted(said, session));
  const waiting = unsorted.filter(({ stamp }) => stamp).length;
  const sorted = `Sorted: ${number(typed.length - unsorted.length)} of ${count(typed.length, "session")} with typed messages.`;
  return waiting === 0
    ? sorted
    : `${sorted} Waiting: ${number(waiting)}. A session is sorted once the tokens of the \`afteraction said\` pages that show it are given under \`read:\`.`;
}

function watcherOf({ name }: CountedTheme, said: Said, watched: Watched[]): Watched | undefined {
  return watched.find(({ theme }) => themeCalled(said.memory.themes, theme)?.name === name);
}

function themeLine(theme: CountedTheme, watcher: Watched | undefined, inDetail: boolean): string {
  const { name, quote, fix } = theme;
  const kind = kindText(theme);
  const facts = [
    frequencyText(theme),
    inDetail && spanText(theme),
    statusText(theme),
    themeCostText(theme),
    watcher ? `has the lesson ${code(watcher.lesson)}` : `fix: ${FIX_NAMES[fix]}`,
  ];
  const example = inDetail && quote ? `\n  ${placeCode(quote)} ${code(quote.text, 2 * MESSAGE_LENGTH)}` : "";
  return `${code(name, MAX_THEME_NAME)}${kind ? ` (${kind})` : ""}: ${facts.filter(Boolean).join("; ")}${example}`;
}

function occurrenceLine(occurrence: Occurrence): string {
  const { message, at } = occurrence;
  const words = message?.text() && code(gistOf(message, MESSAGE_LENGTH));
  return ["-", message?.id, day(at), placeCode(occurrence), words].filter(Boolean).join(" ");
}

function placeCode({ session, cite }: { session: string; cite: string }): string {
  return code(`${shortId({ id: session })} ${cite}`);
}

function draftOf({ name, kind, fix, occurrences, quote }: CountedTheme): object {
  const readable = occurrences.filter(({ message }) => !message || message.text() !== undefined);
  const others = new Map(readable.map(({ session, cite }) => [session, { session, at: cite }]));
  others.delete(quote?.session ?? "");
  const quoted = quote ? [{ session: quote.session, at: quote.cite, quote: quote.text }] : [];
  const slug = (name.toLowerCase().match(/[a-z0-9]+/g) ?? ["chore"]).slice(0, 3).join("-");
  const command = {
    file: `.claude/commands/${slug}.md`,
    create: "---\ndescription: <what it does>\n---\n<the steps>\n",
  };
  const rule = { file: "CLAUDE.md", section: "<a heading>", add: "<the rule, in the person's own words>" };
  const guard = { on: "unverified", check: "<tests, build, types or lint>", before: "stop", action: "deny" };
  return {
    kind: kind === "correction" || kind === "sent back" ? "mistake" : "friction",
    summary: name,
    evidence: [...quoted, ...[...others.values()].reverse()].slice(0, MAX_EVIDENCE),
    change: [fix === "command" ? command : rule],
    guard: isCheckedByHand(occurrences) ? { ...guard, message: "<what to do first>" } : undefined,
    watch: quote && { on: "theme", theme: name },
  };
}
