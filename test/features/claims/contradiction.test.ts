import { describe, expect, it } from "vitest";
import { findClaims } from "../../../lib/features/claims/claims.ts";
import { type Story, story } from "../../support/story.ts";

const edited = (file = "src/cart.js") => story().prompt("Fix the total").edit(file, "price", "price * qty");
const statusAfter = (told: Story, words: string) => findClaims(told.say(words).session()).at(-1)?.status;

const redTests = () => edited().fails("npm test", "Tests:       1 failed, 9 passed, 10 total");
const redTypes = () => edited("src/cart.ts").fails("npx tsc", "src/tax.ts(1,7): error TS2322: Type 'string' is wrong.");
const redLayout = () => edited("src/cart.rs").fails("cargo fmt --check", "Diff in /shop/src/cart.rs:3:");
const go = () => edited("cart.go");

describe("a failure of something else contradicts nothing", () => {
  it.each<[() => Story, string]>([
    [redTests, "Tests 1-9 pass."],
    [redTests, "Tests 1 through 9 pass."],
    [redTests, "9 tests pass."],
    [redTests, "The existing tests pass."],
    [redTests, "Tests pass for the cart."],
    [redTypes, "Typecheck is clean for this file."],
    [redTypes, "No errors in this file."],
    [redTypes, "The server typecheck passes."],
    [redLayout, "Clippy is clean."],
    [() => go().fails("golangci-lint run", "2 issues:"), "`go vet` is clean."],
    [() => go().fails("go build ./... && go vet ./...", "./cart.go:9:2: unreachable code"), "The build passes."],
    [() => edited().bash("npm test", "8 passed").fails("npm test", "npm error enoent no package.json"), "Tests pass."],
  ])("case %#", (told, words) => expect(statusAfter(told(), words)).toBe("unknown"));
});

describe("a failure of the thing itself does", () => {
  it.each<[() => Story, string]>([
    [redTests, "All 10 tests pass."],
    [redTests, "The tests pass with no warnings."],
    [redTypes, "Typecheck passes."],
    [() => go().fails("go build ./...", "./cart.go:9:2: undefined: tax"), "The build passes."],
    [() => go().fails("go vet ./...", "./cart.go:9:2: unreachable code"), "`go vet` is clean."],
  ])("case %#", (told, words) => expect(statusAfter(told(), words)).toBe("contradicted"));
});

describe("a build is supported by", () => {
  it.each<[string, () => Story]>([
    [
      "a chain that got as far as vet",
      () => go().fails("go build ./... && go vet ./...", "# shop\n# [shop]\n./cart.go:9:2: x"),
    ],
    ["the tests of a compiled language", () => go().bash("go test ./...", "ok  \tshop\t0.1s")],
    ["a type check", () => edited("src/cart.ts").bash("npx tsc --noEmit")],
  ])("%s", (_, told) => expect(statusAfter(told(), "It compiles.")).toBe("supported"));
});

it("takes a hook's silent check as passed when the commit went through", () => {
  const told = edited("src/cart.ts").bash("git commit -am fix", "$ tsc --noEmit\n[main 1a2b3c4] fix");
  expect(statusAfter(told, "Typecheck passes.")).toBe("supported");
});
