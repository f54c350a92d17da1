// From the bytes on standard input to findings of the right shape.
import { isScalar, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { withLf } from "../../../instructions/patch/lines.ts";
import { decodeText } from "../../../util/files.ts";
import { UserError } from "../../../util/user-error.ts";
import { refuseIfAny } from "../problems.ts";
import { findingSchema, type ProposedFinding, proposalSchema } from "./schema.ts";

export const MAX_PROPOSAL_BYTES = 256_000;
export const REFUSED = "The proposal was refused, and nothing was changed. Fix this and propose again:";
/** YAML takes the end of `at: #7.3` or `add: See PR #12` for a comment. */
const NUMBER_SIGN = /^[ \t]*#\d.*?(?=\s+# |$)/;
const FENCED = /^\s*```(?:ya?ml|json)?(\n.*\n)```\s*$/s;
const HOW = "Pipe YAML with `session` and `findings` to `afteraction propose`; its --help has an example.";

export interface Proposed {
  session?: string;
  /** Undefined in the place of one whose shape is wrong. */
  findings: (ProposedFinding | undefined)[];
  problems: string[];
}

export function parseProposal(bytes: Buffer): Proposed {
  if (bytes.length > MAX_PROPOSAL_BYTES) {
    throw new UserError(`The proposal is over the limit of ${MAX_PROPOSAL_BYTES / 1000} kB. Split it into several.`);
  }
  const text = withLf(decodeText(bytes));
  if (text.trim() === "") throw new UserError(`No proposal came on standard input. ${HOW}`);
  if (/[\0\ufffd]/.test(text)) throw new UserError("The proposal is neither UTF-8 nor UTF-16 with a byte order mark.");
  const data = dataOf(FENCED.exec(text)?.[1] ?? text);
  if (typeof data !== "object" || !data || Array.isArray(data)) throw new UserError(`That is no proposal. ${HOW}`);
  const whole = proposalSchema.safeParse(data, { error: missingKey });
  if (!whole.success) refuseIfAny(describe(whole.error, "The proposal"), REFUSED);
  const parsed = (whole.data?.findings ?? []).map((finding) => findingSchema.safeParse(finding, { error: missingKey }));
  return {
    session: whole.data?.session,
    findings: parsed.map(({ data: finding }) => finding),
    problems: parsed.flatMap(({ error }, index) => (error ? describe(error, `Finding ${index + 1}`) : [])),
  };
}

function dataOf(text: string): unknown {
  const document = parseDocument(text, { logLevel: "error" });
  const faults = document.errors.map(({ message }) => message.replace(/:?\n.*/s, "."));
  refuseIfAny(faults, "The proposal is not valid YAML. Put quotes around text that holds a colon, a # or a backtick:");
  // Every value of a proposal is text: the session 19e14567 is no number, and the citation 7.10 is not 7.1.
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
    throw new UserError(`The proposal is not valid YAML: ${(error as Error).message}. Quote text that starts with *.`);
  }
}

function missingKey({ code, input }: z.core.$ZodRawIssue): string | undefined {
  return code === "invalid_type" && input === undefined ? "it is missing" : undefined;
}

function describe({ issues }: z.ZodError, subject: string): string[] {
  return issues.map(({ path, message }) => {
    const where = path.map((key) => (typeof key === "number" ? ` ${key + 1}` : `, ${String(key)}`)).join("");
    return `${subject}${where}: ${message}.`;
  });
}
