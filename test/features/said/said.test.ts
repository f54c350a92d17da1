import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { messagesToSort } from "../../../lib/features/said/messages.ts";
import { gistOf } from "../../../lib/features/said/wording.ts";
import { MARKDOWN_BUDGET } from "../../../lib/output/markdown.ts";
import { talkativeProject, tokenOf } from "./support.ts";

const INTERRUPT = "[Request interrupted by user]";

it("marks what the record shows around each message", () => {
  const shop = talkativeProject();
  shop.session((s) =>
    s
      .prompt("Round the total")
      .edit("cart.js", "a", "b")
      .say("Done. The total is rounded.")
      .prompt("FAIL cart.test.js\nTests:       1 failed, 2 passed, 3 total")
      .edit("cart.js", "b", "c")
      .say("It is not fixed yet.")
      .prompt("Keep looking")
      .refused("rm -r cache")
      .prompt("Leave the cache alone")
      .bash("ls")
      .user(INTERRUPT)
      .prompt("Try the other folder"),
  );
  const signs = shop.messages().map((message) => message.signs);
  expect(signs).toEqual([[], ["done", "failing", "reedited"], [], ["refused"], ["interrupt"]]);
});

it("lists a fork's copy and a resent prompt once, and leaves out afteraction's own turns", () => {
  const shop = talkativeProject();
  const first = shop.session((s) =>
    s
      .prompt("Sort the basket by price")
      .user(INTERRUPT)
      .prompt("Sort the basket by price, cheapest first")
      .bash("ls")
      .say("Sorted.")
      .prompt("Apply that proposal")
      .bash("afteraction apply 3f9a1c0b7e42"),
  );
  const fork = shop.session((s) => s);
  writeFileSync(fork.file, first.told.prompt("Now by name").text().replaceAll(first.id, fork.id));
  expect(shop.messages().map((message) => [message.session, message.text()])).toEqual([
    [first.id, "Sort the basket by price, cheapest first"],
    [fork.id, "Now by name"],
  ]);
});

it("counts a request that was answered and then repeated both times", () => {
  const shop = talkativeProject();
  shop.types("Tag it", "Tag it");
  expect(shop.messages()).toHaveLength(2);
});

it("folds near copies and acknowledgements, but not a question or a refusal", () => {
  const shop = talkativeProject();
  shop.types("Shipped!", "yes", "shipped?", "no");
  shop.types("ok, shipped", "Go ahead.");
  const page = shop.page();
  expect(page).toMatch(/^\w{5}\+ `Shipped!` ×2 in 2 sessions$/m);
  expect(page).toMatch(/^\w{5}\+ bare acknowledgements such as `yes` ×2/m);
  expect(page).toMatch(/^\w{5} `shipped\?`\n\w{5} `no`$/m);
});

it("cuts a paste to its telling line and long prose to both ends, and redacts", () => {
  const shop = talkativeProject();
  const noise = "loading module\n".repeat(60);
  shop.types(
    `It broke again\n${noise}TypeError: basket is not iterable\n${noise}`,
    `Add a wish list. ${"It should be tidy. ".repeat(60)}And open a draft afterwards`,
    "Log in with API_TOKEN=hunter2hunter2",
  );
  const page = shop.page();
  expect(page).toMatch(/`It broke again.*… TypeError: basket is not iterable`/);
  expect(page).toMatch(/`Add a wish list.*….*open a draft afterwards`/);
  expect(page).not.toContain("hunter2");
});

it("keeps ids as the history grows, and reads commands and pictures without parsing the transcript", () => {
  const shop = talkativeProject();
  shop.session((s) =>
    s
      .user(
        "<command-message>ship</command-message><command-name>/ship</command-name><command-args>soon</command-args>",
      )
      .say("Later.")
      .user([{ type: "text", text: "Like this" }, { type: "image" }]),
  );
  const before = shop.messages();
  expect(before.map((message) => message.text())).toEqual(["/ship soon", "Like this"]);
  shop.types("Something else");
  expect(shop.messages().slice(0, 2)).toMatchObject(before.map(({ id }) => ({ id })));
});

it("sorts only the pages whose tokens come back", () => {
  const shop = talkativeProject();
  const word = (n: number) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]);
  shop.types(...Array.from({ length: 150 }, (_, n) => `Task ${word(n)}: ${"more words ".repeat(40)}`));
  const [first, second] = [shop.page(), shop.page({ page: 2 })];
  expect(first.length).toBeLessThan(MARKDOWN_BUDGET);
  expect(first).toContain("This is page 1 of 2");
  shop.tally({ read: tokenOf(first) });
  const left = messagesToSort(shop.said(), []).map(({ id }) => id);
  expect(left).toEqual(second.match(/^\w{5}(?= `)/gm));
  expect(() => shop.page({ page: 9 })).toThrow("There is no page 9");
});

it("keeps what a long message demands, and cuts between words", () => {
  const shop = talkativeProject();
  const filler = "The basket page has several boxes. ".repeat(20);
  shop.types(`Restyle the basket. ${filler}Make sure that it still prints. ${filler}`);
  const gist = gistOf(shop.messages()[0]!, 100);
  expect(gist).toBe(
    "Restyle the basket. The basket… Make sure that it still prints. The basket page has several boxes…",
  );
});

it("shows several messages by their ids, a line each", () => {
  const shop = talkativeProject();
  shop.types("Add a wish list", "Hide the coupon field", "Sort by price");
  const [first, , third] = shop.messages().map(({ id }) => id);
  expect(
    shop
      .run(["said", first!, `${third}+`])
      .stdout.trim()
      .split("\n")
      .slice(2),
  ).toEqual([`${first} \`00000001 #1\` \`Add a wish list\``, `${third} \`00000001 #3\` \`Sort by price\``]);
  expect(shop.run(["said", first!, "nope"]).stderr).toContain('No message has the id "nope"');
});
