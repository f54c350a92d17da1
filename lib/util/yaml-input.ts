// The YAML that an agent pipes to a subcommand, and the words for what is wrong with it.
import { isScalar, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { decodeText } from "./files.ts";
import { refuseIfAny } from "./problems.ts";
import { UserError } from "./user-error.ts";

export const MAX_INPUT_BYTES = 256_000;
/** YAML takes the end of `at: #7.3` or `add: See PR #12` for a comment. */
const NUMBER_SIGN = /^[ \t]*#\d.*?(?=\s+# |$)/;
const FENCED = /^\s*```(?:ya?ml|json)?(\n.*\n)```\s*$/s;

/** The mapping that the bytes hold, or undefined if they are blank. `noun` names it, and `how` says what to send. */
export function parseYamlInput(bytes: Buffer, noun: string, how: string): object | undefined {
  if (bytes.length > MAX_INPUT_BYTES) {
    throw new UserError(`The ${noun} is over the limit of ${MAX_INPUT_BYTES / 1000} kB. Split it into several.`);
  }
  const text = decodeText(bytes).replace(/\r\n?/g, "\n");
  if (text.trim() === "") return undefined;
  if (/[\0\ufffd]/.test(text)) throw new UserError(`The ${noun} is neither UTF-8 nor UTF-16 with a byte order mark.`);
  const data = dataOf(FENCED.exec(text)?.[1] ?? text, noun);
  if (typeof data !== "object" || !data || Array.isArray(data)) throw new UserError(`That is no ${noun}. ${how}`);
  return data;
}

function dataOf(text: string, noun: string): unknown {
  const document = parseDocument(text, { logLevel: "error" });
  const faults = document.errors.map(({ message }) => message.replace(/:?\n.*/s, "."));
  refuseIfAny(faults, `The ${noun} is not valid YAML. Put quotes around text that holds a colon, a # or a backtick:`);
  // Every value is text: the session 19e14567 is no number, and the citation 7.10 is not 7.1.
  visit(document, {
    Scalar: (_, scalar) => {
      if (scalar.type !== "PLAIN") return;
      const [restOfLine = ""] = text.slice(scalar.range?.[1]).split("\n", 1);
      const cutOff = NUMBER_SIGN.exec(restOfLine)?.[0] ?? "";
      if (scalar.value !== null || cutOff) scalar.value = `${scalar.source}${cutOff}`.trim();
    },
  });
  visit(document, {
    Pair: (_, { value }) => (!value || (isScalar(value) && value.value === null) ? visit.REMOVE : undefined),
  });
  try {
    return document.toJS();
  } catch (error) {
    throw new UserError(`The ${noun} is not valid YAML: ${(error as Error).message}. Quote text that starts with *.`);
  }
}

export function missingKey({ code, input }: z.core.$ZodRawIssue): string | undefined {
  return (code === "invalid_type" || code === "invalid_union") && input === undefined ? "it is missing" : undefined;
}

export function describeIssues({ issues }: z.ZodError, subject: string): string[] {
  return issues.flatMap(withinUnion).map(({ path, message }) => {
    const where = path.map((key) => (typeof key === "number" ? ` ${key + 1}` : `, ${String(key)}`)).join("");
    return `${subject}${where}: ${message}.`;
  });
}

/** "Invalid input" helps nobody, so of the forms that a value may take, the faults of the one that it comes nearest. */
function withinUnion(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union" || issue.message !== "Invalid input") return [issue];
  const forms = issue.errors.map((faults) => faults.flatMap(withinUnion));
  const ofItsType = forms.filter((faults) => !faults.some(({ code, path }) => code === "invalid_type" && !path.length));
  const nearest = ofItsType.find((faults) => faults.some(({ path }) => path.length)) ?? ofItsType[0] ?? forms[0];
  return nearest?.map((fault) => ({ ...fault, path: [...issue.path, ...fault.path] })) ?? [issue];
}
