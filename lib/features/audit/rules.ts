// Which rules an audit replays: those just sent and those remembered, each tied to its statement as it stands today.
import { isDeepStrictEqual } from "node:util";
import { dateRules, isDistinctive } from "../../instructions/dates.ts";
import { plainWords } from "../../instructions/patch/normalize.ts";
import { nameOf, placeOf } from "../../instructions/patch/place.ts";
import { statementsWith } from "../../instructions/phrase.ts";
import type { Rule } from "../../instructions/rules.ts";
import { type Statement, statementsIn } from "../../instructions/statements.ts";
import { readFileText, statOf } from "../../util/files.ts";
import { checksumOf } from "../../util/hash.ts";
import type { Host } from "../../util/host.ts";
import { refuseIfAny } from "../../util/problems.ts";
import { clean } from "../../util/text.ts";
import type { Memory, RuleResult } from "./memory.ts";
import { REFUSED, type Request, type WrittenRule } from "./request.ts";

export interface Setting {
  checkout: string;
  host: Host;
  /** Everything that the instruction files say. */
  listed: Rule[];
}

/** It changes with the words of a statement, and not with its wrapping, emphasis or place. */
export function keyOf({ text }: Pick<Statement, "text">): string {
  return checksumOf(plainWords(text));
}

/** The rules that were sent come first, in their order. Each still has the results of the audit before. */
export function withRequest(memory: Memory, request: Request | undefined, setting: Setting): Memory {
  const problems: string[] = [];
  const sent = (request?.rules ?? []).flatMap((written, index) => {
    const rule = sentRule(written, memory, setting);
    if (typeof rule === "string") problems.push(`Rule ${index + 1}: ${rule}`);
    return typeof rule === "string" ? [] : rule;
  });
  const marked = (request?.uncheckable ?? []).flatMap(({ file, ranges }) => {
    const within = statementsOf(file, setting).filter(({ line, endLine }) =>
      ranges.some(([from = 0, to = from]) => from <= endLine && line <= to),
    );
    if (within.length === 0) problems.push(`Uncheckable: ${file} has no statement on those lines.`);
    return within.map(keyOf);
  });
  refuseIfAny(problems, REFUSED);
  const isSent = (key: string): boolean => sent.some((rule) => rule.key === key);
  // A range of lines must not cost a rule its watch, so only a line that is named by itself does.
  const dropped = (request?.uncheckable ?? []).flatMap(({ file, ranges }) =>
    statementsOf(file, setting)
      .filter(({ line }) => ranges.some(([from, to]) => to === undefined && from === line))
      .map(keyOf),
  );
  const earlier = memory.rules.filter(({ key }) => !isSent(key) && !dropped.includes(key));
  const rules = withDates([...sent, ...earlier.map((rule) => located(rule, setting))], setting);
  const uncheckable = [...new Set([...memory.uncheckable, ...marked])];
  return { ...memory, rules, uncheckable: uncheckable.filter((key) => !rules.some((rule) => rule.key === key)) };
}

/** The statements that have neither a watch nor been called uncheckable. */
export function newAmong<One extends Rule>(listed: One[], { rules, uncheckable }: Memory): One[] {
  const known = new Set([...uncheckable, ...rules.map(({ key }) => key)]);
  return listed.filter((rule) => !rule.loadedAt && !known.has(keyOf(rule)));
}

/** The rule, or what is wrong with it. One that its file no longer has is replayed from a given day, without a key. */
function sentRule(
  { file, text, line, since, watch }: WrittenRule,
  memory: Memory,
  setting: Setting,
): RuleResult | string {
  const { checkout, host } = setting;
  const holders = statementsWith(textOf(file, setting), text);
  const statement = holders.find((one) => line === undefined || (one.line <= line && line <= one.endLine));
  const isAmbiguous = line === undefined && new Set(holders.map(keyOf)).size > 1;
  if (since === undefined && isAmbiguous) {
    return `${file} has those words on the lines ${holders.map((one) => one.line).join(", ")}. Add \`line\`, or quote more.`;
  }
  if (since === undefined && !statement) {
    return `no statement of ${file} holds those words. Copy a phrase from \`afteraction instructions --rules\`.`;
  }
  const key = statement ? keyOf(statement) : "";
  const before = memory.rules.find((rule) => rule.key === key && rule.text === clean(text));
  return {
    ...{ since: Infinity, dated: "file", loaded: true, chances: [], unjudged: [], stopped: [], candidates: [] },
    ...before,
    // What another watch found in sessions that are gone says nothing of this one.
    ...(isDeepStrictEqual(before?.watch, watch) ? {} : { chances: [] }),
    ...(since === undefined ? {} : { since, dated: "given" }),
    ...{ key, file: nameOf(placeOf(file, checkout, host), checkout, host), line: statement?.line ?? 0 },
    ...{ text: clean(text), watch, absent: undefined },
  };
}

/** A statement that was moved to another file keeps its watch. */
function located(rule: RuleResult, setting: Setting): RuleResult {
  const { checkout, host, listed } = setting;
  const isIt = (statement: Statement): boolean => keyOf(statement) === rule.key;
  const inPlace = statementsOf(rule.file, setting).find(isIt);
  if (inPlace) return { ...rule, line: inPlace.line, absent: undefined };
  const moved = listed.findLast((other) => isIt(other) && !other.loadedAt);
  if (!moved) return { ...rule, absent: true };
  return { ...rule, file: nameOf(moved.file, checkout, host), line: moved.line, absent: undefined };
}

/** A rule that git cannot date has surely stood since its file was saved, and since the audit that first saw it. */
function withDates(rules: RuleResult[], setting: Setting): RuleResult[] {
  const { checkout, host } = setting;
  const undated = rules.filter(({ dated, absent }) => dated === "file" && !absent);
  const phrases = undated.map((rule) => ({
    file: placeOf(rule.file, checkout, host),
    text: ownWordsOf(rule, setting),
  }));
  const dates = dateRules(phrases, host);
  return rules.map((rule) => {
    const index = undated.indexOf(rule);
    if (index < 0) return rule;
    const committed = dates[index]?.since;
    if (committed !== undefined && committed <= rule.since) return { ...rule, since: committed, dated: "git" };
    const saved = statOf(placeOf(rule.file, checkout, host))?.mtimeMs ?? host.now;
    return { ...rule, since: Math.min(rule.since, Math.floor(saved)) };
  });
}

/** A phrase such as "bun test" may have stood in another rule long before this one was written. */
function ownWordsOf({ file, text, key }: RuleResult, setting: Setting): string {
  const holders = statementsWith(textOf(file, setting), text);
  if (holders.length === 1 && isDistinctive(text)) return text;
  return holders.find((statement) => keyOf(statement) === key)?.text ?? text;
}

function statementsOf(file: string, setting: Setting): Statement[] {
  return statementsIn(textOf(file, setting));
}

function textOf(file: string, { checkout, host }: Setting): string {
  return readFileText(placeOf(file, checkout, host))?.text ?? "";
}
