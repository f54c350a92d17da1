// `afteraction view` as Markdown, from a transcript or from a lesson's receipt.
import type { Target } from "../../../clients/target.ts";
import { blocks, code, DATA_NOTICE } from "../../../output/markdown.ts";
import { pageOf } from "../../../output/pages.ts";
import { coverageLine, sessionLine } from "../../../output/session-frame.ts";
import { placesOf } from "../../../session/places.ts";
import { count, dayAndTime } from "../../../util/format.ts";
import { toolName } from "../../backtrack/describe.ts";
import type { ReceiptEntry } from "../../lessons/lesson.ts";
import type { FoundReceipt } from "../../lessons/lesson-file.ts";
import { replyBefore, stepsInOutline } from "./around.ts";
import { entryBlocks, type Limits, quoted, SHORTENED, WHOLE, WHOLE_BUT_LOGS } from "./blocks.ts";
import type { Exchange } from "./exchange.ts";
import { outcomeText } from "./exchange.ts";

const ROLES = { person: "Person", agent: "Agent", call: "Call", event: "Event" };

/** One prompt or step is exact but for its logs, over as many pages as that takes. A range and the context are shortened. */
export function exchangeMarkdown(
  target: Target,
  { cite, before, cited, after }: Exchange,
  { whole, page }: { whole?: boolean; page?: number },
): string {
  const { session } = target;
  const places = placesOf(session);
  const isOne = cited.length === 1;
  const isAlone = isOne && before.length + after.length === 0;
  const turn = isAlone ? cited.find((entry) => "opener" in entry) : undefined;
  function* body(limits: Limits): Generator<string> {
    const around = { session, places, limits, shown: new Map() };
    const within = isOne && !whole ? { ...around, limits: WHOLE_BUT_LOGS } : around;
    for (const entry of before) yield* entryBlocks(around, entry, "context");
    if (turn) yield* replyBefore(session, turn);
    for (const entry of cited) yield* entryBlocks(within, entry);
    if (turn) yield* stepsInOutline(turn, places);
    for (const entry of after) yield* entryBlocks(around, entry, "context");
  }
  const shortened = isAlone ? "Of a long log" : "Long texts are shortened, and of a log";
  const foot = (_: Limits, more?: string): string =>
    coverageLine(session.coverage, [
      turn?.steps[0] && `\`--at ${turn.turn}.1\` opens a step.`,
      !whole && !turn && `${shortened} only the lines that matter are shown: \`--whole\` shows all.`,
      more,
    ]);
  const head = blocks(`# View of ${cite}`, sessionLine(target), DATA_NOTICE);
  return pageOf({ head, details: whole ? [WHOLE] : isAlone ? [WHOLE_BUT_LOGS] : SHORTENED, body, foot }, page);
}

export function receiptMarkdown({ lesson, receipt }: FoundReceipt, page?: number): string {
  const time = receipt.time && dayAndTime(Date.parse(receipt.time));
  const head = blocks(
    `# View of ${code(receipt.at)}`,
    [`Session ${code(receipt.session)}`, time, `from the receipt of lesson ${code(lesson.id)}`]
      .filter(Boolean)
      .join(" · "),
    DATA_NOTICE,
  );
  function* body(): Generator<string> {
    yield `**Finding${lesson.kind ? ` (${lesson.kind})` : ""}:** ${code(lesson.summary, 1000)}`;
    const isRepeated = receipt.exchange.some(({ text }) => text === receipt.quote);
    if (receipt.quote && !isRepeated) yield* quoted("**Quoted:**", receipt.quote, Infinity);
    for (const entry of receipt.exchange) yield* storedBlocks(entry);
  }
  const leftOut = receipt.left_out
    ? ` and leaves out ${count(receipt.left_out, "further entry", "further entries")}`
    : "";
  const foot = (_: unknown, more = ""): string =>
    `Coverage: the cited record is in no transcript here. The receipt is a redacted excerpt, made when the lesson landed${leftOut}; it has no context. ${more}`.trim();
  return pageOf({ head, details: [WHOLE], body, foot }, page);
}

function* storedBlocks({ cite, role, text, tool, outcome, output }: ReceiptEntry): Generator<string> {
  const who = tool ? toolName({ tool }) : ROLES[role];
  yield* quoted(`${code(cite)} **${who}${outcome ? `, ${outcomeText({ outcome })}` : ""}:**`, text, Infinity);
  if (output) yield* quoted("Result:", output, Infinity);
}
