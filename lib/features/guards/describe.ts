// A guard in plain words. The words in it come from a file, so each goes through the caller's `quote`.

import { holdsUntilChecked } from "../../match/match.ts";
import type {
  CommandPattern,
  EditMatcher,
  Matcher,
  PathPattern,
  UnverifiedMatcher,
  WordPattern,
} from "../../match/schema.ts";
import { listOf } from "../../util/collections.ts";
import type { Guard } from "./schema.ts";

const VERBS = { deny: "Denies", ask: "Asks you before", warn: "Warns the agent about" };
const CHECKS = { tests: "the tests", build: "the build", types: "the type check", lint: "the lint" };

type WordFormat = (text: string) => string;

export function describeGuard(guard: Guard, quote: WordFormat = (text) => `\`${text}\``): string {
  const subject = describeMatcher(guard, quote);
  if (guard.on === "output") return `Hands the agent the known fix after ${subject}.`;
  if (guard.on !== "unverified") return `${VERBS[guard.action]} ${subject}.`;
  return `${guard.action === "deny" ? "Blocks" : "Warns about"} ${subject}${holdsUntilChecked(guard) ? "" : ", once"}.`;
}

/** What a matcher fires on, as a noun phrase. */
export function describeMatcher(matcher: Matcher, quote: WordFormat): string {
  switch (matcher.on) {
    case "command":
      return [describeCommand(matcher, quote), ...phrase("on the branch", matcher.branch, quote)].join(" ");
    case "edit":
      return describeEdits(matcher, quote);
    case "output": {
      const source = matcher.command ? ` of ${describeCommand(matcher.command, quote)}` : "";
      return `output${source} with ${quoted(matcher.contains, quote).join(" and ")}`;
    }
    case "unverified":
      return describeGate(matcher, quote);
  }
}

export function describeCommand(pattern: CommandPattern, quote: WordFormat): string {
  const commands = listOf(pattern.program).map((program) => quote([program, ...(pattern.args ?? [])].join(" ")));
  const exceptions = listOf(pattern.except).map((words) =>
    [...(words.args?.length ? [quote(words.args.join(" "))] : []), ...conditionsOf(words, quote)].join(" "),
  );
  const spelling = pattern.exact ? ["in just that spelling"] : [];
  return [commands.join(" or "), ...spelling, ...conditionsOf(pattern, quote), ...unless(exceptions)].join(" ");
}

function describeEdits(matcher: EditMatcher, quote: WordFormat): string {
  const { adds, unless: excuses, created } = matcher;
  const files =
    created === undefined ? "edits to" : created ? "new files at" : "edits to files from before the session at";
  const texts = [...phrase("that add", adds, quote), ...phrase("on a line without", excuses, quote)];
  return [files, describePaths(matcher, quote), ...texts].join(" ");
}

function describeCheck({ check }: Pick<UnverifiedMatcher, "check">, quote: WordFormat): string {
  return listOf(check)
    .map((one) => (typeof one === "string" ? CHECKS[one] : describeCommand(one, quote)))
    .join(" or ");
}

function describeGate({ before, check, paths, except }: UnverifiedMatcher, quote: WordFormat): string {
  const act = before === "stop" ? "stopping" : describeCommand(before, quote);
  const needed = describeCheck({ check }, quote);
  return `${act} without a pass of ${needed} since the last edit to ${describePaths({ paths, except }, quote)}`;
}

function conditionsOf({ flags, env, via }: WordPattern, quote: WordFormat): string[] {
  return [...phrase("with", flags, quote), ...phrase("with", env, quote), ...phrase("through", via, quote)];
}

function phrase(lead: string, words: string | string[] | undefined, quote: WordFormat): string[] {
  return words ? [`${lead} ${quoted(words, quote).join(" or ")}`] : [];
}

function describePaths({ paths, except }: PathPattern, quote: WordFormat): string {
  return [paths ? quoted(paths, quote).join(" or ") : "code", ...unless(quoted(except, quote))].join(" ");
}

function unless(exceptions: string[]): string[] {
  return exceptions.length ? [`(except ${exceptions.join(" or ")})`] : [];
}

function quoted(words: string | string[] | undefined, quote: WordFormat): string[] {
  return listOf(words).map((word) => quote(word));
}
