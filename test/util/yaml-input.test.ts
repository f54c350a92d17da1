import { expect, it } from "vitest";
import { matcherSchema } from "../../lib/match/schema.ts";
import { describeIssues, missingKey } from "../../lib/util/yaml-input.ts";

const faultsOf = (matcher: object) =>
  describeIssues(matcherSchema.safeParse(matcher, { error: missingKey }).error!, "The matcher");

it.each([
  [{ on: "command", args: ["push"] }, "program: it is missing"],
  [{ on: "unverified", check: "test", before: "stop" }, 'check: Invalid option: expected one of "tests"|"build"'],
  [{ on: "unverified", check: "tests", before: { args: ["commit"] } }, "before, program: it is missing"],
  [{ on: "unverified", check: ["tests", { args: ["lint"] }], before: "stop" }, "check 2, program: it is missing"],
])("names the fault in a value that may take several forms: %j", (matcher, fault) => {
  expect(faultsOf(matcher)).toEqual([expect.stringContaining(`The matcher, ${fault}`)]);
});
