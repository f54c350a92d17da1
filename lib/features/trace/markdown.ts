// `afteraction trace` as Markdown: the outline of a session, or one turn with its evidence.
import type { Target } from "../../clients/target.ts";
import { blocks, DATA_NOTICE } from "../../output/markdown.ts";
import { pageOf } from "../../output/pages.ts";
import { coverageLine, sessionLine, spendText, targetWord } from "../../output/session-frame.ts";
import { placesOf } from "../../session/places.ts";
import { countEvents } from "../../session/query.ts";
import { count, duration, firstFew } from "../../util/format.ts";
import type { Comparison } from "../backtrack/comparison.ts";
import { historyGap, usualRate } from "../backtrack/comparison.ts";
import type { Outline } from "./outline.ts";
import { signsOfInheritance } from "./related/signs.ts";
import { eventLines, suspectLines } from "./suspects.ts";
import { annotationsOf, troubleCounts, turnFacts, turnLines } from "./turns.ts";
import { entryBlocks, type Limits, SHORTENED, WHOLE_BUT_LOGS } from "./view/blocks.ts";
import { turnExchange } from "./view/exchange.ts";

const MAX_COMMITS = 5;

export interface Trace {
  target: Target;
  outline: Outline;
  /** The project's other sessions. A summary made by another tool is not compared with them. */
  history?: Comparison;
}

export function outlineMarkdown(trace: Trace, page?: number): string {
  const { outline, target, history } = trace;
  const { session } = outline;
  const lines = [...overviewLines(trace), "## What the person said, and what followed", ...turnLines(outline)];
  const id = targetWord(session);
  const foot = (_: unknown, more?: string): string =>
    // The warnings have a section of their own.
    coverageLine({ ...session.coverage, warnings: [] }, [
      "Long texts are shortened and quiet steps left out:",
      `\`afteraction trace ${id} --turn N\` shows a turn, \`afteraction view ${id} --at N.M\` a step.`,
      historyGap(history),
      more,
    ]);
  const head = blocks("# Trace", sessionLine(target), DATA_NOTICE);
  return pageOf({ head, details: [undefined], body: () => lines, foot }, page);
}

/** One turn with its evidence: every step's words, inputs and results, its subagents' too. */
export function turnMarkdown({ target, outline, history }: Trace, number: number, page?: number): string {
  const { session } = outline;
  const { cited, after } = turnExchange(session, number);
  const turn = outline.turns.find((candidate) => candidate.turn.turn === number);
  const places = placesOf(session);
  const annotations = annotationsOf(outline);
  const suspects = [...suspectLines(outline, history, number), ...eventLines(outline, number)];
  function* body(limits: Limits): Generator<string> {
    if (turn) yield turnFacts(turn, annotations).join(" · ");
    yield* suspects;
    const reading = { session, places, limits, shown: new Map() };
    for (const entry of cited) yield* entryBlocks(reading, entry, annotations(entry.cite).join(" · "));
    for (const entry of after) yield* entryBlocks(reading, entry, "the next turn");
  }
  const foot = (limits: Limits, more?: string): string =>
    coverageLine(session.coverage, [
      `Long ${limits === WHOLE_BUT_LOGS ? "logs" : "texts"} are shortened:`,
      `\`afteraction view ${targetWord(session)} --at ${number}.M --whole\` shows a step in full.`,
      more,
    ]);
  const head = blocks(`# Turn ${number}`, sessionLine(target), DATA_NOTICE);
  return pageOf({ head, details: [WHOLE_BUT_LOGS, ...SHORTENED], body, foot }, page);
}

function overviewLines({ outline, history }: Trace): string[] {
  const { session, tally, files, commits, warnings } = outline;
  const [rewinds, compactions] = [countEvents(session, "rewind"), countEvents(session, "compaction")];
  const size = [
    count(session.turns.at(-1)?.turn ?? 0, "turn"),
    count(session.main.steps.length, "step"),
    session.agents.length && count(session.agents.length, "subagent"),
    count(tally.calls, "call"),
    `${duration(outline.activeMs)} active`,
    spendText(outline.spend),
  ];
  const trouble = [
    ...troubleCounts(tally),
    backtracksText(outline, history),
    rewinds && count(rewinds, "rewind"),
    compactions && count(compactions, "compaction"),
  ];
  const made = commits.map(({ call }) => call.cite);
  const changed = [
    files.length ? `${count(files.length, "file")} edited` : "No file was edited with an edit tool",
    made.length && `${count(made.length, "commit")} (${firstFew(made, MAX_COMMITS)})`,
  ];
  const facts = [size, trouble, changed].map((parts) => parts.filter(Boolean).join(" · "));
  const suspects = suspectLines(outline, history);
  return [
    ...facts.flatMap((fact) => (fact ? `- ${fact}` : [])),
    "## Where to look",
    ...suspects,
    `${suspects.length ? "" : "Nothing stands out in the counts. "}Corrections are not flagged: read what the person wrote.`,
    ...inheritanceLines(outline),
    ...(warnings.length ? ["## Warnings", ...warnings.map((warning) => `- ${warning}`)] : []),
  ];
}

function inheritanceLines({ session }: Outline): string[] {
  const signs = signsOfInheritance(session);
  const command = `\`afteraction related ${targetWord(session)}\``;
  return signs.length
    ? [`**May be inherited:** ${signs.join("; ")}. If a mistake leads back there, run ${command}.`]
    : [];
}

function backtracksText({ backtracks, tally }: Outline, history?: Comparison): string | false {
  const usual = tally.calls ? usualRate(history) : undefined;
  const found = count(backtracks.length, "backtrack");
  if (usual === undefined) return backtracks.length > 0 && found;
  const rate = (backtracks.length / tally.calls) * 100;
  return `${found} (${rate.toFixed(1)} per 100 calls; this project's usual rate is ${usual.toFixed(1)})`;
}
