// `afteraction said` as Markdown: the known themes, then the messages to sort, in as few characters as will do.
import { blocks, bullets, code, DATA_NOTICE, fence, largestThatFits, MARKDOWN_BUDGET } from "../../output/markdown.ts";
import { coverageLine } from "../../output/session-frame.ts";
import { shortId } from "../../session/query.ts";
import { flatMap, groupBy } from "../../util/collections.ts";
import { count, day, dayAndTime, number } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { UserError } from "../../util/user-error.ts";
import type { Sign } from "./facts.ts";
import { MAX_THEME_NAME, themeCalled } from "./memory.ts";
import { isSorted, type Message, messagesIn, messagesToSort, type Said, type Watched } from "./messages.ts";
import { noteShown } from "./shown.ts";
import { ACKNOWLEDGEMENT, foldKeyOf, gistOf } from "./wording.ts";

/** What the agent is to read on all pages: at first, and once it has themes to go by. */
const FIRST_BUDGET = 46_000;
const LATER_BUDGET = 6000;
/** How much of each message is shown. The last is used even if that breaks the budget: less could not be sorted. */
const LENGTHS = [400, 300, 220, 170, 140, 120, 100, 80];
const ROOM_FOR_FOOT = 1200;
const MAX_THEMES_LISTED = 80;
const MAX_IN_FULL = 8000;
/** Of each message, when several are asked for. */
const MAX_AMONG_OTHERS = 500;

const LETTERS: Record<Sign, string> = { done: "D", refused: "R", interrupt: "I", failing: "F", reedited: "E" };
const LEGEND =
  "A row is an id, marks and the words. Marks: it follows **D** a claim of done, **R** a refusal, **I** an interrupt; " +
  "**F** it holds a failing check's output; **E** the same files were then edited again; **A** it answers a question.";

/** A message, with its near copies. */
interface Row {
  heading: string;
  messages: [Message, ...Message[]];
}

interface Page {
  text: string;
  keys: string[];
}

export interface ListingView {
  page?: number;
  /** Also the messages that were sorted before. */
  sorted?: boolean;
  watched: Watched[];
}

/** Also notes what the page shows, for `tally`. */
export function saidMarkdown(said: Said, { page = 1, sorted, watched }: ListingView, host: Host): string {
  const chosen = sorted ? messagesIn(said) : messagesToSort(said, watched);
  const messages = chosen.filter((message) => message.text() !== undefined);
  const rows = rowsOf(messages);
  const themes = themeList(said, watched);
  const head = blocks(overviewOf(said, messages, sorted), themes, rows.length > 0 && `${LEGEND}\n${DATA_NOTICE}`);
  const budget = sorted || said.memory.themes.length === 0 ? FIRST_BUDGET : LATER_BUDGET;
  const length = LENGTHS.slice(0, -1).find((tried) => fit(rows, tried, budget - head.length)) ?? Math.min(...LENGTHS);
  const pages = paginate(rows, length, head);
  const shown = pages[page - 1];
  if (!shown) throw new UserError(`There is no page ${page}: this output has ${count(pages.length, "page")}.`);
  const { keys } = shown;
  const token =
    said.project && keys.length > 0 && noteShown({ keys, watched: watched.map(({ theme }) => theme) }, host);
  const next = page < pages.length ? `: the same command with \`--page ${page + 1}\` shows the next` : "";
  return blocks(
    `# What was typed${said.project ? ` — ${code(said.project.checkout)}` : ""}`,
    page > 1 && DATA_NOTICE,
    shown.text,
    coverageLine(said.coverage, [
      rows.length > 0 &&
        `Messages are cut to about ${length} characters, and \`afteraction said ID ID …\` shows more of some.`,
      pages.length > 1 && `This is page ${page} of ${pages.length}${next}.`,
    ]),
    token && `Once you have read this page, give \`afteraction tally\` its token under \`read:\`: ${token}`,
  );
}

/** One message whole, or several in a line each. */
export function messagesMarkdown(messages: Message[]): string {
  const [first, second] = messages;
  if (first && !second) return messageMarkdown(first);
  const lines = messages.map((message) => {
    const { id, session, cite, text } = message;
    const words =
      text() === undefined
        ? "is gone with its transcript"
        : code(gistOf(message, MAX_AMONG_OTHERS), 2 * MAX_AMONG_OTHERS);
    return `${id} ${code(`${shortId({ id: session })} ${cite}`)} ${words}`;
  });
  return largestThatFits(lines.length, (shown) =>
    blocks(
      DATA_NOTICE,
      lines.slice(0, shown).join("\n"),
      shown < lines.length && `The last ${count(lines.length - shown, "message")} did not fit.`,
    ),
  );
}

