// Secrets that a name gives away. Each name is found, then what links it to a value, and then the value is judged.
import { kindOfName, NAME_CUE, type NameKind } from "./secret-names.ts";
import { matchesOf, NEXT_LINE } from "./secret-shapes.ts";
import {
  isHashOrId,
  isMessage,
  isPasswordLike,
  isPlaceholder,
  isRandom,
  isSetting,
  type Span,
} from "./secret-values.ts";

interface Name {
  text: string;
  kind: NameKind;
  end: number;
  /** Its line up to it, or the end of that. */
  before: string;
}

interface Value {
  text: string;
  start: number;
  quoted: boolean;
  /** The rest of its line, or the start of that. */
  after: string;
}

/**
 * How much a link says about what follows it.
 * - `assigned`: it is the name's value, and may be code.
 * - `literal`: the same, but only a quoted value counts.
 * - `near`: it may be anything, so it has to look like a secret.
 */
type Link = "assigned" | "literal" | "near";

const QUOTE = /(?:\\{0,7}["'`]|&quot;)/.source;
const GAP = /[ \t]{0,40}/.source;
const LINE = NEXT_LINE.source;
const TYPE = /(?:\??: ?(?:&'static |&)?\w[\w[\]<>.?]{0,40}(?: \| \w{1,20})?| (?:string|As String)|\[\d{0,4}\])/.source;
const VALUE_KEY = `${QUOTE}?(?:--)?(?:parameter|default|string)?_?(?:value|default)${QUOTE}?`;

/** What stands between a name and its value. Every row that fits is tried, until one leads to a secret. */
const LINKS: [source: string, link: Link][] = [
  // `key: str = "…"`, `key === "…"`, `KEY || "…"`, `fetch("KEY") { "…" }`, `key.unwrap_or("…")`
  [`${TYPE} ?= ?`, "literal"],
  [`${QUOTE}?[\\])]? ?(?:[!=]==?|\\|\\|=?|\\?\\?=?|\\?:|or (?!\`))(?:${LINE})? ?`, "literal"],
  [`${QUOTE}\\)(?: \\{ |\\.(?:unwrap_or|orElse|getOrElse|default)\\w{0,5}\\((?:\\|_\\| )?)`, "literal"],
  // `KEY=…`, `"key": …`, `**Key:** …`, `${KEY:-…}`
  [`${QUOTE}?(?:\\]|\\*\\*)?${GAP}(?::-|[:?+]?=>?|:(?![:?+]\\S|//)|：|<-)(?:\\*\\*(?= ))?${GAP}`, "assigned"],
  // `name: KEY` and then `value: …`, in YAML, JSON, XML, Terraform or flags
  [
    `${QUOTE}?(?:,| \\{|:)?(?:${LINE}(?:type|description|sensitive)\\b[^\\n]{0,100}){0,3}(?:${LINE}| )?${VALUE_KEY} {0,12}[:= ] ?`,
    "assigned",
  ],
  // `<key>…</key>`, `<entry name="key">…</entry>`, `<key>Key</key><string>…</string>`
  [
    `(?:${QUOTE}?|</\\w{1,10}>(?:${LINE})?<(?:string|value))>(?:<!\\[CDATA\\[)?(?=[^\\n<]{1,400}(?:</|\\]\\]>))`,
    "assigned",
  ],
  // `define("KEY", "…")`, `setKey("…")`: how much these say depends on the function
  [`(?:${QUOTE}, ?(?:${LINE})?|\\()(?=[bru]?${QUOTE})`, "near"],
  // `--key …`, `ENV KEY …`, `| key | … |`
  [`${QUOTE}?(?:\\*\\*)?(?:${GAP}[|│]${GAP}|[ \\t]{1,40}(?:\\\\${LINE})?)`, "near"],
  // "the key for staging is …"
  [
    `${QUOTE}?(?: \\(?[\\w'.@-]{1,30}\\)?){0,5}?(?: (?:is|was|to|be|as|now|ist|est|es)\\b:?|:(?!//)| [-–—=]| ?→| ->|是) ?(?:now |still |just )?`,
    "near",
  ],
  // The value on a line of its own
  [`${QUOTE}?(?: [\\w']{1,20}){0,4} ?[:=](?: ?[(\\\\])?(?:${LINE}){1,2}(?:\`\`\`\\w{0,10}${LINE})?(?:- )?`, "near"],
];
const LINK_PATTERNS = LINKS.map(([source, link]) => ({ pattern: new RegExp(source, "iy"), link }));

const NAME_END = new RegExp(`(?:${NAME_CUE.source})[\\w-]{0,40}`, "gi");
const NAME_START = /(?<=((?:\b(?:api|access|secret|private|license|seed|recovery) )?[\w.-]{0,60}))/iy;

/** Before a quote: `b"…"`, `["…"]`, `SecretStr("…")`, `Field(default="…")`. */
const WRAPPER =
  /[bruL@[]|(?:new )?[\w.:[\]()]{0,30}(?:(?<!to)String|Str|from|of|byte|encode|Some|Field)\((?:default=)?b?/.source;
const QUOTED = new RegExp(
  `((?:${WRAPPER})?("""|${QUOTE}))((?:\\\\.|''(?=\\w)|[^\\n\\\\]){0,4000}?)(?:\\2(?!'\\w)|(?=\\\\?\\n|$))`,
  "y",
);
/** A bare value has any characters, so it ends only at a space, an escaped line end, or where something else starts. */
const BARE =
  /(?:(?!\\{1,8}[nr"]|[&;,][A-Za-z_.-]{1,30}(?: [A-Za-z]{1,20})?[=:]|,["']|["'`](?!\w)|<\/|\]\]>|&&|[，。])\S){1,4000}/y;
const CLOSING = /[,;.:)\]}]{1,8}$|\*\*[.,]?$/;
const REST_OF_LINE = /(?:(?!\\n).){0,200}/y;

const SETS_VALUE = /(?:env|define|fetch|get|set|put|add|config|property|default|header|fill)\w{0,20}\( ?\\?["']$/i;
const SETTER = /^(?:.*\.)?(?:set|with)[A-Z_]|\.password$/i;
const DECLARES = /\b(?:const|let|var|val|return|if) $/;
/** `user.password`, `readToken(x)`, `Optional[str]`, `&key`, `!!token`, `(await …`. */
const EXPRESSION =
  /^[&*!@:([{.-]{0,3}[A-Za-z_$]+(?:\d{1,5}[A-Za-z_]*)?(?:(?:[?!]?\.|::|->)[A-Za-z_$]+\d{0,3})*(?:!?[([<]|(?<=[.:>]\w+)!?$)|^[&*!([{]{1,2}[A-Za-z_]+$/;
const COMMAND =
  /^(?:npm|npx|pnpm|yarn|bunx?|node|python3?|uv|go|cargo|make|docker|sudo|bash|sh|psql|mysql|pg_\w+|pytest|rails|bundle|mvn|gradle|git|gh)$/;

export function secretsByName(text: string): Span[] {
  const spans: Span[] = [];
  let done = 0;
  for (const match of matchesOf(NAME_END, text)) {
    const name = match.index < done ? undefined : nameAt(text, match);
    if (!name) continue;
    const span = blockOf(text, name) ?? valueSpanOf(text, name);
    if (span) spans.push(span);
    else spans.push(...columnOf(text, name));
    done = span?.[1] ?? done;
  }
  return spans;
}

/** Whether a field of structured data, such as a tool's input, holds a secret. */
export function isSecretField(key: string, text: string): boolean {
  const kind = NAME_CUE.test(key.toLowerCase()) && kindOfName(key);
  return (
    !!kind &&
    isAssignedSecret({ text: key, kind, end: 0, before: "" }, ":", { text, start: 0, quoted: true, after: "" })
  );
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function nameAt(text: string, { 0: tail, index }: RegExpExecArray): Name | undefined {
  let start = index - (matchAt(NAME_START, text, index)?.[1]?.length ?? 0);
  if (text[start - 1] === "\\" && start < index) start++;
  const end = index + tail.length;
  const name = text.slice(start, end);
  const kind = kindOfName(name);
  if (!kind) return undefined;
  const recent = text.slice(Math.max(0, start - 100), start);
  // A test's result, and the user in an address
  if ((/^(?:PASS|Pass)$/.test(name) && text[end] !== "=") || recent.endsWith("://")) return undefined;
  // Beside a user, `pass` is no test result. In the environment, neither is `NAS_PASS`.
  const isPassword = /^(?:pass|pwd?)$/i.test(name)
    ? /\b(?:user(?:name)?|uid)\W{1,3}\w/i.test(recent)
    : /_P(?:ASS|WD?|IN)$/.test(name);
  return { text: name, kind: isPassword ? "password" : kind, end, before: recent.replace(/^[^]*(?:\n|\\n)/, "") };
}

function valueSpanOf(text: string, name: Name): Span | undefined {
  for (const { pattern, link } of LINK_PATTERNS) {
    const operator = matchAt(pattern, text, name.end)?.[0];
    const value = operator && valueAt(text, name.end + operator.length);
    if (!value || !isSecret(name, link, operator, value)) continue;
    return [value.start, value.start + value.text.length + furtherWords(name, operator, value).length];
  }
  return undefined;
}

function valueAt(text: string, at: number): Value | undefined {
  const [whole, opening = "", , inside] = matchAt(QUOTED, text, at) ?? matchAt(BARE, text, at) ?? [];
  if (!whole) return undefined;
  // This backtick closes the code span that the name is in.
  if (opening === "`" && /^[\s,.)]/.test(inside ?? "")) return undefined;
  const quoted = inside !== undefined;
  // A placeholder is known by its closing bracket or its dots.
  const value = inside ?? (/^[[{][\w.]*[\]}]|\.{3}$/.test(whole) ? whole : whole.replace(CLOSING, ""));
  const after = matchAt(REST_OF_LINE, text, at + (quoted ? whole : value).length)?.[0] ?? "";
  return { text: value, start: at + opening.length, quoted, after };
}

function isSecret(name: Name, link: Link, operator: string, value: Value): boolean {
  if (link === "assigned") return isAssignedSecret(name, operator, value);
  if (link === "literal") return value.quoted && isAssignedSecret(name, operator, value);
  const isArgument = operator === "(" ? SETTER.test(name.text) : operator.includes(",") && SETS_VALUE.test(name.before);
  if (isArgument) return isAssignedSecret(name, operator, value);
  if (isPlaceholder(value.text) || isSetting(value.text)) return false;
  if (!value.quoted && isCode(value.text, value.after)) return false;
  if (/^\s+$/.test(operator) && takesWord(name, value)) return true;
  if (value.text.startsWith("(")) return false;
  if (isRandom(value.text)) return isNamedClearly(name, operator) || !isHashOrId(value.text);
  if (name.kind !== "password" || operator === "(") return false;
  const isTold =
    / (?:is|was|to) $/.test(operator) &&
    (/^\d{4,}$/.test(value.text) || (value.quoted && /^[a-z ]{6,}$/.test(value.text) && !isMessage(value.text)));
  return isTold || (isPasswordLike(value.text) && !/[=:]$|\w=/.test(value.text));
}

/** Hashes and UUIDs follow words such as "key" and "token" in any sentence. */
function isNamedClearly({ text, kind }: Name, operator: string): boolean {
  if (/^ is:? $/.test(operator)) return !/session/i.test(text);
  return (
    kind !== "vague" &&
    (/\b(?:is|was)\b|^\W*:/.test(operator) || (/[_ -]|[a-z][A-Z]/.test(text) && !/[a-z]/.test(operator)))
  );
}

/** After a flag or a directive even a plain word is the secret, unless the sentence is about the flag. */
function takesWord(name: Name, { text, quoted }: Value): boolean {
  const isDirective = /^(?:requirepass|masterauth)$/.test(name.text) || /\b(?:ENV|setx?|set -g?x) $/.test(name.before);
  if (name.kind === "vague" || !(isDirective || (/^--?[a-z]/.test(name.text) && !/\w$/.test(name.before))))
    return false;
  if (quoted) return !isMessage(text);
  return !/^(?:[-<[|#].*|\w{1,3}|[A-Z_]+|\w+=.*|flags?|options?|arguments?|with|when|from|instead|only|that|will|must|takes|before|after)$/.test(
    text,
  );
}

function isCode(text: string, after = ""): boolean {
  if (isRandom(text) && !/[)\]>]/.test(text + after)) return false;
  return EXPRESSION.test(text) && !isRandom(text.split(/[([<]/)[0] ?? "");
}

function isAssignedSecret(name: Name, operator: string, value: Value): boolean {
  const { kind } = name;
  const { text, quoted, after } = value;
  if (isPlaceholder(text) || isSetting(text) || isMessage(text)) return false;
  const isVariable = /^:?[=-]$/.test(operator) && !/[a-z]/.test(name.text.replace(/.*\./, ""));
  if (!quoted && isCode(text, after) && !(isVariable && /\d/.test(text))) return false;
  if (kind === "vague") {
    if (isVariable && name.text.includes("_")) return isPasswordLike(text);
    return (
      isRandom(text) &&
      !text.includes(":") &&
      (!isHashOrId(text) || (/^\w{32,}$/.test(text) && !/^key$|session/i.test(name.text)))
    );
  }
  if (/^[\d.,_]+$/.test(text)) return kind !== "token" || /^\d{6,}(?<!000)$/.test(text);
  if (isRandom(text)) return true;
  if (isVariable) return !/^(?:PASS|PWD|PIN)$/.test(name.text) || isPasswordLike(text);
  // `{ apiKey: "api_key" }`, `secret: "STRIPE_KEY"`
  if (lettersOf(name.text).endsWith(lettersOf(text) || "-") || /^[A-Z]+(?:_[A-Z\d]+)+$/.test(text)) return false;
  if (quoted) return kind !== "token" || isPasswordLike(text) || /^[a-z]{16,}$/.test(text);
  const isInCode = DECLARES.test(name.before) || /^(?:this|self)\./.test(name.text) || /^[,;)]| [?|&+]/.test(after);
  if (isPasswordLike(text)) return !(isInCode && /^[a-z]+\d?(?:[A-Z_][a-z]+\d?)+$/.test(text));
  return kind !== "token" && isPlainSecret(name, operator, value, isInCode);
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[\s_.-]/g, "");
}

/** Plain words without quotes are a secret in a settings file or a connection string, and not in code or a sentence. */
function isPlainSecret(name: Name, operator: string, { text, after }: Value, isInCode: boolean): boolean {
  if (operator.endsWith(">") && !operator.includes("=")) return true;
  if (operator === "=" && name.before.endsWith(";")) return true;
  if (isInCode || /^[a-z]+(?:[A-Z_][a-z]+)+$/.test(text) || !/^[\p{L}!$*&]/u.test(text)) return false;
  if (operator === "=" || /value/i.test(operator)) return true;
  if (/[a-z/]/i.test(name.before.replace(/^\S+[:-]\d+[:-]/, "")) || name.text.includes(" ")) return false;
  if (/^[A-Z]/.test(text) && (name.kind !== "password" || /^[A-Z][a-z]+[A-Z]/.test(text))) return false;
  return /^\s*(?:#|$)/.test(after) || (isPhrase(name) && !isMessage(`${text}${after}`));
}

function isPhrase({ text }: Name): boolean {
  return /phrase|mnemonic/i.test(text);
}

/** The rest of a value that has spaces and no quotes. */
function furtherWords(name: Name, operator: string, { text, quoted, after }: Value): string {
  if (quoted || !/[:=>]/.test(operator)) return "";
  if (operator.endsWith(">")) return /^[^<]*(?=<\/)/.exec(after)?.[0] ?? "";
  if (name.before.endsWith(";")) return /^ [^;="']*(?=;)/.exec(after)?.[0] ?? "";
  const words = /^(?: [^\s=#|&(/.-][^\s=]*)+(?=\s*$| +#)/.exec(after)?.[0] ?? "";
  const startsLine = !/[a-z]/i.test(name.before);
  const goesOn = isPhrase(name) || (name.kind === "password" && startsLine && !isRandom(text) && !/[/]| -/.test(words));
  return goesOn && !COMMAND.test(words.split(" ")[1] ?? "") ? words : "";
}

const BLOCK_START = new RegExp(`${QUOTE}?(?:${LINE}value)?: (?:!\\w{1,10} )?[|>][+-]?\\d?(${LINE})`, "y");
const BLOCK_LINE = /(?:(?!\\n).){1,4000}/y;
const LINE_START = new RegExp(LINE, "y");

/** A YAML block scalar: every line that is indented as far as its first. */
function blockOf(text: string, name: Name): Span | undefined {
  const [opening, first = ""] = matchAt(BLOCK_START, text, name.end) ?? [];
  if (!opening) return undefined;
  const indentOf = (lineStart: string): number => lineStart.length - lineStart.replace(/ +$/, "").length;
  const start = name.end + opening.length;
  const line = matchAt(BLOCK_LINE, text, start)?.[0] ?? "";
  if (isPlaceholder(line) || isMessage(line) || (name.kind === "vague" && !isRandom(line))) return undefined;
  let end = start + line.length;
  for (let next = matchAt(LINE_START, text, end)?.[0]; next; next = matchAt(LINE_START, text, end)?.[0]) {
    if (indentOf(next) < Math.max(1, indentOf(first))) break;
    end += next.length + (matchAt(BLOCK_LINE, text, end + next.length)?.[0].length ?? 0);
  }
  return [start, end];
}

const HEADER_END = /"? {0,60}([|│,\t])[\w "|│,\t-]{0,200}\n|"? {0,60}\n/y;
const ROW = /.{1,1000}\n?/y;
const MAX_ROWS = 200;

/** The cells under a heading such as "Password", in a Markdown, SQL or CSV table. */
function columnOf(text: string, name: Name): Span[] {
  const header = name.kind !== "vague" && !/[^\w "|│,\t→-]/.test(name.before) && matchAt(HEADER_END, text, name.end);
  const separator = header && (header[1] ?? /([|│,\t])[ "]*$/.exec(name.before)?.[1]);
  if (!header || !separator) return [];
  const column = name.before.split(separator).length - 1;
  const width = `${name.before}${header[0]}`.split(separator).length;
  const spans: Span[] = [];
  let at = name.end + header[0].length;
  for (let rows = 0; rows < MAX_ROWS; rows++) {
    const row = matchAt(ROW, text, at)?.[0] ?? "";
    const cells = row.split(separator);
    if (cells.length !== width && !/^[-+─┼├┤]{3}/.test(row)) break;
    const cell = (cells[column] ?? "").trim().replace(/^["`]|["`]$/g, "");
    const start = at + row.indexOf(cell, cells.slice(0, column).join(separator).length);
    const fits = name.kind === "password" ? isPasswordLike(cell) : isRandom(cell);
    if (fits && !isPlaceholder(cell) && !isSetting(cell) && !isCode(cell)) spans.push([start, start + cell.length]);
    else if (NAME_CUE.test(cell.toLowerCase())) break;
    at += row.length;
  }
  return spans;
}
