import { expect, it } from "vitest";
import { openCitation, parseCitation } from "../../lib/session/citation.ts";
import { story } from "../support/story.ts";

const session = story().prompt("one").bash("ls").bash("pwd").prompt("two").bash("date").session();

function opened(citation: string) {
  const { prompts, steps } = openCitation(session, citation);
  return [...prompts, ...steps].map(({ cite }) => cite);
}

it("opens a prompt, a step and a range across turns", () => {
  expect(opened("#2")).toEqual(["#2"]);
  expect(opened("1.2")).toEqual(["#1.2"]);
  expect(opened("#1.2-2.1")).toEqual(["#2", "#1.2", "#2.1"]);
});

it("tells a dash in an agent's id from the dash of a range", () => {
  expect(parseCitation("#7.3/a-1.5-7.3/a-1.9")).toEqual({
    from: { turn: 7, step: 3, agent: { id: "a-1", step: 5 } },
    to: { turn: 7, step: 3, agent: { id: "a-1", step: 9 } },
  });
});

it.each([
  ["#3", "has no turn 3: its last is 2"],
  ["#1.3", "Turn 1 has no step 3: it has 2"],
  ["#1.1/abc.1", "has no subagent abc"],
  ["#2.1-1.1", "the earlier one first"],
  ["step one", "is not a citation"],
])("says why %s does not open", (citation, message) => {
  expect(() => openCitation(session, citation)).toThrow(message);
});

it("does not take an id that happens to start with digits for a range of turns", () => {
  expect(parseCitation("12345678-1234")).toBeUndefined();
});