function messageMarkdown(message: Message): string {
  const { id, session, cite, at } = message;
  const text = message.text();
  return blocks(
    `# Message ${id} · ${code(`${shortId({ id: session })} ${cite}`)} · ${dayAndTime(at)}`,
    DATA_NOTICE,
    text === undefined ? "Its transcript is gone, and its words with it." : fence(text, MAX_IN_FULL),
    text !== undefined && "`afteraction view SESSION --at PLACE` shows what came before and after it.",
  );
}

function overviewOf(said: Said, messages: Message[], withSorted?: boolean): string {
  const typed = said.sessions.filter(({ toSort }) => toSort.length > 0);
  const sessions = new Set(messages.map(({ session }) => session)).size;
  const done = typed.filter((session) => isSorted(said, session)).length;
  const listed = `${count(messages.length, "message")} in ${count(sessions, "session")}`;
  if (withSorted || done === 0) return messages.length ? `${listed}.` : "No typed message is on record.";
  const before = `Sorted before: ${count(done, "session")}, which \`--sorted\` shows too.`;
  return `${messages.length ? `${listed} to sort.` : "Nothing new to sort."} ${before}`;
}

function themeList({ memory: { themes } }: Said, watched: Watched[]): string | undefined {
  const isWatched = (name: string): boolean => watched.some(({ theme }) => themeCalled(themes, theme)?.name === name);
  // With no message here to show what it means, its lesson has to.
  const foreign = watched.filter(({ theme }) => !themeCalled(themes, theme)?.messages.length);
  const known = themes
    .filter(({ messages }) => messages.length > 0)
    .sort((a, b) => Number(isWatched(b.name)) - Number(isWatched(a.name)) || b.messages.length - a.messages.length);
  if (known.length + foreign.length === 0) return undefined;
  const lines = bullets([
    ...foreign.map(({ theme, summary }) => `${code(theme, MAX_THEME_NAME)}, watched by the lesson ${code(summary)}`),
    ...known.slice(0, MAX_THEMES_LISTED).map(({ name }) => code(name, MAX_THEME_NAME)),
    known.length > MAX_THEMES_LISTED && `and ${number(known.length - MAX_THEMES_LISTED)} rarer ones: see \`tally\``,
  ]);
  return `## Known themes\nAdd to these by name.\n${lines}`;
}

/** What was said more than once comes first, then the rest by session. */
function rowsOf(messages: Message[]): Row[] {
  const folds = [...groupBy(messages, foldKeyOf).values()];
  const starts = groupBy(messages, ({ session }) => session);
  const repeated = folds.filter((fold) => fold.length > 1).sort((a, b) => b.length - a.length);
  return [
    ...repeated.map((fold) => ({
      heading: "## Said more than once (the id with its + stands for all)",
      messages: fold,
    })),
    ...flatMap(folds, (fold) => {
      const { session, at } = fold[0];
      const heading = `## ${day(starts.get(session)?.[0].at ?? at)}`;
      return fold.length === 1
        ? [{ heading: `${heading} ${shortId({ id: session }).replace(/\W/g, "")}`, messages: fold }]
        : [];
    }),
  ];
}

function rowText({ messages }: Row, length: number): string {
  const [first] = messages;
  const marks = first.signs.filter((sign) => messages.every(({ signs }) => signs.includes(sign)));
  const letters = marks.map((sign) => LETTERS[sign]).join("") + (messages.every(isAnswer) ? "A" : "");
  const words = code(gistOf(first, length), 2 * length);
  if (messages.length === 1) return `${[first.id, letters, words].filter(Boolean).join(" ")}\n`;
  const sessions = new Set(messages.map(({ session }) => session)).size;
  const what = foldKeyOf(first) === ACKNOWLEDGEMENT ? `bare acknowledgements such as ${words}` : words;
  return `${[`${first.id}+`, letters, what, `×${messages.length} in ${count(sessions, "session")}`].filter(Boolean).join(" ")}\n`;
}

/** Stops at the first row too many, since each row that is tried has to be redacted. */
function fit(rows: Row[], length: number, room: number): boolean {
  let used = 0;
  return rows.every((row) => {
    used += rowText(row, length).length;
    return used < room;
  });
}

function isAnswer({ kind }: Message): boolean {
  return kind === "answer";
}

function paginate(rows: Row[], length: number, head: string): Page[] {
  let page: Page = { text: `${head}\n\n`, keys: [] };
  const pages = [page];
  let heading = "";
  for (const row of rows) {
    const text = rowText(row, length);
    if (page.text.length + row.heading.length + text.length > MARKDOWN_BUDGET - ROOM_FOR_FOOT) {
      page = { text: "", keys: [] };
      pages.push(page);
      heading = "";
    }
    page.text += row.heading === heading ? text : `${row.heading}\n${text}`;
    for (const { key } of row.messages) page.keys.push(key);
    heading = row.heading;
  }
  return pages.map(({ text, keys }) => ({ text: text.trimEnd(), keys }));
}
