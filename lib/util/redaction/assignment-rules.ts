// Whether the value that follows a secret's name is that secret, or code, a setting or the rest of a sentence.
import { kindOfName, type Name } from "./secret-names.ts";
import {
  isHashOrId,
  isMessage,
  isPasswordLike,
  isPlaceholder,
  isRandom,
  isSentenceWord,
  isSetting,
} from "./secret-values.ts";

export interface Value {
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
export type Link = "assigned" | "literal" | "near";

const SETS_VALUE = /(?:env|define|fetch|get|set|put|add|config|property|default|header|fill)\w{0,20}\( ?\\?["']$/i;
const SETTER = /^(?:.*\.)?(?:set|with)[A-Z_]|\.password$/i;
const DECLARES = /\b(?:const|let|var|val|return|if) $/;
/** `user.password`, `readToken(x)`, `Optional[str]`, `&key`, `!!token`, `(await …`. */
const EXPRESSION =
  /^[&*!@:([{.-]{0,3}[A-Za-z_$]+(?:\d{1,5}[A-Za-z_]*)?(?:(?:[?!]?\.|::|->)[A-Za-z_$]+\d{0,3})*(?:!?[([<]|(?<=[.:>]\w+)!?$)|^[&*!([{]{1,2}[A-Za-z_]+$/;
const COMMAND =
  /^(?:npm|npx|pnpm|yarn|bunx?|node|python3?|uv|go|cargo|make|docker|sudo|bash|sh|psql|mysql|pg_\w+|pytest|rails|bundle|mvn|gradle|git|gh)$/;

/** Whether a field of structured data, such as a tool's input, holds a secret. */
export function isSecretField(key: string, text: string): boolean {
  const kind = kindOfName(key);
  return (
    !!kind &&
    isAssignedSecret({ text: key, kind, end: 0, before: "" }, ":", { text, start: 0, quoted: true, after: "" })
  );
}

/** A word that nothing links to the name before it. */
export function isStraySecret(name: Name, word: string, quoted: boolean): boolean {
  if (isPlaceholder(word) || isSetting(word) || isHashOrId(word) || isCode(word)) return false;
  if (
    word.length >= 20 &&
    /^[\w+/=-]+\.?$/.test(word) &&
    !/(?:^|[_/-])(?:[a-z]{3,}|[A-Z]{4,})[_/-]/.test(word) &&
    isRandom(word)
  )
    return true;
  const isMixed = /\d/.test(word) && (quoted || /[!@#$%^&*]/.test(word) || isRandom(word));
  return name.kind === "password" && isMixed && isPasswordLike(word) && !/[(/=:]/.test(word);
}

export function isSecret(name: Name, link: Link, operator: string, value: Value): boolean {
  if (link === "assigned") return isAssignedSecret(name, operator, value);
  if (link === "literal") return value.quoted && isAssignedSecret(name, operator, value);
  const isArgument = operator === "(" ? SETTER.test(name.text) : operator.includes(",") && SETS_VALUE.test(name.before);
  if (isArgument) return isAssignedSecret(name, operator, value);
  if (isPlaceholder(value.text) || isSetting(value.text)) return false;
  if (!value.quoted && isCode(value.text, value.after)) return false;
  if (/^\s+$/.test(operator) && takesWord(name, value)) return true;
  if (/^\(|…/.test(value.text)) return false;
  if (isRandom(value.text)) return isNamedClearly(name, operator) || !isHashOrId(value.text);
  if (name.kind !== "password" || operator === "(") return false;
  const isTold =
    / (?:is|was|to) $/.test(operator) &&
    (/^\d{4,}$/.test(value.text) || (value.quoted && /^[a-z ]{6,}$/.test(value.text) && !isMessage(value.text)));
  return isTold || (isPasswordLike(value.text) && !/[=:]$|\w=/.test(value.text));
}

/** Hashes and UUIDs follow words such as "key" and "token" in any sentence. */
function isNamedClearly({ text, kind, before }: Name, operator: string): boolean {
  if (/(?:primary|foreign|cache|public|idempotency|commit) $/i.test(before)) return false;
  if (kind !== "vague" && /\n/.test(operator)) return true;
  if (/^ is:? $/.test(operator)) return !/session/i.test(text);
  return (
    kind !== "vague" &&
    (/\b(?:is|was)\b|^\W*:|\): /.test(operator) || (/[_ -]|[a-z][A-Z]/.test(text) && !/[a-z]/.test(operator)))
  );
}

/** After a flag or a directive even a plain word is the secret, unless the sentence is about the flag. */
function takesWord(name: Name, { text, quoted }: Value): boolean {
  const isDirective = /^(?:requirepass|masterauth)$/.test(name.text) || /\b(?:ENV|setx?|set -g?x) $/.test(name.before);
  if (name.kind === "vague" || !(isDirective || (/^--?[a-z]/.test(name.text) && !/\w$/.test(name.before))))
    return false;
  if (quoted) return !isMessage(text);
  return !isSentenceWord(text) && !/^(?:[-<[|#].*|[A-Z_]+|\w+=.*)$/.test(text);
}

export function isCode(text: string, after = ""): boolean {
  if (isRandom(text) && !/[)\]>]/.test(text + after)) return false;
  return EXPRESSION.test(text) && !isRandom(text.split(/[([<]/)[0] ?? "");
}

function isAssignedSecret(name: Name, operator: string, value: Value): boolean {
  const { kind } = name;
  const { text, quoted, after } = value;
  if (isPlaceholder(text) || isSetting(text) || isMessage(text)) return false;
  // `isKey ? "api_key" : "oauth"`
  if (/\? ["']$/.test(name.before)) return false;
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
  if (isInCode || /^[a-z]+(?:[A-Z][a-z]{2,}|_[a-z]+)+$/.test(text) || !/^[\p{L}!$*&]/u.test(text)) return false;
  if (operator === "=" || /value/i.test(operator)) return true;
  if (/[a-z/]/i.test(name.before.replace(/^\S+[:-]\d+[:-]/, "")) || name.text.includes(" ")) return false;
  if (/^[A-Z]/.test(text) && (name.kind !== "password" || /^(?:[A-Z][a-z]{2,}){2,}$/.test(text))) return false;
  return /^\s*(?:#|$)/.test(after) || (isPhrase(name) && !isMessage(`${text}${after}`));
}

function isPhrase({ text }: Name): boolean {
  return /phrase|mnemonic/i.test(text);
}

/** The rest of a value that has spaces and no quotes. */
export function furtherWords(name: Name, operator: string, { text, quoted, after }: Value): string {
  if (quoted || !/[:=>]/.test(operator)) return "";
  if (operator.endsWith(">")) return /^[^<]*(?=<\/)/.exec(after)?.[0] ?? "";
  if (name.before.endsWith(";")) return /^ [^;="']*(?=;)/.exec(after)?.[0] ?? "";
  const words = /^(?: [^\s=#|&(/.-][^\s=]*)+(?=\s*$| +#)/.exec(after)?.[0] ?? "";
  const startsLine = !/[a-z]/i.test(name.before);
  const goesOn = isPhrase(name) || (name.kind === "password" && startsLine && !isRandom(text) && !/[/]| -/.test(words));
  return goesOn && !COMMAND.test(words.split(" ")[1] ?? "") ? words : "";
}
