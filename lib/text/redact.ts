import { assignsSecret, isSecretField } from "./assignments.ts";
import { CONTEXT_CUE, IN_CONTEXT, NAME_CUE, PRIVATE_KEY, SECRET_NAME, TOKENS, VAGUE_NAME } from "./secret-shapes.ts";

const MASK = "[REDACTED]";

const anyOf = (patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join("|")})`;

const BY_SHAPE = new RegExp(`${PRIVATE_KEY.source}|(?<![A-Za-z0-9])${anyOf(TOKENS)}`, "g");
const BY_CONTEXT = new RegExp(anyOf(IN_CONTEXT), "gi");

/** From the end of the name, which may be quoted, in brackets or have a type, to the value. */
const OPERATOR = /(?:\\?["']\]?|: &?(?:string|str)(?= =))?[ \t]{0,24}(?::=|=>|=|:(?!:))[ \t]{0,24}/;
const QUOTED_VALUE = /(?<quote>\\?["'])([^\n]{0,2000}?)\k<quote>/;
/** A quote that is never closed was cut off. */
const BARE_VALUE = /(["']?)([^\s"'`,;&)}\]\\]{1,2000})/;
const ASSIGNMENT = new RegExp(
  `(${anyOf([SECRET_NAME, VAGUE_NAME])})(${OPERATOR.source})${anyOf([QUOTED_VALUE, BARE_VALUE])}`,
  "gi",
);

/** Masks keys, tokens and passwords. Redacting twice changes nothing more. */
export function redact(text: string): string {
  if (!mayHoldSecret(text)) return text;
  return text.replace(BY_SHAPE, MASK).replace(BY_CONTEXT, maskAfterContext).replace(ASSIGNMENT, maskAssignment);
}

/** Replacing through a function is slow even where nothing matches, and so is compiling a pattern that ignores case. */
function mayHoldSecret(text: string): boolean {
  const lower = text.toLowerCase();
  return (
    text.search(BY_SHAPE) >= 0 ||
    (CONTEXT_CUE.test(lower) && text.search(BY_CONTEXT) >= 0) ||
    (NAME_CUE.test(lower) && text.search(ASSIGNMENT) >= 0)
  );
}

/** The value of a named field, such as a tool's input, or the mask where the name says that it is a secret. */
export function redactField(name: string, value: string): string {
  return isSecretField(name, value) ? MASK : value;
}

function maskAfterContext(_: string, ...groups: unknown[]): string {
  return `${groups.find((context) => context !== undefined)}${MASK}`;
}

function maskAssignment(
  all: string,
  name: string,
  operator: string,
  quote = "",
  quoted = "",
  open = "",
  bare = "",
): string {
  const value = quoted || bare;
  if (value && assignsSecret({ name, operator, value, quoted: quote !== "" })) {
    return `${name}${operator}${quote}${open}${MASK}${quote}`;
  }
  // A quoted text that is no secret may hold one.
  return quoted ? `${name}${operator}${quote}${quoted.replace(ASSIGNMENT, maskAssignment)}${quote}` : all;
}
