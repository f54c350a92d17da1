// Finding a rule by a phrase of it, as an audit and a proposal name one.
import { plainWords } from "./patch/normalize.ts";
import { type Statement, statementsIn } from "./statements.ts";

/** Case, punctuation, emphasis and wrapping do not count. */
export function statementsWith(text: string, phrase: string): Statement[] {
  const words = plainWords(phrase);
  return words.trim() ? statementsIn(text).filter((statement) => plainWords(statement.text).includes(words)) : [];
}
