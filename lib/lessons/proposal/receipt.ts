// Checks a piece of evidence against its transcript, and keeps enough of the exchange to open it without one.
import { type Cited, citeRange, openCitation } from "../../session/citation.ts";
import type { Call, Session } from "../../session/model.ts";
import { shortId, stepsOf } from "../../session/query.ts";
import { clean, clip, passage, stripEscapes } from "../../text/clean.ts";
import { UserError } from "../../text/user-error.ts";
import type { Receipt, ReceiptEntry } from "../lesson.ts";
import type { Evidence } from "./schema.ts";

/** Keeps a lesson with the most evidence allowed well under the size that is read back. */
const MAX_ENTRIES = 8;
const MAX_TEXT = 800;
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

export function receiptOf(session: Session, evidence: Evidence, home: string): { receipt: Receipt; cited: Cited } {
  const cited = openCitation(session, evidence.at);
  const places = [...cited.prompts, ...cited.steps].sort((a, b) => a.order - b.order);
  const [first] = places;
  if (!first) throw new UserError(`nothing stands at ${evidence.at}. \`afteraction trace\` shows what to cite.`);
  const at = citeRange(first.cite, places.at(-1)?.cite ?? first.cite);
  const moments = momentsOf(session, cited);
  const quoted = evidence.quote === undefined ? undefined : findQuote(session, moments, at, evidence.quote);
  const kept = mostTelling(moments, quoted);
  // A lesson is meant to be committed.
  const shared = (text: string): string =>
    passage(home.length > 1 ? text.replaceAll(`${home}/`, "~/") : text, MAX_TEXT);
  const receipt = {
    session: session.id,
    client: session.client,
    at,
    uuid: first.uuid,
    time: first.at > 0 ? new Date(first.at).toISOString() : undefined,
    quote: evidence.quote && shared(evidence.quote),
    exchange: kept.map(({ entry }) => ({
      ...entry,
      text: shared(entry.text),
      output: entry.output && shared(entry.output),
    })),
    left_out: moments.length - kept.length || undefined,
  };
  return { receipt, cited };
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

function callMoment({
  cite,
  order,
  tool,
  outcome,
  command,
  subject,
  input,
  edits = [],
  output,
  exitCode,
}: Call): Moment {
  const changes = edits.map(({ before, after }) => (before ? `Before:\n${before}\nAfter:\n${after}` : after));
  const text = [command ?? subject, ...changes].join("\n");
  const exit = exitCode ? [`Exit code ${exitCode}\n${output}`] : [];
  const entry: ReceiptEntry = { cite, role: "call", tool: clean(tool), outcome, text, output: output || undefined };
  return { entry, order, texts: [subject, ...stringsIn(input), output, ...exit] };
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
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

/** The quoted moment, the person's words and the trouble go in first. */
function mostTelling(moments: Moment[], quoted?: Moment): Moment[] {
  const rankOf = (moment: Moment): number => {
    const { role, outcome = "ok" } = moment.entry;
    return moment === quoted ? 0 : role === "person" ? 1 : outcome !== "ok" ? 2 : 3;
  };
  const kept = moments.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_ENTRIES);
  return kept.sort((a, b) => a.order - b.order);
}
