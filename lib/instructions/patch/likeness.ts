// How alike two rules are, by their words.
import { withoutTags } from "./tag.ts";

export const LIST_MARKER = /^\s{0,40}(?:[-*+]|\d{1,9}[.)])\s+/;
// Scripts written without spaces are compared character by character.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}])+`, "gu");

/** What a rule says, without its list marker, emphasis, escapes, case, full stop and citation. */
export function gistOf(rule: string): string {
  const words = withoutTags(rule)
    .replace(LIST_MARKER, "")
    .normalize()
    .toLowerCase()
    .replace(/[`*\\]|(?<![\p{L}\p{N}])_{1,3}|_{1,3}(?![\p{L}\p{N}])/gu, "");
  return words
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[.!。]$/, "");
}

/** A measure of texts against this one: the share of their words that they have in common, from 0 to 1. */
export function likenessTo(rule: string): (other: string) => number {
  const words = new Set(gistOf(rule).match(WORD));
  return (other) => {
    const others = [...new Set(gistOf(other).match(WORD))];
    const shared = others.filter((word) => words.has(word)).length;
    return shared && (2 * shared) / (words.size + others.length);
  };
}
