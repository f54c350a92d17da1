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

/** Cleaned and on one line, in about `max` characters. A long one keeps its start, and its telling line or its end. */
export function gistOf(message: Message, max: number): string {
  const { line, telling, isWhole } = wordingOf(message);
  const picture = message.image ? " [image]" : "";
  if (line.length <= max) return (line + picture).trim();
  const lead = Math.round(max * SHARE_BEFORE_TELLING_LINE);
  if (telling && !line.slice(0, max).includes(telling.slice(0, max - lead))) {
    return `${clip(line, lead)} ${clip(telling, max - lead)}${picture}`;
  }
  if (telling || !isWhole) return clip(line, max) + picture;
  const start = clip(line, Math.round(max * SHARE_OF_START));
  const end = line.slice(start.length - max).replace(/^(?:\S{0,12} |[\udc00-\udfff])/, "");
  return `${start} ${end}${picture}`;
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
