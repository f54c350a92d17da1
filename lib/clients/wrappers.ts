// Tells a person's words from what hosts, editors and other agents send under the person's role. They wrap their text
// in tags whose names keep changing, so a wrapper is judged by the words in its name and by its attributes.
import { parseObject } from "./values.ts";

/** `host` text stands beside a person's words. A `relay` or a `chat` is the whole message, whatever follows it. */
type Wrapper = "host" | "relay" | "chat" | "person";

const OPENING_TAG = /^<([a-z][\w-]{0,60})(\s[^<>]{0,2000})?>/i;
const CLOSING_TAG = /<\/([a-z][\w-]{0,60})>$/i;
/** A line that announces a relayed message. */
const BANNER = /^[^\n<]{0,100}\b(?:sent|arrived|received|message from)\b[^\n<]{0,100}:\s*(?=<)/i;

const PERSON_NAME = /^(?:user|human)[_-](?:query|message|request|input|prompt)$/;
const PERSON_ATTRIBUTE = /\s(?:user|user_?id|user_?name|chat_id|author)=/;
const SENDER_ATTRIBUTE = /\s(?:from|sender|(?:teammate|agent|peer|session)[_-]?(?:id|name))=/;
const RELAY_WORDS = /\b(?:teammate|peer|notification|delegation|scheduled|automation|(?:agent|session) message)\b/;
const HOST_WORDS =
  /\b(?:system|ide|editor|browser|host|hook|reminder|notice|environment|workspace|worktree|session|context|instructions?|metadata|attached|attachments?|plugins?|mode)\b/;
/** People mark up their own prompts with single words, such as `<task>` or `<context>`. These few are not theirs. */
const SINGLE_WORDS = new Map<string, Wrapper>([
  ["system", "host"],
  ["heartbeat", "relay"],
  ["tick", "relay"],
]);

/** What a person wrote of a message. Empty when it is all a machine's. */
export function personsWords(message: string): string {
  let rest = message.trim();
  if (rest.startsWith('{"task_id"') && parseObject(rest)) return "";
  const announced = rest.replace(BANNER, "");
  const isRelayed = ["relay", "chat"].includes(leadingBlock(announced)?.kind ?? "");
  if (isRelayed) rest = announced;

  const parts: string[] = [];
  for (let block = leadingBlock(rest); block; block = leadingBlock(rest)) {
    if (block.kind === "chat" || block.kind === "person") parts.push(block.inside);
    rest = block.after;
    if ((block.kind === "relay" || block.kind === "chat") && !leadingBlock(rest)) rest = "";
  }
  return [...parts, withoutTrailers(rest)].filter(Boolean).join("\n");
}

function leadingBlock(text: string): { kind: Wrapper; inside: string; after: string } | undefined {
  const [tag, name = "", attributes = ""] = OPENING_TAG.exec(text) ?? [];
  const kind = tag && kindOf(name, attributes);
  if (!kind) return undefined;
  if (tag.endsWith("/>")) return { kind, inside: "", after: text.slice(tag.length).trimStart() };
  const end = text.indexOf(`</${name}>`);
  if (end < 0) return undefined;
  return { kind, inside: text.slice(tag.length, end).trim(), after: text.slice(end + name.length + 3).trimStart() };
}

function withoutTrailers(message: string): string {
  let text = message;
  for (;;) {
    const name = CLOSING_TAG.exec(text.slice(-70))?.[1];
    const start = name && kindOf(name, "") === "host" ? text.lastIndexOf(`\n<${name}`) : -1;
    if (start < 0) return text;
    text = text.slice(0, start).trimEnd();
  }
}

function kindOf(tag: string, attributes: string): Wrapper | undefined {
  const name = tag.toLowerCase();
  // A channel carries webhooks and other agents' mail as well as chat.
  if (name === "channel" && attributes) return PERSON_ATTRIBUTE.test(attributes) ? "chat" : "relay";
  if (PERSON_NAME.test(name)) return "person";
  const words = name.replace(/[_-]/g, " ");
  if (words === name) return SINGLE_WORDS.get(name);
  if (RELAY_WORDS.test(words)) return "relay";
  if (words.endsWith(" message") && PERSON_ATTRIBUTE.test(attributes)) return "chat";
  if (words.endsWith(" message") && SENDER_ATTRIBUTE.test(attributes)) return "relay";
  return HOST_WORDS.test(words) ? "host" : undefined;
}
