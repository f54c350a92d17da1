// Which names hold a secret.

/**
 * - `password`, `secret`: the value is one unless it is plainly something else. Only a password can be a number.
 * - `token`: parsers have tokens too, so in code plain words are left alone.
 * - `vague`: the value has to look random.
 */
export type NameKind = "password" | "secret" | "token" | "vague";

/** Every name in `KINDS` holds one of these. */
export const NAME_CUE =
  /pass|pw|secret|token|cred|key|auth|[_-](?:pat|pin|psk|salt|dsn)\b|\b(?:psk|jwt|pin)\b|mnemonic|phrase|session|cookie|contraseña|senha|kennwort|пароль|密码|密钥|パスワード/;

/** Names are in snake case here. The first row that fits decides. */
const KINDS: [RegExp, NameKind | undefined][] = [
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
    /(?:db|sql|pg|redis|mongo|smtp|mail|ftp|ssh|ldap|mq|admin|root|user|auth|proxy|wifi|key)_?(?:pass|pwd?)$|(?:^|_)psk$/,
    "password",
  ],
  [/(?:passwort|kennwort|contraseña|senha|пароль|密码|パスワード)$/, "password"],
  [/secret(?:_(?:key_base|string|value))?_?\d?$|密钥$/, "secret"],
  [
    /(?:api|app|access|private|priv|secret|account|signing|encryption|master|license|auth|shared|subscription)_?key_?\d?$/,
    "secret",
  ],
  [/(?:token|credentials?|creds|_pat|_salt)_?\d?$|(?:^|_)(?:pass|pwd?|pin|jwt)$/, "token"],
  [
    /(?:keys?(?:_data)?|auth|authorization|cookie|_dsn|passwords|secrets|(?:api|access|auth)_tokens|_session)$/,
    "vague",
  ],
  [/(?:password|secret|token|key)_[a-z\d]{1,12}$/, "vague"],
];

export function kindOfName(name: string): NameKind | undefined {
  const snake = name
    .replace(/([a-z\d])(?=[A-Z])/g, "$1_")
    .replace(/[ .-]+/g, "_")
    .toLowerCase();
  return KINDS.find(([ending]) => ending.test(snake))?.[1];
}
