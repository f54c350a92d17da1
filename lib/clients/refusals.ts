// A program that hosts an agent puts permission questions to the person itself, and words the refusal as it likes.

const REFUSED =
  "(?:denied|rejected|declined|refused|dismissed|cancell?ed|(?:did ?n[o']t|not) (?:approved?|allow(?:ed)?))";
const PERSON = "(?:the )?(?:user|human|operator)";

/** "User denied tool use", or "Edit rejected by the user". */
export const REFUSED_BY_PERSON = new RegExp(
  `^(?:${PERSON} (?:has |explicitly )?(?:${REFUSED}|said no|chose (?:not to|to (?:deny|reject)))|(?:[\\w'"\`-]+ ){0,8}${REFUSED} by ${PERSON}(?= *(?:[\\n.,:;(-]|$)| (?:via|in|from|with) ))`,
  "i",
);

/** The host gave up waiting for an answer. */
export const UNANSWERED =
  /^(?:tool )?(?:permission|approval) [^\n]{0,40}(?:timed? ?out|expired|failed|aborted|stream closed)/i;

const BARE_REFUSAL = new RegExp(`^(?:(?:permission|tool|request|action)\\b[\\w ]{0,30})?${REFUSED}\\.?$`, "i");
const SPEAKS_OF_PERSON = /^(?:the )?user (?:wants|doesn't|does not|would|asked|requested|chose|provided)\b/i;
const WORDS_LEAD = /\b(?:said|says|reason|feedback|message|comment|instructions?)\b[^\n:.]{0,30}:/i;

/** What the person typed with a refusal: all of its text, unless that is the host's own sentence. */
export function wordsInRefusal(text: string): string {
  const stock = REFUSED_BY_PERSON.exec(text) ?? BARE_REFUSAL.exec(text) ?? SPEAKS_OF_PERSON.exec(text);
  if (!stock) return text;
  const rest = text.slice(stock[0].length);
  const lead = /^:/.exec(rest) ?? WORDS_LEAD.exec(rest);
  return lead ? rest.slice(lead.index + lead[0].length) : "";
}
