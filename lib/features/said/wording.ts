// A message in few characters: which messages are copies of each other, and what is shown of a long one.
import { causeLines } from "../../shell/cause.ts";
import { memoize, memoizeLatest } from "../../util/memoize.ts";
import { clean, clip } from "../../util/text.ts";
import type { Message } from "./messages.ts";

export const ACKNOWLEDGEMENT = "acknowledgement";

const ASSENT =
  "y|yes|yeah|yep|yup|ok|okay|sure|fine|good|great|nice|cool|perfect|awesome|agreed?|approved?|lgtm|thanks|thank you|please|pls";
const LEADING_ASSENT = new RegExp(`^(?:(?:${ASSENT}|(?:looks|sounds) (?:good|great))(?: |$))+`);
const GO_ON =
  /^(?:|go|go ahead|go on|go for it|continue|proceed|do it|lets do it|0|[a-d]|option [0a-d])(?: please| pls)?$/;

const REMEMBERED_TEXTS = 2000;
/** A message of this many lines was mostly pasted. */
const PASTE_LINES = 6;
/** A quote ends here, maybe in the middle of a secret. */
const LONGEST_WHOLE = 9000;
/** People put what they ask for first, and how they want it done last. */
const SHARE_OF_START = 0.6;
const SHARE_BEFORE_TELLING_LINE = 0.45;
const SHARE_BEFORE_DEMAND = 0.35;
/** How a demand on the way of working begins. In other languages the two ends of a message are kept. */
const DEMAND =
  /\b(?:ensure|make sure|always|never|must|remember|why (?:did|do|are) you|(?:did|have) you)\b|(?<=[.,!?-] |\b(?:and|but|please|pls) )(?:do not|don['’]?t)\b/gi;
/** A cut moves to the end of a sentence or word if that costs no more than this share of its room. */
const SLACK = 0.3;

interface Wording {
  /** Cleaned, on one line. */
  line: string;
  /** Of a paste, the line that says what went wrong. */
  telling?: string;
  isWhole: boolean;
}

/** The same for messages that differ only in case, punctuation, numbers and an opening "ok". */
export function foldKeyOf({ key, kind, image, text }: Message): string {
  // A picture may say anything.
  if (image) return key;
  return kind === "shell" ? `! ${text()}` : essenceOf(text() ?? "");
}

const essenceOf = memoizeLatest(REMEMBERED_TEXTS, (text: string): string => {
  const words = text
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/\d+/g, "0")
    .replace(/\?+/g, " ? ")
    .replace(/[^\p{L}\p{M}\p{N}?/]+/gu, " ")
    .trim();
  if (words === "") return `: ${text.trim()}`;
  const rest = words.replace(LEADING_ASSENT, "");
  return GO_ON.test(rest) ? ACKNOWLEDGEMENT : `: ${rest}`;
});

/** Cleaned and on one line, in about `max` characters, with a mark if it came with a picture. */
export function gistOf(message: Message, max: number): string {
  return `${wordsOf(message, max)}${message.image ? " [image]" : ""}`.trim();
}

/** A long message keeps its start, and its telling line, else what it demands, else its end. */
export function wordsOf(message: Message, max: number): string {
  const { line, telling, isWhole } = wordingOf(message);
  if (line.length <= max) return line;
  const lead = Math.round(max * SHARE_BEFORE_TELLING_LINE);
  if (telling && !line.slice(0, max).includes(telling.slice(0, max - lead))) {
    return `${startOf(line, lead)} ${clip(telling, max - lead)}`;
  }
  if (telling || !isWhole) return startOf(line, max);
  const opening = startOf(line, Math.round(max * SHARE_BEFORE_DEMAND));
  const demand = [...line.matchAll(DEMAND)].find(({ index }) => index >= opening.length - 1)?.index;
  if (demand === undefined) {
    const start = startOf(line, Math.round(max * SHARE_OF_START));
    return `${start} ${endOf(line, max - start.length)}`;
  }
  if (demand < lead) return startOf(line, max);
  const rest = line.slice(demand);
  if (rest.length > max - opening.length) return `${opening} ${startOf(rest, max - opening.length)}`;
  const start = startOf(line, Math.min(max - rest.length, Math.round(max * SHARE_OF_START)));
  return `${start} ${endOf(line, Math.max(rest.length, max - start.length))}`;
}

/** Whether it begins by agreeing to something that it does not name. */
export function isReply({ kind, text }: Message): boolean {
  const words = (text() ?? "").slice(0, 40).toLowerCase().replace(/\W+/g, " ");
  return kind === "answer" || (LEADING_ASSENT.test(words) && !/^pl(?:ease|s) /.test(words));
}

function startOf(line: string, max: number): string {
  if (line.length <= max) return line;
  const room = line.slice(0, max);
  const ends = [/^.*[.!?](?= )/, /^.*\S(?= )/].map((end) => end.exec(room)?.[0] ?? "");
  const kept = ends.find(({ length }) => length >= max * (1 - SLACK));
  return kept ? `${kept.replace(/[.,]+$/, "")}…` : clip(line, max);
}

function endOf(line: string, max: number): string {
  const from = line.length - max;
  const word = line.indexOf(" ", from - 1) + 1;
  return word > 0 && word - from <= max * SLACK ? line.slice(word) : line.slice(from).replace(/^[\udc00-\udfff]/, "");
}

const wordingOf = memoize((message: Message): Wording => {
  const raw = message.text() ?? "";
  const isWhole = raw.length <= LONGEST_WHOLE;
  const text = isWhole ? clean(raw) : clean(raw).replace(/\S*$/, "");
  const isPaste = message.signs.includes("failing") || text.split("\n", PASTE_LINES).length === PASTE_LINES;
  const [cause] = isPaste ? causeLines(text, 1) : [];
  const oneLine = (lines: string): string => lines.replace(/\s+/g, " ").trim();
  // With no error in it, the cause is only a guess at a line.
  const telling = cause && /err|fail|exception|panic|fatal|cannot|not found/i.test(cause) ? oneLine(cause) : undefined;
  return { line: oneLine(message.kind === "shell" ? `! ${text}` : text), telling, isWhole };
});
