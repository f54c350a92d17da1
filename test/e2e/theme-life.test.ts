import { expect, it } from "vitest";
import { tokenOf } from "../features/said/support.ts";
import { workspace } from "../support/workspace.ts";
import { bash, converse, type Script } from "./support/client.ts";

const LONG_ENOUGH_MS = 240_000;
const RULE = "Update the changelog with every change.";

it("a repeated request becomes a theme, a rule and a verdict", { timeout: LONG_ENOUGH_MS }, async () => {
  const space = workspace();
  space.write("CLAUDE.md", "# Shop\n");
  const session = (prompt: string, replies: Script["replies"] = [bash("ls")]) =>
    converse(space, prompt, { replies, answer: "yes" });
  const piped = (command: string, yaml: string) => bash(`afteraction ${command} <<'EOF_YAML'\n${yaml}\nEOF_YAML`);

  const first = await session("You forgot the changelog");
  for (const again of ["The changelog is missing again", "Please add that to the changelog"]) await session(again);

  // The agent groups the messages, and the theme becomes a rule through the gate.
  const sorting = await session("What do I keep saying?", [
    bash("afteraction said"),
    (page) =>
      piped(
        "tally",
        `read: ${tokenOf(page)}
themes:
  - name: Asks for the changelog
    kind: reminder
    messages: ${page.match(/^\w{5}(?= `.*changelog)/gm)?.join(" ")}`,
      ),
    piped(
      "propose --json",
      `session: ${first.sessionId}
findings:
  - evidence:
      - at: "#1"
        quote: forgot the changelog
    change:
      file: CLAUDE.md
      add: ${RULE}
    watch:
      on: theme
      theme: Asks for the changelog`,
    ),
    (preview) => bash(`afteraction apply ${JSON.parse(preview).proposal}`),
  ]);
  expect(sorting.results[1].text).toContain("3 of 3 sessions, 3 times");

  expect((await session("Add a footer")).requests[0].text).toContain(RULE);
  for (const task of ["Add a header", "Add a menu", "Add a form"]) await session(task);

  // /lessons sorts what waits, with no permission prompt, and only then has a verdict.
  const review = await session("/lessons", [
    bash("afteraction lessons"),
    bash("afteraction said"),
    (page) => piped("tally", `read: ${tokenOf(page)}`),
    bash("afteraction lessons"),
  ]);
  expect(review.questions).toEqual([]);
  expect(review.results[0].text).toContain("4 sessions wait to be sorted");
  expect(review.results[1].text).not.toContain("forgot");
  expect(review.results[3].text).toContain("**working** (asked in 3 of 3 sessions before, 0 of 4 since");
});
