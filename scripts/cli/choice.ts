import { UserError } from "../../lib/util/user-error.ts";

/** The value of an option that takes one of a few words, in any case. */
export function oneOf<const Word extends string>(
  name: string,
  value: string | undefined,
  words: readonly Word[],
): Word | undefined {
  if (value === undefined) return undefined;
  const word = words.find((candidate) => candidate === value.toLowerCase());
  if (!word) throw new UserError(`--${name} takes one of ${words.join(", ")}, not "${value}".`);
  return word;
}
