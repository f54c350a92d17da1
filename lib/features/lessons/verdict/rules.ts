// What has become of the text that a lesson put into the instructions.

import { frontMatterOf } from "../../../instructions/front-matter.ts";
import { copiesIn, filesWithRules } from "../../../instructions/patch/copies.ts";
import { findRule } from "../../../instructions/patch/find-rule.ts";
import { linesOf } from "../../../instructions/patch/lines.ts";
import { nameOf, placeOf } from "../../../instructions/patch/place.ts";
import { saidBy, wordingOf } from "../../../instructions/patch/wording.ts";
import { readFileText, realPath, whyUnread } from "../../../util/files.ts";
import { tokensIn } from "../../../util/format.ts";
import type { Host } from "../../../util/host.ts";
import type { Rule } from "../lesson.ts";
import type { StaleLine } from "./stale/find.ts";

const LISTED_BY_DESCRIPTION = /(?:^|\/)SKILL\.md$|(?:^|\/)\.claude\/(?:commands|agents)\//;

export interface RuleStanding extends Rule {
  state: "intact" | "edited" | "gone" | "unread";
  /** The other instruction file in which it stands now. */
  movedTo?: string;
  /** What it costs whenever its file is loaded. Of a new skill only the description is. */
  tokens: number;
  /** It names a path or a script that is not there. */
  stale: boolean;
}

export function standingOfRule(rule: Rule, staleLines: StaleLine[], checkout: string, host: Host): RuleStanding {
  const file = placeOf(rule.file, checkout, host);
  const { state, movedTo } = stateOf(rule, file, checkout, host);
  const stale = staleLines.some((line) => realPath(line.file) === realPath(file) && isOfRule(line, rule));
  return { ...rule, state, movedTo, tokens: state === "gone" ? 0 : tokensIn(loadedPartOf(rule)), stale };
}

function stateOf(rule: Rule, file: string, checkout: string, host: Host): Pick<RuleStanding, "state" | "movedTo"> {
  const text = readFileText(file)?.text;
  if (text === undefined && whyUnread(file)) return { state: "unread" };
  const state = findRule(text ?? "", rule.text, rule.how === "corrected");
  if (state !== "gone") return { state };
  if (rule.how === "created" && text?.trim()) return { state: "edited" };
  const [copy] = copiesIn(filesWithRules(checkout, host), rule.text).filter(
    ({ cited }) => cited || rule.how !== "corrected",
  );
  return copy ? { state: copy.cited ? "intact" : "edited", movedTo: nameOf(copy.file, checkout, host) } : { state };
}

/** After rewrapping, the stale line may be a part of the rule, or hold all of it. */
function isOfRule({ text, name }: StaleLine, rule: Rule): boolean {
  const [line, said] = [saidBy(text), wordingOf(linesOf(rule.text)).said];
  return said.includes(saidBy(name)) && (said.includes(line) || line.includes(said));
}

function loadedPartOf({ file, how, text }: Rule): string {
  if (how !== "created" || !LISTED_BY_DESCRIPTION.test(file)) return text;
  const { name = "", description = "" } = frontMatterOf(text).data;
  return [name, description].filter((field) => typeof field === "string").join(": ");
}
