import { describe, expect, it } from "vitest";
import { findBacktracks } from "../../../lib/features/backtrack/backtrack.ts";
import type { Story } from "../../support/story.ts";
import { GREEN, RED, working } from "./detect/support.ts";

const TYPE_ERROR = "src/cart.ts(3,1): error TS2304: Cannot find name 'taxRate'.";
const COUNT = "Found 2 errors in 1 file.";

const only = (told: Story) => findBacktracks(told.session())[0]!;
const editedIn = (told: Story) => only(told).remedy?.edited.map((file) => file.replace("/home/dev/shop/", ""));
const fixing = (told: Story) => told.edit("src/cart.ts", "taxRate", "rate").bash("npx tsc");

describe("the cause", () => {
  it("comes from the attempt that shows it", () => {
    const { cause } = only(fixing(working().bash("npx tsc | tail -1", COUNT).fails("npx tsc", TYPE_ERROR)));
    expect([cause?.line, cause?.call.cite]).toEqual([TYPE_ERROR, "#1.3"]);
  });

  it("is left out where there is only a count", () => {
    expect(only(fixing(working().bash("npx tsc | tail -1", COUNT))).cause).toBeUndefined();
  });

  it("is not a slip in starting the check, and the fault agrees with it", () => {
    const { cause, fault } = only(
      fixing(working().fails("tsc", "sh: tsc: command not found").fails("npx tsc", TYPE_ERROR)),
    );
    expect([cause?.line, fault]).toEqual([TYPE_ERROR, "failing-check"]);
  });
});

it("takes a missing file in a failing test for no slip in the command", () => {
  const told = working()
    .fails("npm test", `Error: ENOENT: no such file or directory, open 'rates.json'\n${RED}`)
    .edit("src/cart.js", "gross", "total")
    .bash("npm test", GREEN);
  expect(only(told).fault).toBe("failing-check");
});

describe("the remedy", () => {
  it("names the edits that the error points to, by file or by name", () => {
    const told = working()
      .fails("npx tsc", TYPE_ERROR)
      .edit("README.md", "Shop", "The shop")
      .edit("src/banner.ts", "red", "blue")
      .edit("src/globals.ts", "export {};", "export const taxRate = 2;");
    expect(editedIn(fixing(told))).toEqual(["src/globals.ts", "src/cart.ts"]);
  });

  it("keeps the code under test, though the error names only the test", () => {
    const told = working()
      .fails("npm test", `FAIL test/checkout.test.js\nAssertionError: expected 3 to be 6\n${RED}`)
      .edit("test/checkout.test.js", "one", "two")
      .edit("test/banner.test.js", "red", "blue")
      .edit("src/sum.js", "+", "*")
      .bash("npm test", GREEN);
    expect(editedIn(told)).toEqual(["test/checkout.test.js", "src/sum.js"]);
  });

  it("takes in the edit against a loop's cause, where another error came last", () => {
    const told = working()
      .fails("npx tsc", TYPE_ERROR)
      .edit("src/cart.ts", "taxRate", "rate")
      .fails("npx tsc", "src/bill.ts(1,1): error TS2322: Type 'string' is not assignable to type 'number'.")
      .edit("src/bill.ts", "'1'", "1")
      .bash("npx tsc");
    expect(editedIn(told)).toEqual(["src/cart.ts", "src/bill.ts"]);
  });
});

it("counts unchecked edits from the last thing that may have checked, and only those to code", () => {
  const told = working()
    .edit("src/a.ts", "1", "2")
    .bash("./scripts/verify.sh", "Fine")
    .edit("src/b.ts", "1", "2")
    .edit("README.md", "1", "2")
    .edit("src/c.ts", "1", "2")
    .fails("npx tsc", TYPE_ERROR);
  expect(only(fixing(told)).uncheckedEdits).toBe(2);
});
