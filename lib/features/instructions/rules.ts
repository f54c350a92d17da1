// `instructions --rules`: each rule with its place and date, and first those that never reach the agent.
import * as z from "zod";
import { type Rule, rulesOf, type Unloaded } from "../../instructions/rules.ts";
import { code } from "../../output/markdown.ts";
import type { Session } from "../../session/model.ts";
import { groupBy } from "../../util/collections.ts";
import { count } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { type Dated, datedJson, datedSchema, datesOf, dateText } from "./dated.ts";
import type { Inventory } from "./inventory.ts";

export interface DatedRule extends Rule {
  date: Dated;
}

/** A file's path, ready to print. */
export type PathText = (file: string, line?: number) => string;

export const ruleSchema = z.object({
  file: z.string(),
  line: z.number(),
  text: z.string(),
  section: z.string().optional(),
  directive: z.boolean(),
  loads: z.enum(["always", "on-demand", "never"]),
  unloaded: z
    .object({
      why: z.string(),
      fix: z.string().optional(),
      import: z.object({ file: z.string(), add: z.string() }).optional(),
    })
    .optional(),
  loaded_at: z.object({ file: z.string(), line: z.number() }).optional(),
  date: datedSchema,
});

export function datedRules(inventory: Inventory, host: Host, session?: Session): DatedRule[] {
  const rules = rulesOf(inventory);
  const dates = datesOf(rules, { ...host, cwd: inventory.folder }, session);
  return rules.map((rule, index) => ({ ...rule, date: dates[index] ?? { status: "not-found" } }));
}

export function ruleJson(rule: DatedRule): z.input<typeof ruleSchema> {
  return { ...rule, loaded_at: rule.loadedAt, date: datedJson(rule.date) };
}

export function fixText({ fix, import: line }: Unloaded, path: PathText): string | undefined {
  return line
    ? `Add the line ${code(line.add)} to ${path(line.file)}, which a proposal can do, or move the rules there.`
    : fix;
}

/** Blocks and list items. `max` is the longest that a rule is shown. */
export function* ruleBlocks(rules: DatedRule[], inventory: Inventory, path: PathText, max: number): Generator<string> {
  const loaded = rules.filter(({ unloaded }) => !unloaded);
  const lost = rules.filter(({ unloaded, loadedAt }) => unloaded && !loadedAt);
  const [directives = [], others = []] = [true, false].map((wanted) =>
    loaded.filter((rule) => rule.directive === wanted),
  );
  const repeated = rules.filter(({ loadedAt }) => loadedAt);
  const item = ({ file, line, text, date }: DatedRule): string =>
    `- ${[`${path(file, line)} ${code(text, max)}`, dateText(date)].filter(Boolean).join(" · ")}`;
  const lostCount = lost.length
    ? `**${count(lost.length, "statement never reaches", "statements never reach")} the agent.** `
    : "";
  yield rules.length === 0
    ? "No rule was found."
    : `${lostCount}Of what loads, ${count(directives.length, "statement is", "statements are")} worded as a rule, and ` +
      `${count(others.length, "is", "are")} not.` +
      (repeated.length
        ? ` Left out: ${count(repeated.length, "statement")} that a loaded file also has, word for word.`
        : "");
  if (lost.length) yield "## Never loaded";
  for (const [file, inFile] of groupBy(lost, (rule) => rule.file)) {
    const { unloaded } = inFile[0];
    if (unloaded) yield `${path(file)} is ${unloaded.why}. ${fixText(unloaded, path) ?? ""}`.trim();
    yield* inFile.map(item);
  }
  for (const [title, some] of [
    ["Worded as rules", directives],
    ["Other statements", others],
  ] as const) {
    if (some.length) yield `## ${title}`;
    for (const [file, inFile] of groupBy(some, (rule) => rule.file)) {
      const { loads, note } = inventory.files.find((found) => found.file === file) ?? {};
      yield `${path(file)} loads ${loads === "always" ? "in every session" : `on demand${note ? ` (${note})` : ""}`}:`;
      yield* inFile.map(item);
    }
  }
}
