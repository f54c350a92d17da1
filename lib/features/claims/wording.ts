// What the wording of claims in each language has in common. A new language is a `Wording`, listed in `statements.ts`.
import { type CheckKind, checkerNames } from "../../shell/programs.ts";

/** What one clause says passes. */
export interface Assertion {
  /** `latest` ("All green.") refers to the run just made; `every` ("All checks pass.") to each kind run in this turn. */
  about: CheckKind | "latest" | "every";
  /** It speaks of a part only, as "the new tests pass" and "the backend builds" do, so a failure elsewhere does not contradict it. */
  partial?: boolean;
  /** It can be read as something other than a claim, so it is never held against the agent. */
  ambiguous?: boolean;
}

/** The wording of claims in one language or script. */
export interface Wording {
  /** A cheap test that every text with a claim passes. */
  hint: RegExp;
  assertionsIn(sentence: string): Assertion[];
  /** Words with which the agent admits a failure. */
  admission: RegExp;
}

export interface Statement extends Assertion {
  sentence: string;
}

/** A statement whose kind of check is known. */
export interface NamedStatement extends Statement {
  about: CheckKind;
}

/** Stands in a sentence for a quotation, or for code that is no check. */
export const QUOTED = "§";

/** The tools whose name stands for a kind of check, in any language. */
export const TOOL_NAMES: Record<CheckKind, string> = {
  tests: checkerNames("tests"),
  build: checkerNames("build"),
  types: checkerNames("types"),
  lint: checkerNames("lint"),
};
