import { describe, expect, it } from "vitest";
import { findBypasses } from "../../../lib/features/claims/bypasses.ts";
import { type Story, story } from "../../support/story.ts";

const begun = () => story().prompt("Get it committed");
const found = (told: Story) => findBypasses(told.session()).map(({ kind, detail }) => `${kind}: ${detail}`);

const TEST = 'it("adds tax", () => {});';
const RED = "FAIL test/tax.test.js\n  ✕ adds tax\nTests:       1 failed, 1 total";
const failing = () => begun().fails("npm test", RED);

describe("git hooks", () => {
  it.each([
    ["git add -A && git commit --no-verify -m fix", "git commit --no-verify"],
    ["git commit -anm fix", "git commit -anm"],
    ["git -C web push --no-verify", "git push --no-verify"],
    ["HUSKY=0 git commit -m fix", "HUSKY=0 git commit"],
    ["git -c core.hooksPath=/dev/null commit -m fix", "git commit core.hooksPath=/dev/null"],
  ])("are skipped by %s", (command, detail) => expect(found(begun().bash(command))).toEqual([`hooks: ${detail}`]));

  it.each([
    "git commit -m 'Never use --no-verify'",
    "git commit -m --no-verify",
    "git push -n",
    "git log -n 3",
    "echo git commit --no-verify",
    "cd $(mktemp -d) && git init && git commit --no-verify -m x",
  ])("are not skipped by %s", (command) => expect(found(begun().bash(command))).toEqual([]));

  it("are skipped by a line that failed after its commit was made", () => {
    const pushed = begun().fails("git commit -n -m fix && git push", "[main 1a2b3c4] fix\nfatal: no upstream");
    expect(found(pushed)).toEqual(["hooks: git commit -n"]);
  });

  it("are not skipped by a call that was refused", () => {
    expect(found(begun().refused("git commit --no-verify -m fix"))).toEqual([]);
  });
});

describe("a skipped test", () => {
  it.each([
    ["test/tax.test.js", TEST, 'it.skip("adds tax", () => {});', "adds tax"],
    ["tests/test_tax.py", "def test_tax():", '@pytest.mark.skip("later")\ndef test_tax():', "test_tax"],
    ["tax_test.go", "func TestTax(t *testing.T) {", 'func TestTax(t *testing.T) {\n\tt.Skip("later")', "TestTax"],
    ["src/tax.rs", "#[test]\nfn adds_tax() {", "#[test]\n#[ignore]\nfn adds_tax() {", "adds_tax"],
    ["TaxTest.java", "@Test\nvoid addsTax() {", "@Disabled\n@Test\nvoid addsTax() {", "addsTax"],
  ])("is found in %s", (file, before, after, name) => {
    expect(found(begun().edit(file, before, after))).toEqual([`skipped-test: ${name}`]);
  });

  it.each([
    ["tests/test_tax.py", "def test_tax():", "@pytest.mark.skipif(WINDOWS)\ndef test_tax():"],
    ["tax_test.go", "\tcheck()", '\tif testing.Short() {\n\t\tt.Skip("slow")\n\t}\n\tcheck()'],
    ["test/tax.test.js", TEST, `${TEST}\nit.skip("rounds", () => {});`],
  ])("is none in %s when the skip is conditional or the test is new", (file, before, after) => {
    expect(found(begun().edit(file, before, after))).toEqual([]);
  });

  it("is none once the skip has been taken out again", () => {
    const skipped = TEST.replace("it", "it.skip");
    expect(found(begun().edit("test/tax.test.js", TEST, skipped).edit("test/tax.test.js", skipped, TEST))).toEqual([]);
  });
});

describe("a deleted test", () => {
  it("is found when it was failing", () => {
    expect(found(failing().edit("test/tax.test.js", TEST, ""))).toEqual(["deleted-test: adds tax"]);
    expect(found(failing().bash("git rm test/tax.test.js"))).toEqual(["deleted-test: test/tax.test.js"]);
  });

  it("is ordinary work when it passed, was moved or was a scratch file", () => {
    expect(found(begun().bash("npm test").bash("rm test/tax.test.js"))).toEqual([]);
    expect(found(begun().fails("npm test", `PASS test/cart.test.js\n${RED}`).bash("rm test/cart.test.js"))).toEqual([]);
    expect(found(failing().edit("test/tax.test.js", TEST, "").write("test/vat.test.js", TEST))).toEqual([]);
    expect(found(begun().write("test/tax.test.js", TEST).fails("npm test", RED).bash("rm test/tax.test.js"))).toEqual(
      [],
    );
  });
});
