// What the agent pipes to `audit`: watches for rules, lines that no watch can check, and what it made of candidates.
import * as z from "zod";
import { refuseIfAny } from "../../util/problems.ts";
import { describeIssues, missingKey, parseYamlInput } from "../../util/yaml-input.ts";
import { watchSchema } from "../lessons/verdict/watch.ts";

export const REFUSED = "The audit was refused, and nothing was remembered. Fix this and send all of it again:";
const HOW = "Pipe YAML with `rules` to `afteraction audit`; its --help has an example.";
const MAX_RULES = 300;
const MAX_PHRASE = 1000;
const LINES = /^(.+):(\d+(?:-\d+)?(?:, ?\d+(?:-\d+)?)*)$/;

const asList = (value: unknown): unknown[] => [value ?? []].flat();
const ids = z.preprocess(asList, z.array(z.string())).transform((texts) => texts.join(" ").match(/[^\s,]+/g) ?? []);
const time = z
  .string()
  .refine(
    (text) => /^\d{4}-\d\d-\d\d(?:T|$)/.test(text) && !Number.isNaN(Date.parse(text)),
    "give a day such as 2026-03-01",
  )
  .transform(Date.parse);

const ruleSchema = z.strictObject({
  file: z.string().trim().min(1).max(MAX_PHRASE),
  text: z.string().trim().min(1).max(MAX_PHRASE),
  /** Chooses among several lines that hold the phrase. */
  line: z.coerce.number().int().min(1).optional(),
  since: time.optional(),
  watch: watchSchema.refine(({ on }) => on !== "theme", "a theme is counted by `tally`, and cannot be audited"),
});

const linesSchema = z
  .string()
  .regex(LINES, "give a file and its lines, such as CLAUDE.md:4,10-32")
  .transform((text) => {
    const [, file = "", ranges = ""] = LINES.exec(text) ?? [];
    return { file, ranges: ranges.split(",").map((range) => range.split("-").map(Number)) };
  });

const requestSchema = z.strictObject({
  rules: z.array(ruleSchema).max(MAX_RULES).default([]),
  uncheckable: z.preprocess(asList, z.array(linesSchema)),
  broken: ids,
  excused: ids,
  unclear: ids,
});

export type Request = z.output<typeof requestSchema>;
export type WrittenRule = Request["rules"][number];

/** Undefined for blank input. */
export function parseRequest(bytes: Buffer): Request | undefined {
  const data = parseYamlInput(bytes, "audit", HOW);
  if (!data) return undefined;
  const { data: request, error } = requestSchema.safeParse(data, { error: missingKey });
  if (error) refuseIfAny(describeIssues(error, "The audit"), REFUSED);
  return request;
}
