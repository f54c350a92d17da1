import type { Entry, Exchange } from "../../analysis/exchange.ts";
import { placesOf } from "../../analysis/outline/places.ts";
import type { FoundReceipt } from "../../lessons/find-receipt.ts";
import type { ReceiptEntry } from "../../lessons/lesson.ts";
import type { Target } from "../../sources/target.ts";
import { count, dayAndTime } from "../../text/format.ts";
import { toolName } from "../backtrack/phrases.ts";
import { blocks, code, DATA_NOTICE } from "../markdown.ts";
import { pageOf } from "../pages.ts";
import { coverageLine, sessionLine } from "../session-frame.ts";
import { entryBlocks, type Limits, SHORTENED, WHOLE } from "./blocks.ts";
import { outcomeText } from "./labels.ts";
import { quoted } from "./quoted.ts";

const ROLES = { person: "Person", agent: "Agent", call: "Call", event: "Event" };

/** One prompt or step is always exact, over as many pages as that takes. A range and the context give way first. */
export function exchangeMarkdown(
  target: Target,
  exchange: Exchange,
  options: { whole?: boolean; page?: number },
): string {
  const { session } = target;
  const { cite, before, cited, after } = exchange;
  const places = placesOf(session);
  function* shown(entries: Entry[], limits: Limits, mark?: string): Generator<string> {
    for (const entry of entries) yield* entryBlocks(session, entry, places, limits, mark);
  }
  function* body(limits: Limits): Generator<string> {
    const around = limits === WHOLE && !options.whole ? SHORTENED[0] : limits;
    yield* shown(before, around, "context");
    yield* shown(cited, cited.length === 1 ? WHOLE : limits);
    yield* shown(after, around, "context");
  }
  const hasContext = before.length + after.length > 0;
  const exact = options.whole || (cited.length === 1 && !hasContext);
  const foot = (limits: Limits, more?: string): string => {
    const shortened =
      limits !== WHOLE && cited.length > 1 ? "Long texts" : hasContext && !exact && "Long texts in the context";
    return coverageLine(session.coverage, [shortened && `${shortened} are shortened: \`--whole\` shows all.`, more]);
  };
  const head = blocks(`# View of ${cite}`, sessionLine(target), DATA_NOTICE);
  return pageOf({ head, details: exact ? [WHOLE] : [WHOLE, ...SHORTENED], body, foot }, options.page);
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
    yield `**Finding (${lesson.kind}):** ${code(lesson.summary, 1000)}`;
    if (receipt.quote) yield* quoted("**Quoted:**", receipt.quote, Infinity);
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
