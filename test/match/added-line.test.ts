import { describe, expect, it } from "vitest";
import { addedLine } from "../../lib/match/edits.ts";
import { editsIn } from "../../lib/match/paths.ts";
import { story } from "../support/story.ts";

function shownFor(adds: string, text: string) {
  const { main } = story().prompt("Connect to the database").edit("src/db.js", "old", text).session();
  return main.steps
    .flatMap(({ calls }) => calls)
    .flatMap((call) =>
      editsIn(call, ["/home/dev/shop"]).map((edit) => addedLine({ on: "edit", paths: "src/**", adds }, edit, call)),
    );
}

describe("the added line that an audit shows", () => {
  const WRAPPED = 'const password =\n  "Hunt3rXyz99q"; console.log(1)';

  it("masks a secret that only the line above names", () => {
    expect(shownFor("console.log(", WRAPPED)).toEqual(['  "[REDACTED]"; console.log(1)']);
  });

  it("is only a mask where the watched text lies within the secret", () => {
    expect(shownFor("Hunt3r", WRAPPED)).toEqual(["[REDACTED]"]);
  });

  it("is absent where the edit lacks the watched text", () => {
    expect(shownFor("debugger", WRAPPED)).toEqual([undefined]);
  });
});
