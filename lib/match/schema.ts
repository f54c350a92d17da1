// What a guard or a watch can match. Both arrive with cloned repositories, so a matcher is only bounded, literal text:
// it holds no code and no regular expression. Unknown keys are refused, because a guard that ignored a condition would
// stop more than its author meant.
import * as z from "zod";
import { CHECK_KINDS } from "../shell/program-row.ts";
import { expandBraces, MAX_ALTERNATIVES } from "./wildcard.ts";

const MAX_ITEMS = 20;
const MAX_WORD = 200;
/** Shorter text turns up in unrelated output. */
const MIN_OUTPUT_TEXT = 4;

/** One item, or a list of them. */
export function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> {
  return z.union([item, z.array(item).min(1).max(MAX_ITEMS)]);
}

const text = z.string().min(1).max(MAX_WORD);
const program = text.regex(/^[^\s/\\]+$/, "a program is one word without a folder: put the other words in `args`");
// YAML reads the 8080 in `args: [8080]` as a number.
const argument = z
  .union([text, z.number().transform(String)])
  .refine((word) => !/^-./.test(word), "`args` are the words that are no flags: put this one in `flags`");
const flag = text.regex(/^--?[^\s-]\S*$/, "a flag is one word that starts with a dash, such as --force or --env=prod");
const glob = text
  .refine((path) => !/^(?:[/~]|[A-Za-z]:)|\\|(?:^|\/)\.\.(?:\/|$)/.test(path), {
    message: "a path is relative to the project's root and uses forward slashes, such as src/**/*.ts",
  })
  .refine((path) => !path.startsWith("!"), "put paths to leave out in `except`")
  .refine((path) => expandBraces(path).length <= MAX_ALTERNATIVES, "its braces stand for too many paths");
const variable = text.regex(/^\w+=/, "a variable is NAME=value, or NAME=* for any value");

// In a proposal every value is text.
const yesOrNo = z.union([z.boolean(), z.stringbool({ truthy: ["true"], falsy: ["false"] })], "it is true or false");
const literal = text.regex(/\S/, "it holds only white space");

const words = {
  args: z.array(argument).max(MAX_ITEMS).optional(),
  flags: oneOrMore(flag).optional(),
  env: oneOrMore(variable).optional(),
  via: oneOrMore(program).optional(),
};
const exception = z
  .strictObject(words)
  .refine(({ args, flags, env, via }) => args?.length || flags || env || via, "an exception needs a condition");

const commandFields = {
  program: oneOrMore(program),
  ...words,
  except: oneOrMore(exception).optional(),
  /** Whether only the spelling given matches. By default aliases do too, unless the pattern is a bare variant's name. */
  exact: yesOrNo.optional(),
};
export const commandPatternSchema = z.strictObject(commandFields);

export const pathFields = { paths: oneOrMore(glob), except: oneOrMore(glob).optional() };
export const outputTextSchema = oneOrMore(text.min(MIN_OUTPUT_TEXT).regex(/\S/));
export const checkKindSchema = z.enum(CHECK_KINDS);

export const commandMatcherSchema = z.strictObject({
  on: z.literal("command"),
  ...commandFields,
  branch: oneOrMore(text.regex(/^\S+$/, "a branch is one word, such as main or release/*")).optional(),
});
export const editMatcherSchema = z
  .strictObject({
    on: z.literal("edit"),
    ...pathFields,
    adds: oneOrMore(literal).optional(),
    unless: oneOrMore(literal).optional(),
    created: yesOrNo.optional(),
  })
  .refine(({ adds, unless }) => adds ?? !unless, "`unless` goes with `adds`");
export const outputMatcherSchema = z.strictObject({
  on: z.literal("output"),
  contains: outputTextSchema,
  command: commandPatternSchema.optional(),
});
export const unverifiedMatcherSchema = z.strictObject({
  on: z.literal("unverified"),
  check: oneOrMore(z.union([checkKindSchema, commandPatternSchema])),
  before: z.union([z.literal("stop"), commandPatternSchema]),
  paths: pathFields.paths.optional(),
  except: pathFields.except,
});

export const matcherSchema = z.discriminatedUnion("on", [
  commandMatcherSchema,
  editMatcherSchema,
  outputMatcherSchema,
  unverifiedMatcherSchema,
]);

export type CommandPattern = z.output<typeof commandPatternSchema>;
export type WordPattern = z.output<typeof exception>;
export type CommandMatcher = z.output<typeof commandMatcherSchema>;
export type EditMatcher = z.output<typeof editMatcherSchema>;
export type PathPattern = Partial<Pick<EditMatcher, "paths" | "except">>;
export type UnverifiedMatcher = z.output<typeof unverifiedMatcherSchema>;

/** The part of a guard or a watch that says when it fires. */
export type Matcher = z.output<typeof matcherSchema>;
