// Checks a piece of evidence against its transcript, and keeps the least that still shows what happened without one.
import { type Cited, citeRange, openCitation } from "../../../session/citation.ts";
import type { Call, Session } from "../../../session/model.ts";
import { shortId, stepsOf } from "../../../session/query.ts";
import { causeLines } from "../../../shell/cause.ts";
import { clean, clip, excerpt, stripEscapes } from "../../../util/text.ts";
import { UserError } from "../../../util/user-error.ts";
import type { Receipt, ReceiptEntry } from "../lesson.ts";
import { homePattern, shareable, stringsIn } from "../privacy.ts";
import type { Evidence } from "./schema.ts";

const MAX_QUOTE = 800;
const MAX_TEXT = 200;
const MAX_QUOTE_SHOWN = 120;
const MAX_PLACES_SHOWN = 3;
/** Shorter pieces between ellipses are found in any text. */
const MIN_PIECE = 3;

/** Something said or done, with every text of it that can be quoted. Nothing in it is redacted yet. */
interface Moment {
  entry: ReceiptEntry;
  order: number;
  texts: string[];
}

/** `isAboutWords`: what the person said is the evidence, and not the call that it was said during. */
export function receiptOf(
  session: Session,
  evidence: Evidence,
  home: string,
  isAboutWords = false,
): { receipt: Receipt; cited: Cited } {
  const cited = openCitation(session, evidence.at);
  const places = [...cited.prompts, ...cited.steps].sort((a, b) => a.order - b.order);
  const [first] = places;
  if (!first) throw new UserError(`nothing stands at ${evidence.at}. \`afteraction trace\` shows what to cite.`);
  const at = citeRange(first.cite, places.at(-1)?.cite ?? first.cite);
  const moments = momentsOf(session, cited);
  const quoted = evidence.quote === undefined ? undefined : findQuote(session, moments, at, evidence.quote);
  const quote = evidence.quote;
  // Of a message that is quoted, the quote is all that is kept.
  const others = moments.filter(({ entry }) => !quote || entry.role === "call").map(({ entry }) => entry);
  const words = isAboutWords ? others.find(({ role }) => role === "person") : undefined;
  const unquoted = words ? [words] : others;
  const exchange =
    !quoted || !quote
      ? unquoted
      : quoted.entry.role === "call"
        ? [quoted.entry]
        : [{ ...quoted.entry, text: quote }, ...others];
  const receipt = {
    session: session.id,
    client: session.client,
    at,
    uuid: first.uuid,
    time: first.at > 0 ? new Date(first.at).toISOString() : undefined,
    quote,
    exchange,
    left_out: moments.length - exchange.length,
  };
  return { receipt: leastOf(receipt, homePattern(home, [session.cwd])), cited };
}

/**
 * A receipt as it may be committed: the quote, one call and the line that says why it failed. With neither quote nor
 * call, the start of the cited message. Every text is one line, so the preview can show it exactly.
 */
export function leastOf({ quote, exchange, left_out = 0, ...facts }: Receipt, homes: RegExp): Receipt {
  const line = (text: string, max: number): string => excerpt(shareable(text, homes), max);
  const calls = exchange.filter(({ role }) => role === "call");
  const call = calls.find(({ outcome }) => outcome !== "ok") ?? calls[0];
  const isQuote = (entry: ReceiptEntry): boolean => entry.role !== "call" && entry.text === quote;
  const message = quote ? exchange.find(isQuote) : call ? undefined : exchange[0];
  const kept = exchange
    .filter((entry) => entry === call || entry === message)
    .map(({ text, output, ...entry }) => {
      const [cause] = entry.outcome === "ok" ? [] : causeLines(shareable(output ?? "", homes), 1);
      return {
        ...entry,
        text: line(text, text === quote ? MAX_QUOTE : MAX_TEXT),
        output: cause && line(cause, MAX_TEXT),
      };
    });
  return {
    ...facts,
    quote: quote && line(quote, MAX_QUOTE),
    exchange: kept,
    left_out: left_out + exchange.length - kept.length || undefined,
  };
}

function momentsOf(session: Session, { prompts, steps }: Cited): Moment[] {
  const cites = new Set([...prompts, ...steps].map(({ cite }) => cite));
  const said =
    (role: ReceiptEntry["role"]) =>
    ({ cite, order, text }: { cite: string; order: number; text: string }): Moment => ({
      entry: { cite, role, text },
      order,
      texts: [text],
    });
  const typed = session.human.filter(({ cite }) => cites.has(cite));
  const otherOpeners = prompts.filter(
    ({ cite, text }) => text && !typed.some((one) => one.cite === cite && one.text === text),
  );
  return [
    ...typed.map(said("person")),
    ...otherOpeners.map((turn) => said(turn.opener === "plan" || turn.opener === "brief" ? "agent" : "person")(turn)),
    ...steps.flatMap(({ remarks }) => remarks.map(said("agent"))),
    ...steps.flatMap(({ calls }) => calls.map(callMoment)),
    ...session.events
      .filter(({ cite }) => cites.has(cite))
      .map((event) => said("event")({ ...event, text: event.text || event.kind })),
  ].sort((a, b) => a.order - b.order);
}

function callMoment({ cite, order, tool, outcome, command, subject, input, output, exitCode }: Call): Moment {
  const text = command ?? subject;
  const exit = exitCode ? [`Exit code ${exitCode}\n${output}`] : [];
  const entry: ReceiptEntry = { cite, role: "call", tool: clean(tool), outcome, text, output: output || undefined };
  return { entry, order, texts: [subject, ...stringsIn(input), output, ...exit] };
}

function findQuote(session: Session, moments: Moment[], at: string, quote: string): Moment {
  const holdsQuote = quoteTest(quote);
  const found = moments.find(holdsQuote);
  if (found) return found;
  const everywhere = momentsOf(session, { prompts: session.turns, steps: stepsOf(session) });
  const elsewhere = [...new Set(everywhere.filter(holdsQuote).map(({ entry }) => entry.cite))];
  const advice = elsewhere.length
    ? `It is at ${elsewhere.slice(0, MAX_PLACES_SHOWN).join(", ")}: cite that, if it is what you mean.`
    : `Copy the words from \`afteraction view ${shortId(session)} --at '${at}'\`, where secrets stand as [REDACTED].`;
  throw new UserError(`the quote "${clip(clean(quote), MAX_QUOTE_SHOWN)}" is not at ${at}. ${advice}`);
}

/** Case, spacing, Markdown's marks and the style of quotation marks may differ. An ellipsis stands for text left out. */
function quoteTest(quote: string): (moment: Moment) => boolean {
  const plain = (text: string): string =>
    text
      .normalize()
      .toLowerCase()
      .replace(/`|\*\*/g, "")
      .replace(/[‘’]/g, "'")
      .replace(/[“”]/g, '"')
      .replace(/\s+/g, " ")
      .trim();
  const whole = plain(stripEscapes(quote));
  const pieces = whole.split(/ ?(?:…|\.\.\.) ?/).filter(Boolean);
  const holdsPieces = (text: string): boolean => {
    let from = 0;
    return pieces.every((piece) => {
      const index = piece.length < MIN_PIECE ? -1 : text.indexOf(piece, from);
      from = index + piece.length;
      return index >= 0;
    });
  };
  const holds = (text: string): boolean => pieces.length > 0 && (text.includes(whole) || holdsPieces(text));
  return ({ texts }) => texts.some((text) => holds(plain(clean(text))));
}
