// Every pattern starts at a fixed word or a word boundary and has bounded repeats, so matching stays linear.

const MASK = "[REDACTED]";

/** Secrets that their shape gives away. */
const TOKEN_SHAPES = [
  /sk-(?:ant|proj|or|svcacct)-[\w-]{16,400}/,
  /sk-[A-Za-z0-9]{20,400}/,
  /[sr]k_(?:live|test)_\w{12,400}/,
  /whsec_\w{16,400}/,
  /gh[pousr]_\w{20,400}/,
  /github_pat_\w{20,400}/,
  /glpat-[\w-]{16,400}/,
  /xox[abeprs]-[\w-]{10,400}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}/,
  /AIza[\w-]{30,400}/,
  /ya29\.[\w-]{20,2000}/,
  /npm_[A-Za-z0-9]{30,400}/,
  /pypi-AgE[\w-]{20,400}/,
  /hf_[A-Za-z0-9]{30,400}/,
  /SG\.[\w-]{16,100}\.[\w-]{16,100}/,
  /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{0,2000}/,
  /hooks\.slack\.com\/services\/[\w/]{16,200}/,
];
const TOKENS = new RegExp(`(?<![A-Za-z0-9])(?:${TOKEN_SHAPES.map((shape) => shape.source).join("|")})`, "g");

// A key whose end was cut off is masked as far as it goes.
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[^-]|-(?!----)){0,16000}(?:-----END [A-Z ]{0,50}-----)?/g;

/** Secrets that their surroundings give away. The first group is kept, the rest of the match is masked. */
const IN_CONTEXT = [
  /(:\/\/[^\s/:@]{0,200}:)(?!\$)[^\s/]{1,300}(?=@)/g,
  /(\bauthorization["']?\s{0,3}[:=]\s{0,3}["']?(?:bearer|basic|token) )(?![$<{])[\w.~+/=-]{4,4000}/gi,
  /(\bBearer )(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{16,4000}/g,
  /(\bcurl [^\n]{0,300}?(?:-u|--user) ["']?[^\s:]{1,100}:)(?!\$)[^\s"']{1,300}/g,
  /(\bmysql\w{0,10} [^\n]{0,200}?(?<= )-p)(?!\$)[^\s]{1,300}/g,
  /(\s--(?:password|token|api-key|secret|client-secret) ["']?)(?![-$<])[^\s"']{4,400}/g,
];

const SECRET_NAME =
  /passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret(?:_key_base)?|token|credentials?|(?:api|access|private|secret|account)[_-]?key|[_-]key/;
const OPERATOR = /\\?["']?[ \t]{0,3}(?::=|=>|[:=])[ \t]{0,3}/;
const VALUE = /(?<quote>\\?["'])([^"'\n]{1,2000}?)\k<quote>|([^\s"'`,;&)}\]\\]{1,2000})/;
const ASSIGNMENT = new RegExp(`(${SECRET_NAME.source})(${OPERATOR.source})(?:${VALUE.source})`, "gi");

const NOT_A_VALUE =
  /^(?:[$<{[*=]|%\w+%|process\.env|os\.environ|(?:true|false|null|nil|none|undefined|string|str|text|any|required)$)/i;

/** Code and error messages are full of `token: x` and `sort_key=name`, so weaker names need a value that looks generated. */
function isSecretValue(name: string, operator: string, value: string, quoted: boolean): boolean {
  if (NOT_A_VALUE.test(value) || (!quoted && value.includes("("))) return false;
  const generated = !/\s/.test(value) && (/\d/.test(value) ? value.length >= 8 : quoted && value.length >= 16);
  if (/^[_-]key$/i.test(name)) return generated || (operator === "=" && name === "_KEY");
  if (operator === "=" || generated) return true;
  if (/token|credential/i.test(name)) return false;
  return quoted || (/pass/i.test(name) && operator.trim() === ":");
}

function maskAssignment(all: string, name: string, operator: string, quote = "", quoted?: string, bare = ""): string {
  return isSecretValue(name, operator, quoted ?? bare, quote !== "")
    ? `${name}${operator}${quote}${MASK}${quote}`
    : all;
}

/** Masks keys, tokens and passwords. Redacting twice changes nothing more. */
export function redact(text: string): string {
  let result = text.replace(PRIVATE_KEY, MASK).replace(TOKENS, MASK);
  for (const pattern of IN_CONTEXT) result = result.replace(pattern, `$1${MASK}`);
  return result.replace(ASSIGNMENT, maskAssignment);
}
