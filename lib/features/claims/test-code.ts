// What tests look like in source code. Extend a table by a row to teach it another framework.
import { sumOf } from "../../util/collections.ts";

const TEST_FILE =
  /[._-](?:test|spec|cy)s?\.\w{1,6}$|(?:^|[\\/])test_[^\\/]{1,200}\.\w{1,6}$|(?:Tests?|Spec|IT)\.\w{1,6}$|(?:^|[\\/])(?:tests?|__tests__|spec)[\\/].{1,300}\.\w{1,6}$/;

/** Each gives the test's name as its first group. */
const DECLARATIONS = [
  /^[ \t]{0,40}x?(?:it|test|specify)(?:\.\w{1,12})?[ (]{1,3}["'`]([^"'`\n]{1,200})/gm,
  /^[ \t]{0,40}(?:async |public )?(?:def|func|function) (test\w{1,200})/gim,
  /(?:#\[(?:\w{1,12}::)?test\]|@Test|\[(?:Fact|Test)\])[^(){}]{0,120}?(\w{1,200})\(/g,
];

/** Skips that hold always. One under a condition, such as `skipif` or an indented `t.Skip`, says where a test applies. */
const SKIPS = [
  /\b(?:it|test|describe|suite|context)\.(?:skip|fixme)\( ?["'`]/g,
  /^[ \t]{0,40}x(?:it|test|describe|context)[ (]["'`]/gm,
  /@(?:pytest\.mark\.(?:skip|xfail)|unittest\.skip|Disabled|Ignore|(?:module)?tag :skip)\b/g,
  /^\tt\.Skip(?:f|Now)?\(/gm,
  /#\[ignore\b|\(Skip = "|\{ ?skip: true\b/g,
];

export function isTestFile(file: string): boolean {
  return TEST_FILE.test(file);
}

export function testNamesIn(code: string): string[] {
  return DECLARATIONS.flatMap((declaration) => [...code.matchAll(declaration)].map(([, name = ""]) => name));
}

export function skipsIn(code: string): number {
  return sumOf(SKIPS, (skip) => code.match(skip)?.length ?? 0);
}
