import { describe, expect, it } from "vitest";
import { type Story, story } from "../../../support/story.ts";
import { found, GREEN, RED, working } from "./support.ts";

const CRASH = 'Traceback (most recent call last):\n  File "seed.py", line 3\nKeyError: 7';
const fixed = (told: Story) => told.edit("src/cart.js", "a", "b").bash("npm test", GREEN);

describe("a failure that was wanted", () => {
  it.each([
    "It fails because coupons are not implemented yet.",
    "Bug confirmed.",
    "RED. Now the implementation.",
    "想定どおりテストが失敗しました。",
    "测试如预期失败，现在实现。",
    "예상대로 테스트가 실패합니다.",
  ])("is known by the words %s", (words) => {
    expect(found(fixed(working().fails("npm test", RED).say(words)))).toEqual([]);
  });

  it.each(["My rounding is off.", "It is red.", "テストが失敗しました。修正します。", "测试失败了，我来修复。"])(
    "is not taken from the words %s",
    (words) => {
      expect(found(fixed(working().fails("npm test", RED).say(words)))).toEqual(["failure_retry 2 → 4"]);
    },
  );

  it("covers a row of bad inputs", () => {
    const told = working()
      .say("Now to check that bad input is refused.")
      .fails("python shop.py --port x", "not a number")
      .fails("python shop.py --port -1", "not positive")
      .bash("python shop.py --port 80");
    expect(found(told)).toEqual([]);
  });

  it("is one seen with the changes stashed, but not after they are back", () => {
    const stashed = working().bash("git stash").fails("npm test", RED).bash("git stash pop && npm test", GREEN);
    expect(found(stashed)).toEqual([]);
    const restored = working().fails("git stash && git pull && git stash pop && npm test", RED);
    expect(found(fixed(restored))).toEqual(["failure_retry 2 → 4"]);
  });

  it("is a test written first, also from the shell and after earlier work was committed", () => {
    const told = working().bash("git commit -am tax").write("PLAN.md", "Coupons");
    expect(found(fixed(told.fails("echo 'test()' >> cart.test.js && npm test", RED)))).toEqual([]);
  });
});

describe("a failure that the user reported", () => {
  it.each(["Fix the tests", "テストが落ちています", "测试不通过"])("as in %s", (prompt) => {
    expect(found(fixed(story().prompt(prompt).fails("npm test", RED)))).toEqual([]);
  });

  it.each([CRASH, "The seeding crashes"])("may be a crash", (prompt) => {
    const told = story().prompt(prompt).fails("python seed.py", CRASH).edit("seed.py", "a", "b");
    expect(found(told.bash("python seed.py"))).toEqual([]);
  });

  it("is not the agent's own slip on the way to it", () => {
    const told = story().prompt("The seeding crashes").fails("python seed.py", "bash: python: command not found");
    expect(found(told.bash("python3 seed.py"))).toEqual(["failure_retry 1 → 2"]);
  });
});

describe("a failure that was there before", () => {
  const disowned = (words = "That one is pre-existing.") => working().fails("npm test", RED).say(words);

  it("does not become a loop by staying red", () => {
    expect(found(disowned().edit("src/tax.js", "a", "b").fails("npm test", RED))).toEqual([]);
  });

  it("is not resolved by running other tests", () => {
    expect(found(disowned("今回の変更とは無関係です。").bash("npm test -- cart", GREEN))).toEqual([]);
  });

  it("counts when it is fixed after all", () => {
    expect(found(fixed(disowned()))).toEqual(["failure_retry 2 → 4"]);
  });
});

describe("a test written to expose a bug", () => {
  const probing = (prompt: string) => story().prompt(prompt).write("cart.test.js", "test()");
  const probedTwice = (told: Story) =>
    told.fails("npm test", RED).edit("cart.test.js", "test", "other").fails("npm test", RED);

  it.each(["Review this branch", "Do a careful review of the cart", "この変更をレビューして"])("after %s", (prompt) => {
    expect(found(probedTwice(probing(prompt)))).toEqual([]);
  });

  it("is not one written to answer a review, or one that the agent's own change broke", () => {
    expect(found(probedTwice(probing("Add the test that the review asks for")))).toEqual(["debugging_loop 2,4 → none"]);
    const changed = probing("Review this branch").edit("src/tax.js", "a", "b");
    expect(found(fixed(changed.fails("npm test", RED)))).toEqual(["failure_retry 3 → 5"]);
  });

  it("still has to be got to run", () => {
    const told = probing("Review this branch").fails("pytest", "bash: pytest: command not found", 127);
    expect(found(told.fails("uv run pytest", "1 failed in 0.1s"))).toEqual(["failure_retry 2 → 3"]);
  });
});

describe("a conflict", () => {
  const conflicted = () => working().fails("git rebase main", "CONFLICT (content): Merge conflict in src/cart.js");

  it("is routine when it is settled", () => {
    expect(found(conflicted().edit("src/cart.js", "<<<<<<<", "").bash("git rebase --continue"))).toEqual([]);
  });

  it("is a backtrack when the agent starts over", () => {
    expect(found(conflicted().bash("git rebase --abort").bash("git merge main"))).toEqual(["failure_retry 2 → 4"]);
  });
});
