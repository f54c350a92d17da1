// Tells a secret that is assigned to a name from the code and the error messages that look much like one.
import { SECRET_NAME, VAGUE_NAME } from "./secret-shapes.ts";

interface Assignment {
  name: string;
  operator: string;
  value: string;
  quoted: boolean;
}

const IS_SECRET_NAME = new RegExp(`^(?:${SECRET_NAME.source})$`, "i");
const ENDS_IN_NAME = new RegExp(`(?:${SECRET_NAME.source}|${VAGUE_NAME.source})$`, "i");

const PLACEHOLDER = /^(?:[$<{[*=]|%\w+%|process\.env|os\.environ)/;
const KEYWORD = /^(?:true|false|yes|no|null|nil|none|undefined|string|str|text|any|required|\d{1,3}|\d+:\d+)$/i;
/** How the rest of a message begins, as in `/etc/passwd: Permission denied`. */
const PROSE = /^(?:not|too|must|should|cannot|invalid|expected|permission|passed|failed|ok)$/i;
const PATH = /^(?:~|\.{1,2})?(?:\/[a-z0-9_.-]+){2,}$/;
/** `user.password`, `readToken(x)`, `Optional[str]`, `hashedPassword`, `api_key`. */
const EXPRESSION = [
  /^[A-Za-z_][\w.:]*[([<]/,
  /^[A-Za-z_]+(?:\??\.[A-Za-z_]+)+!?$/,
  /^(?:[a-z]+(?:Password|Token|Secret|Key)|(?:[a-z]+_)*(?:password|token|secret|key))$/,
];
/** `created_at`, `user-12-profile`. */
const JOINED_WORDS = /^[a-z]+(?:[_.:-](?:[a-z]+|\d{1,4}))+$/i;

export function assignsSecret(assignment: Assignment): boolean {
  const { name, operator, value, quoted } = assignment;
  if (PLACEHOLDER.test(value) || KEYWORD.test(value) || PATH.test(value)) return false;
  const isVariable = operator === "=" && name === name.toUpperCase();
  if (isVariable && (name === "_KEY" || IS_SECRET_NAME.test(name))) return true;
  if (!quoted && (PROSE.test(value) || EXPRESSION.some((shape) => shape.test(value)))) return false;
  if (!IS_SECRET_NAME.test(name)) return looksGenerated(assignment) && !JOINED_WORDS.test(value);
  if (operator === "=" || looksGenerated(assignment)) return true;
  // A parser's token and `credentials: "include"` are commoner than a secret of that name made of plain words.
  if (/token|credential/i.test(name)) return false;
  if (quoted || operator.trim() !== ":") return quoted;
  // After "missing secret:" comes a variable's name, and after `apiKey:` in code a type.
  return /pass/i.test(name) || !/^[A-Z]/.test(value);
}

/** Whether a field of structured data, such as a tool's input, holds a secret. */
export function isSecretField(key: string, value: string): boolean {
  const [name] = ENDS_IN_NAME.exec(key) ?? [];
  return name !== undefined && value !== "" && assignsSecret({ name, operator: ":", value, quoted: true });
}

function looksGenerated({ value, quoted }: Assignment): boolean {
  if (/\s/.test(value)) return false;
  return /\d/.test(value) ? value.length >= 8 : quoted && value.length >= 16;
}
