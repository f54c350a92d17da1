// Which names hold a secret.
import { matchAt, matchesOf } from "./regex.ts";

/**
 * - `password`, `secret`: the value is one unless it is plainly something else. Only a password can be a number.
 * - `token`: parsers have tokens too, so in code plain words are left alone.
 * - `vague`: the value has to look random.
 */
type NameKind = "password" | "secret" | "token" | "vague";

export interface Name {
  text: string;
  kind: NameKind;
  end: number;
  /** Its line up to it, or the end of that. */
  before: string;
}

/** Every name in `KINDS` holds one of these. */
const NAME_CUE =
  /pass|pw|secret|token|cred|key|auth|[_-](?:pat|pin|psk|salt|dsn)\b|\b(?:psk|jwt|pin)\b|mnemonic|phrase|session|cookie|contraseña|senha|kennwort|пароль|密码|密钥|パスワード/;

/** Names are in snake case here. The first row that fits decides. */
const KINDS: [RegExp, NameKind | undefined][] = [
  [/^secret_id$/, "vague"],
  // About a secret, or a key that locks nothing
  [/^(?:max|min|num|is|has|show|hide|no|skip|allow)_|bypass$|compass$/, undefined],
  [
    /_(?:file|path|dir|name|id|ids|url|uri|type|count|len|length|hash|ref|arn|env|var|label|prefix|at|stdin)$/,
    undefined,
  ],
  [
    /(?:public|pub|publishable|cache|sort|partition|primary|foreign|idempotency|s3|object|row|dedupe?|host)_?key$/,
    undefined,
  ],
  [/(?:page|next|continuation|sync|cancellation)_token$/, undefined],

  [
    /(?:pass_?(?:w(?:or)?d|phrase|code)|(?:store|key|require|ssh)pass|masterauth|mnemonic|(?:seed|recovery)_phrase)_?\d?$/,
    "password",
  ],
  [
    /(?:db|sql|pg|redis|mongo|smtp|mail|ftp|ssh|ldap|bind|mq|admin|root|user|auth|proxy|wifi|key)_?(?:pass|pwd?)$|(?:^|_)psk$/,
    "password",
  ],
  [/(?:passwort|mot_de_passe|kennwort|contraseña|senha|пароль|密码|パスワード)$/, "password"],
  [/secret(?:_(?:key_base|string|value))?_?\d?$|密钥$/, "secret"],
  [
    /(?:api|app|access|private|priv|secret|account|signing|encryption|master|license|auth|shared|subscription|unseal)_?key_?\d?$/,
    "secret",
  ],
  [/(?:token|credentials?|creds|_pat|_salt)_?\d?$|(?:^|_)(?:pass|pwd?|jwt)$|_pin$/, "token"],
  [/(?:keys?(?:_data)?|auth|authorization|cookie|^pin|_dsn|passwords|secrets|tokens|_session)$/, "vague"],
  [/(?:password|secret|token|key)_[a-z\d]{1,12}$/, "vague"],
];

export function kindOfName(name: string): NameKind | undefined {
  if (!NAME_CUE.test(name.toLowerCase())) return undefined;
  const snake = name
    .replace(/([a-z\d])(?=[A-Z])/g, "$1_")
    .replace(/[ ._-]+/g, "_")
    .replace(/_$/, "")
    .toLowerCase();
  return KINDS.find(([ending]) => ending.test(snake))?.[1];
}

const NAME_END = new RegExp(`(?:${NAME_CUE.source})[\\w-]{0,40}`, "gi");
const NAME_START = /(?<=((?:\b(?:api|access|secret|private|license|seed|recovery|unseal|mot de) )?[\w.-]{0,60}))/iy;

export function namesIn(text: string): Name[] {
  return matchesOf(NAME_END, text).flatMap((match) => nameAt(text, match) ?? []);
}

function nameAt(text: string, { 0: tail, index }: RegExpExecArray): Name | undefined {
  let start = index - (matchAt(NAME_START, text, index)?.[1]?.length ?? 0);
  // The `n` of an escaped line end is no part of the name.
  if (text[start - 1] === "\\" && start < index) start++;
  const end = index + tail.length;
  const name = text.slice(start, end);
  const kind = kindOfName(name);
  if (!kind) return undefined;
  const recent = text.slice(Math.max(0, start - 100), start);
  const before = recent.replace(/^.*(?:\n|\\n)/s, "");
  // A test's result, and the user in an address
  if ((name === "PASS" && !/^ ?=/.test(text.slice(end, end + 2))) || recent.endsWith("://")) return undefined;
  // Beside a user, `pass` is no test result. In the environment, neither is `NAS_PASS`.
  const isPassword = /^(?:pass|pwd)$/i.test(name)
    ? /\b(?:user(?:name)?|uid)\W{1,3}\w|\b(?:the|my) $/i.test(recent)
    : /_P(?:ASS|WD?|IN)$|^(?:pw|PIN)$/.test(name);
  // "Make the lint pass: …"
  if (!isPassword && /^pass$/i.test(name) && /[a-z] $/.test(recent) && text[end] === ":") {
    return { text: name, kind: "vague", end, before };
  }
  return { text: name, kind: isPassword ? "password" : kind, end, before };
}
