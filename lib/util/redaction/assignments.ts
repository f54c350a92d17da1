// Secrets that a name gives away. Each name is found, then what links it to a value, and then the value is judged.
import { furtherWords, isSecret, isStraySecret, type Link, type Value } from "./assignment-rules.ts";
import { matchAt, matchesOf, NEXT_LINE, QUOTE, type Span } from "./regex.ts";
import { blockOf, columnOf } from "./secret-blocks.ts";
import { type Name, namesIn } from "./secret-names.ts";

const GAP = /[ \t]{0,40}/.source;
const TYPE = /(?:\??: ?(?:&'static |&)?\w[\w[\]<>.?]{0,40}(?: \| \w{1,20})?| (?:string|As String)|\[\d{0,4}\])/.source;
const VALUE_KEY = `${QUOTE}?(?:--)?(?:parameter|default|string)?_?(?:value|default)${QUOTE}?`;

/**
 * What stands between a name and its value. Every row that fits is tried, until one leads to a secret.
 * A row that is slow to compile has a cue, which must stand soon after the name.
 */
const LINKS: [source: string, link: Link, cue?: RegExp][] = [
  // `key: str = "…"`, `key === "…"`, `KEY || "…"`, `fetch("KEY") { "…" }`, `key.unwrap_or("…")`
  [`${TYPE} ?= ?`, "literal"],
  [`${QUOTE}?[\\])]? ?(?:[!=]==?|\\|\\|=?|\\?\\?=?|\\?:|or (?!\`))(?:${NEXT_LINE})? ?`, "literal"],
  [`${QUOTE}\\)(?: \\{ |\\.(?:unwrap_or|orElse|getOrElse|default)\\w{0,5}\\((?:\\|_\\| )?)`, "literal"],
  // `KEY=…`, `"key": …`, `**Key:** …`, `${KEY:-…}`
  [
    `${QUOTE}?(?:\\]|\\*\\*)?${GAP}(?::-|[:?+]?=>?|:(?![:?+]\\S|//)|：|<-)(?:(?:\\*\\*|__|</\\w{1,6}>)(?= ))?${GAP}(?:(?:!!str|&[a-z_-]{1,30}) (?=[^\\s#]))?`,
    "assigned",
  ],
  // `name: KEY` and then `value: …`, in YAML, JSON, XML, Terraform or flags
  [
    `${QUOTE}?(?:,| \\{|:)?(?:${NEXT_LINE}(?:type|description|sensitive|sync|secure)\\b[^\\n]{0,100}){0,3}(?:${NEXT_LINE}| )?${VALUE_KEY} {0,12}[:= ] ?`,
    "assigned",
    /value|default/i,
  ],
  // `<key>…</key>`, `<entry name="key">…</entry>`, `<key>Key</key><string>…</string>`
  [
    `(?:${QUOTE}?|(?:</\\w{1,10}|")>(?:${NEXT_LINE})?<(?:string|value))>(?:${NEXT_LINE})?(?:<!\\[CDATA\\[)?(?=[^\\n<]{1,400}(?:(?:${NEXT_LINE})?</|\\]\\]>))`,
    "assigned",
    /<\//,
  ],
  // `define("KEY", "…")`, `setKey("…")`: how much these say depends on the function
  [`(?:${QUOTE}, ?(?:${NEXT_LINE})?|\\()(?=[bru]?${QUOTE})`, "near"],
  // `--key …`, `ENV KEY …`, `| key | … |`
  [`${QUOTE}?(?:\\*\\*)?(?:${GAP}[|│]${GAP}|[ \\t]{1,40}(?:\\\\${NEXT_LINE})?)`, "near"],
  // "the key for staging is …"
  [
    `${QUOTE}?(?: \\(?[\\w'.@-]{1,30}\\)?){0,6}?(?: (?:is|was|to|be|as|now|ist|est|es)\\b:?| ?:(?!//)| [-–—=]| ?→| ->|是) ?(?:now |still |just )?`,
    "near",
  ],
  ["'s ", "near"],
  [`(?<=# [\\w ]{1,40})(?:${NEXT_LINE}){1,2}`, "near"],
  [`(?<=--[\\w-]{1,40})${NEXT_LINE}- | (?:\\w{1,12} )?(?:below|follows)[.:]?(?:${NEXT_LINE}){1,2}`, "near"],
  // The value on a line of its own
  [`${NEXT_LINE}[-=]{3,80}${NEXT_LINE}`, "near"],
  [
    `${QUOTE}?(?: [\\w',]{1,20}){0,6} ?[:=](?: ?[(\\\\[])? {0,4}(?:${NEXT_LINE}){1,2}(?:\`\`\`\\w{0,10}${NEXT_LINE})?(?:- )?`,
    "near",
  ],
];
const CUE_REACH = 600;
const LINK_PATTERNS = LINKS.map(([source, link, cue]) => ({ pattern: new RegExp(source, "iy"), link, cue }));

/** Before a quote: `b"…"`, `["…"]`, `SecretStr("…")`, `Field(default="…")`. */
const WRAPPER =
  /[bruL@[]|(?:new )?[\w.:[\]()]{0,30}(?:(?<!to)String|Str|from|of|byte|encode|Some|Field)\((?:default=)?b?/.source;
const QUOTED = new RegExp(
  `((?:${WRAPPER})?("""|${QUOTE}))((?:\\\\.|''(?=\\w)|[^\\n\\\\]){0,4000}?)(?:\\2(?!'\\w)|(?=\\\\?\\n|$))`,
  "y",
);
/** A bare value has any characters, so it ends only at a space, an escaped line end, or where something else starts. */
const BARE_CHARACTER =
  /(?:(?!\\{1,8}[nr"]|[&;,][A-Za-z_.-]{1,30}(?: [A-Za-z]{1,20})?[=:]|,["']|["'`](?!\w)|<\/|\]\]>|&&|[，。])\S)/.source;
const BARE = new RegExp(`${BARE_CHARACTER}{1,160}`, "y");
/** A long value is judged by its start, since a text can have a name every few characters. This finds its end. */
const WHOLE_BARE = new RegExp(`${BARE_CHARACTER}{1,16000}`, "y");
const CLOSING = /[,;.:)\]}]{1,8}$|\*\*[.,]?$/;
const REST_OF_LINE = /(?:(?!\\n).){0,200}/y;

export function secretsByName(text: string): Span[] {
  const spans: Span[] = [];
  let done = 0;
  for (const name of namesIn(text)) {
    if (name.end <= done) continue;
    const span = blockOf(text, name) ?? valueSpanOf(text, name);
    if (span) spans.push(span);
    else if (name.kind !== "vague") spans.push(...columnOf(text, name), ...straysAfter(text, name));
    done = span?.[1] ?? done;
  }
  return spans;
}

function valueSpanOf(text: string, name: Name): Span | undefined {
  const ahead = text.slice(name.end, name.end + CUE_REACH);
  for (const { pattern, link, cue } of LINK_PATTERNS) {
    if (cue && !cue.test(ahead)) continue;
    const operator = matchAt(pattern, text, name.end)?.[0];
    const value = operator && valueAt(text, name.end + operator.length);
    if (!value || !isSecret(name, link, operator, value)) continue;
    const whole = valueAt(text, name.end + operator.length, WHOLE_BARE) ?? value;
    return [whole.start, whole.start + whole.text.length + furtherWords(name, operator, whole).length];
  }
  return undefined;
}

function valueAt(text: string, at: number, bare = BARE): Value | undefined {
  const [whole, opening = "", , inside] = matchAt(QUOTED, text, at) ?? matchAt(bare, text, at) ?? [];
  if (!whole) return undefined;
  // This backtick closes the code span that the name is in.
  if (opening === "`" && /^[\s,.)]/.test(inside ?? "")) return undefined;
  const quoted = inside !== undefined;
  // A placeholder is known by its closing bracket or its dots.
  const value = inside ?? (/^[[{][\w.]*[\]}]|\.{3}$/.test(whole) ? whole : whole.replace(CLOSING, ""));
  const after = matchAt(REST_OF_LINE, text, at + (quoted ? whole : value).length)?.[0] ?? "";
  return { text: value, start: at + opening.length, quoted, after };
}

const STRAY = /(?<=(["'`]))[^\s"'`\\]{6,}(?=\\r|\\?["'`])|[^\s"'`\\()[\]{}<>,;:=|]{8,}={0,2}/g;
const LONG_WORD = /[\w+/=-]{1,4000}/y;
const STRAY_REACH = 80;

/** No table has every way to write it, so what plainly is a secret counts anywhere soon after a name on its line. */
function straysAfter(text: string, name: Name): Span[] {
  const rest = matchAt(REST_OF_LINE, text, name.end)?.[0] ?? "";
  return matchesOf(STRAY, rest).flatMap(({ 0: word, 1: quote, index }): Span[] => {
    if (index > STRAY_REACH || !isStraySecret(name, word, quote !== undefined)) return [];
    const start = name.end + index;
    // The word may go on past the part of the line that was read.
    return [[start, start + Math.max(word.length, matchAt(LONG_WORD, text, start)?.[0].length ?? 0)]];
  });
}
