import { story } from "../../support/story.ts";
import type { Workspace } from "../../support/workspace.ts";
import { landLesson } from "../guards/support.ts";

/** A debugging loop at #1.2-1.6, a refusal at #1.7, two idle hours, and a stale claim at #2.2. */
export function roughSession(options = {}) {
  return story(options)
    .prompt("Fix the total")
    .read("cart.js", "const total = a - b;")
    .fails("npm test", "Error: expected 30 but got 10\n1 failing")
    .edit("cart.js", "a - b", "a * b")
    .fails("npm test", "Error: expected 30 but got 200\n1 failing")
    .edit("cart.js", "a * b", "a + b")
    .bash("npm test", "12 passing")
    .refused("git push --force", "never force-push")
    .wait(7200)
    .prompt("Round it too")
    .edit("cart.js", "a + b", "Math.round(a + b)")
    .say("All tests pass.");
}

/** Twelve daily sessions. `yarn` fails in the first six, and a lesson against it lands before the seventh. */
export function projectWithALesson(space: Workspace, summary = "Use npm, not yarn") {
  for (let day = 10; day < 22; day++) {
    const id = `d${day}a0000-0000-4000-8000-000000000001`;
    const session = story({ id, cwd: space.project, start: `2026-03-${day}T10:00:00Z` }).prompt("Install");
    if (day < 16) session.fails("yarn install", "bash: yarn: command not found", 127);
    space.add(session.bash("npm install").fails("make docs", "make: *** No rule to make target 'docs'.  Stop.", 2));
  }
  landLesson(space, "use-npm", {
    summary,
    landed: "2026-03-15T18:00:00Z",
    watch: { on: "command", program: "yarn", chance: { program: "npm" } },
    before: { sessions: 6, chances: 6, failed: 6 },
  });
}

/** Six sessions in which the person corrects one thing, the tests are not run after the last edit, and `make` fails. */
export function projectWithHabits(space: Workspace, aside = "") {
  const ids = [10, 12, 14, 16, 18, 20].map((day) => {
    const id = `d${day}b0000-0000-4000-8000-000000000001`;
    const session = story({ id, cwd: space.project, start: `2026-03-${day}T10:00:00Z` })
      .prompt("Round the total")
      .edit("cart.js", "a + b", "round(a + b)")
      .bash("npm test", "12 passing")
      .fails("make docs", `make: *** No rule to make target 'docs'.  Stop.\n${aside}`, 2)
      .say("The total is rounded now.")
      .prompt(`Keep prices in cents, as on day ${day} ${aside}`)
      .edit("cart.js", "round(a + b)", "cents(a) + cents(b)")
      .say("They are in cents.");
    space.add(session);
    return id;
  });
  const { messages } = JSON.parse(space.run(["said", "--json"]).stdout);
  const corrections = messages.filter(({ cite }) => cite === "#2").map(({ id }) => id);
  const themes = [{ name: "Wants cents", kind: "correction", messages: corrections }];
  space.run(["tally"], { input: JSON.stringify({ themes }) });
  return ids;
}
