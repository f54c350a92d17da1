// Tells a secret from what stands in the same places: placeholders, code, messages and ids.
import { anyOf } from "./regex.ts";

export const MASK = "[REDACTED]";

const VARIABLE = /^\\?\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_:]+\d?|\d)(?:$|[/.:[]|->|\$)/;
const PLACEHOLDER = new RegExp(
  anyOf([
    // The mask, whole or clipped
    /\[REDACTED|^\[[a-z]*…/,
    // Templates
    /\$\{[\w{ !#]|^\\?\$\((?:[\w./-]+(?:[ )]|$)|<)|^\{\{|^[#%]?\{(?:[a-z_.[\]'"() ]|\b\d\b)*\}|^%(?:\w+%|[sdvq]$|\(\w+\)s)|^<%/,
    /^<[a-z][a-z\d _.|/-]*>|^<[a-z_-]+$|^\[[a-z _-]+\]$|^__\w+__$/,
    // A pattern that looks for one
    /^\(?(?:\.[*+]|\[\^|\[a-z|\\[wsd][*+])/,
    // Left out or hidden
    /^.{0,2}$|^(?:sk|gh[pousr]|xox.)(?:[_-][a-z]{0,8}){1,2}\*?$/,
    /^[ -/:-@[-`{-~•●…]*$/,
    /^[\w-]{0,20}(?:\.{3}|…|\*{3,}|•{3,})\w{0,4}$|^(?:[a-z\d]+[_-]){0,3}x{3,}$/,
    // Stand-ins in documentation and tests
    /^(?:[a-z]+[_-])?(?:your|insert|replace|paste)[a-z _-]*$|^[a-z_-]+[_-]here$/,
    /^(?:(?:test|dummy|fake|mock|example|sample)[_-]?)?(?:api[_-]?)?(?:key|token|(?<=.)secret|pass(?:word|wd)?|pwd?)?$/,
    /^(?:placeholder|redacted|masked|hidden|value|todo)$/,
    // Kept elsewhere
    /^(?:process\.env|os\.environ|import\.meta|secrets\.[a-z_]+$|env[:(]|op:\/\/|arn:aws|vault:|file:|!(?:ref|sub|secret|vault|env)$)/,
  ]),
  "i",
);

const KEYWORD =
  /^(?:true|false|yes|no|on|off|enabled|disabled|hashed|encrypted|null|nil|none|undefined|unset|set|empty|missing|required|optional|include|omit|same-origin|inherit|read|write|string|str|text|bytes|bool|boolean|int|number|any|unknown|object|function|await|new|ok|passed|failed|n\/a|\d{1,3}|\d+:\d+|\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?)$/i;
const PATH =
  /^(?:~|\.{1,2}|[A-Z]:)?(?:[\\/][\w.@-]+)+[\\/]?$|^[\w./-]+\.(?:json|pem|key|txt|ya?ml|env|[jt]sx?|md|py|go|png)(?::\d+)*$/;
const ADDRESS = /^[a-z]+:\/\//;
const VERSION = /^(?:[~^v]|[<>=]=?|workspace:)?\d+\.\d+[\w.+-]*$/;
const HASH = /(?:^|[_:/-])[a-f\d]{7,128}$|[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}|^sha\d+[:-]/;
/** `toolu_01A2…`, `req_011C…`: ids, which open nothing. */
const ID = /^(?:(?:srv)?toolu|msg|req|resp|call|cus|sub|price|prod|user|org|pk_(?:live|test))_/;

/** Words that messages and descriptions have, and passphrases seldom do. */
const MESSAGE_WORD =
  /\b(?:required|invalid|incorrect|wrong|missing|expired|must|should|cannot|not|too|enter|please|failed|error|denied|expected|characters|optional|used|your)\b/i;
/** What follows a flag in a sentence about that flag. */
const SENTENCE_WORD =
  /^(?:\w{1,2}|the|and|for|but|not|can|may|was|with|when|from|that|will|must|only|instead|rather|before|after|(?:flag|option|argument|token|header|scheme|take|need|expect|prompt|read|show|set|require|accept|override)s?|auth[a-z]*)\W?$/;
const NOUN = /\b(?:password|passphrase|secret|token|key|credential)s?\b/i;

/** Whether a value is known to be no secret, wherever it stands. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || (VARIABLE.test(value) && !isRandom(value));
}

/** A keyword, a type, a path, an address or a version. */
export function isSetting(value: string): boolean {
  if (KEYWORD.test(value) || VERSION.test(value) || ADDRESS.test(value)) return true;
  // Base64 can open with a slash too.
  return PATH.test(value) && (value.includes(".") || !isRandom(value));
}

/** "Password is required", "Confirm password". */
export function isMessage(value: string): boolean {
  if (!value.includes(" ")) return false;
  const isSentence = MESSAGE_WORD.test(value) || (/^[A-Z]/.test(value) && NOUN.test(value));
  return isSentence && !value.split(" ").some(isRandom);
}

export function isSentenceWord(value: string): boolean {
  return SENTENCE_WORD.test(value);
}

export function isHashOrId(value: string): boolean {
  return HASH.test(value) || ID.test(value);
}

const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const UNSPEAKABLE =
  /^.{1,2}$|^[^aeiouy]+$|[^aeiouy]{6}|q[^ul]|[jz][^aeiousyz]|[^aeiouy]x|[cfghkpvwx][jqz]|[bfhjkmpqwx]v|v[bdfghkmnpw]/i;

/** Whether a machine made it up. A name falls into words at its humps and digits, and this falls into scraps. */
export function isRandom(value: string): boolean {
  if (value.length < 12 || /\s/.test(value)) return false;
  const start = value.slice(0, 80);
  const turns = start.match(/[A-Za-z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  if (/^(?:0x)?[a-f\d-]{12,}$/i.test(start)) return turns >= 3;
  const pieces = start.match(PIECE) ?? [];
  const letters = pieces.filter((piece) => !/\d/.test(piece));
  const scraps = letters.filter((piece) => UNSPEAKABLE.test(piece));
  // Short pieces between separators are abbreviations, as in `db_v2_id`.
  const joints = pieces.length - (start.match(/[A-Za-z\d]+/g)?.length ?? 0);
  const share = scraps.join("").length / letters.join("").length;
  if (turns >= start.length / 3 || scraps.some(({ length }) => length >= 18)) return true;
  return joints >= 3 && share >= (joints >= 5 ? 0.25 : 0.5);
}

/** `created_at`, `user-12-profile`, `uploads/2024/a`, `base64`, `2024-05-01T10:00`. */
const JOINED_WORDS = /^(?:[a-z]+|\d{1,4})(?:[_./:-](?:[a-z]+|v?\d{1,4}))+$/i;
const TERM =
  /^(?:(?:base|sha|md|utf|aes|[hre]s|argon|pbkdf|u?int|float|oauth|ed|x|ipv|pkcs|http)-?\d+[a-z]{0,2}(?:-[a-z]+)*|\d+[a-z]{1,5})$/i;

/** Whether it could be a password and is no word: `hunter2`, `p@ssword`, or anything random. */
export function isPasswordLike(value: string): boolean {
  if (isRandom(value)) return true;
  if (value.length < 6 || /\s/.test(value) || JOINED_WORDS.test(value) || TERM.test(value)) return false;
  if (/^[a-z\d]+(?:\/[a-z\d]+)+\??$|^[*+~]+\d|^[a-z-]+@\d{1,2}(?:\.\d+)*$/.test(value)) return false;
  return /\p{L}/u.test(value) && /\d|\w[!@#$%^&*+]+\w/.test(value) && !/^[#@]|^[\w.+-]+@[a-z-]+\.[a-z.]+$/.test(value);
}
