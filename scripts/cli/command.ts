// What every subcommand shares: its arguments and its help.
import { parseArgs } from "node:util";
import { upgradeCache } from "../../lib/history/upgrade.ts";
import { keepPricesIn, setUserPrices } from "../../lib/session/prices.ts";
import { readConfig } from "../../lib/util/config.ts";
import { currentHost, type Host } from "../../lib/util/host.ts";
import { cacheFolder, tidyPrivateFiles } from "../../lib/util/private-files.ts";
import { UserError } from "../../lib/util/user-error.ts";
import { answerWith, type Output } from "./output.ts";
import { didYouMean } from "./suggest.ts";

export interface Option {
  help: string;
  /** What its value is called in the help. An option without one is a switch. */
  value?: string;
}

export interface Command<Options extends Record<string, Option> = Record<string, Option>> {
  name: string;
  summary: string;
  /** The arguments that are not options, as in `[TARGET]`. Brackets mean that it may be left out. */
  operands: string[];
  options: Options;
  example: string;
}

export interface Invocation<Options extends Record<string, Option>> {
  operands: string[];
  options: { [Name in keyof Options]?: Options[Name] extends { value: string } ? string : boolean };
  host: Host;
}

export const JSON_OPTION = { json: { help: "Print one JSON document instead of Markdown" } };
export const LAST_OPTION = {
  last: { help: "The current session if it holds work, else the project's latest (default)" },
};

/** Runs a subcommand with the process's arguments and prints what it returns. */
export function runCommand<const Options extends Record<string, Option>>(
  command: Command<Options>,
  run: (invocation: Invocation<Options>) => Output | Promise<Output>,
): void {
  const args = process.argv.slice(2);
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const wantsHelp = flags.includes("--help") || flags.includes("-h");
  answerWith(() => {
    if (wantsHelp) return helpFor(command);
    const invocation = invocationOf(command, args);
    tidyPrivateFiles(invocation.host);
    upgradeCache(invocation.host);
    keepPricesIn(cacheFolder(invocation.host));
    setUserPrices(readConfig(invocation.host).prices);
    return run(invocation);
  });
}

function invocationOf<Options extends Record<string, Option>>(
  command: Command<Options>,
  args: string[],
): Invocation<Options> {
  const seeHelp = `See \`afteraction ${command.name} --help\`.`;
  const types = Object.entries(command.options).map(([name, { value }]) => [
    name,
    { type: value ? "string" : "boolean" },
  ]);
  const { values, positionals, tokens } = parseArgs({
    args,
    options: Object.fromEntries(types),
    strict: false,
    tokens: true,
  });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const option = Object.hasOwn(command.options, token.name) ? command.options[token.name] : undefined;
    if (!option) {
      const flags = Object.keys(command.options).map((name) => `--${name}`);
      const typed = args[token.index]?.split("=")[0] ?? token.rawName;
      throw new UserError(`\`${command.name}\` has no option ${typed}.${didYouMean(typed, flags)} ${seeHelp}`);
    }
    // In `--out --json` the value was forgotten.
    const hasValue = token.inlineValue || (token.value !== undefined && !isOptionOf(command, token.value));
    if (Boolean(option.value) !== hasValue) {
      throw new UserError(
        `${token.rawName} takes ${option.value ? `a value, ${option.value}` : "no value"}. ${seeHelp}`,
      );
    }
  }
  const extra = command.operands.at(-1)?.endsWith("…]") ? undefined : positionals[command.operands.length];
  if (extra !== undefined) throw new UserError(`\`${command.name}\` did not expect "${extra}". ${seeHelp}`);
  const missing = command.operands.slice(positionals.length).find((operand) => !operand.startsWith("["));
  if (missing) throw new UserError(`\`${command.name}\` needs a ${missing}. ${seeHelp}`);
  if (values.last && positionals[0]) throw new UserError(`Give either --last or "${positionals[0]}", not both.`);
  return { operands: positionals, options: values as Invocation<Options>["options"], host: currentHost() };
}

function isOptionOf({ options }: Command, word: string): boolean {
  return word.startsWith("--") && Object.hasOwn(options, word.slice(2));
}

/** The value of an option that takes a whole number. */
export function wholeNumber(name: string, value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (!/^\d{1,9}$/.test(value)) throw new UserError(`--${name} takes a whole number, not "${value}".`);
  return Number(value);
}

function helpFor({ name, summary, operands, options, example }: Command): string {
  const flags = Object.entries(options).map(
    ([flag, { value = "", help }]) => `  ${`--${flag} ${value}`.padEnd(20)} ${help}`,
  );
  const target = operands.some((operand) => /TARGET|SESSION/.test(operand));
  return [
    summary,
    `Usage: ${["afteraction", name, ...operands, ...(flags.length ? ["[options]"] : [])].join(" ")}`,
    target && "A session is named by its id, a unique start of its id, or its file's path.",
    flags.join("\n"),
    `Example: ${example}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
