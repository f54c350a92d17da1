import { describe, expect, it } from "vitest";
import type { Story } from "../../../support/story.ts";
import { found, GREEN, RED, working } from "./support.ts";

describe("a failure on the way to another aim", () => {
  const loggedIn = (told: Story) => told.fails("vault login", "no terminal").bash("vault login -method=token");

  it("belongs to the command that it stood in the way of", () => {
    const told = loggedIn(working().fails("./deploy.sh", "no credentials")).bash("./deploy.sh");
    expect(found(told)).toEqual(["debugging_loop 2,3 → 5"]);
  });

  it("stands alone when it is fixed only afterwards", () => {
    const told = working().fails("./deploy.sh", "busy").fails("vault login", "no terminal").bash("./deploy.sh");
    expect(found(told.bash("vault login -method=token"))).toEqual(["failure_retry 2 → 4", "failure_retry 3 → 5"]);
  });

  it("stands alone while code is being fixed", () => {
    const told = loggedIn(working().fails("npm test", RED)).edit("src/cart.js", "a", "b").bash("npm test", GREEN);
    expect(found(told)).toEqual(["failure_retry 2 → 6", "failure_retry 3 → 4"]);
  });
});

describe("a check that is red again", () => {
  const red = (told: Story) => told.fails("npm test", RED).edit("src/cart.js", "a", "b");
  const loop = () => red(red(working())).bash("npm test", GREEN).edit("src/tax.js", "c", "d");

  it("at once, continues its loop", () => {
    expect(found(red(loop()).bash("npm test", GREEN))).toEqual(["debugging_loop 2,4,8 → 10"]);
  });

  it.each([
    ["a commit", (told: Story) => told.bash("git commit -am tax"), "failure_retry 9 → 11"],
    ["a new request", (told: Story) => told.prompt("Now add coupons").edit("a.js", "e", "f"), "failure_retry 9 → 11"],
  ])("after %s, is a new backtrack", (_, moveOn, second) => {
    expect(found(red(moveOn(loop())).bash("npm test", GREEN))).toEqual(["debugging_loop 2,4 → 6", second]);
  });
});

it("takes code that does not compile for one backtrack, whichever check shows it", () => {
  const told = working()
    .fails("go test ./...", "cart.go:3:2: undefined: tax\nFAIL\tshop [build failed]")
    .edit("cart.go", "tax", "Tax")
    .fails("go vet ./...", "cart.go:3:2: undefined: Tax")
    .edit("cart.go", "Tax", "rates.Tax")
    .bash("go vet ./...");
  expect(found(told)).toEqual(["debugging_loop 2,4 → 6"]);
});
