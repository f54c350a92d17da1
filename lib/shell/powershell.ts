// As much of PowerShell's syntax as it takes to find the commands: strings, operators, blocks and redirections.
import { type Operator, plainSegment, type Segment, type Setting } from "./segment.ts";

const TOKEN = new RegExp(
  [
    String.raw`(?<skip>[ \t\r]+|\x60\r?\n|#[^\n]*|<#[\s\S]*?(?:#>|$))`,
    String.raw`(?<operator>&&|\|\||[|;\n])`,
    "(?<redirect>[1-6*]?>>?(?:&[12])?)",
    "(?<bracket>[$@]?[({]|[)}])",
    String.raw`@(?<quote>['"])\r?\n(?<here>[\s\S]*?)(?:\n\k<quote>@|$)`,
    String.raw`(?<word>(?:'[^']*'?|"(?:[^"\x60]+|\x60[\s\S]?)*"?|\$\{[^}\n]*\}?|\x60[^\n]?|[^\s'"\x60|;&(){}>])+|[\s\S])`,
  ].join("|"),
  "g",
);
const QUOTED = /'((?:[^']|'')*)'?|"((?:[^"`]|`[\s\S])*)"?/g;
const KEYWORD = /^(?:if|elseif|else|foreach|for|while|do|try|catch|finally|switch|function|param|return)$/i;

/** PowerShell has no subshells: a `cd` in brackets, in a block or in a pipeline lasts. */
export function powershellSegments(source: string, setting: Setting): Segment[] {
  const segments: Segment[] = [];
  let words: string[] = [];
  let from = 0;
  let to = 0;
  let operator: Operator | undefined;
  let writesTo: string | undefined;
  let redirect: string | undefined;

  function finish(): void {
    const segment = segmentOf(words, source.slice(from, to));
    const previous = segments.at(-1);
    if (segment) {
      if (previous) previous.after = segment.before = operator ?? ";";
      segments.push(Object.assign(segment, setting, { writesTo }));
      operator = undefined;
    }
    words = [];
    writesTo = undefined;
  }

  for (const match of source.matchAll(TOKEN)) {
    const token = match.groups ?? {};
    if (token.skip) continue;
    if (token.operator || token.bracket) {
      finish();
      if (token.operator) operator ??= token.operator === "\n" ? ";" : (token.operator as Operator);
      continue;
    }
    if (words.length === 0) from = match.index;
    to = match.index + match[0].length;
    const word = token.here ?? unquote(match[0]);
    if (!token.redirect && !redirect) words.push(word);
    else if (!token.redirect && /^[1*]?>/.test(redirect ?? "")) writesTo = word === "$null" ? "/dev/null" : word;
    redirect = token.redirect?.includes("&") ? undefined : token.redirect;
  }
  finish();
  return segments;
}

function unquote(word: string): string {
  return word.replace(QUOTED, (_, single?: string, double?: string) =>
    single === undefined ? (double ?? "").replace(/`([\s\S])/g, "$1") : single.replaceAll("''", "'"),
  );
}

function segmentOf(words: string[], text: string): Segment | undefined {
  const [first = ""] = words;
  if (/^\$env:/i.test(first) && words.join("").includes("=")) {
    return { ...plainSegment([], text), env: [words.join("").slice("$env:".length)] };
  }
  if (first === "&" || first === "." || KEYWORD.test(first)) return commandOf(words.slice(1), text);
  if (first.startsWith("$") && words[1] === "=") {
    const value = commandOf(words.slice(words[2] === "&" ? 3 : 2), text);
    return value && !/=\s*['"]/.test(text) ? { ...value, captured: true } : undefined;
  }
  return /^@?['"]/.test(text) ? undefined : commandOf(words, text);
}

/** Words that open with a variable, a number, an operator or a type are an expression. */
function commandOf(words: string[], text: string): Segment | undefined {
  return /^(?:[A-Za-z_~/\\%?]|\.+[\\/]|\$\S+[\\/])/.test(words[0] ?? "") ? plainSegment(words, text) : undefined;
}
