import { appendFileSync } from "node:fs";
import { expect, it } from "vitest";
import { readSession } from "../../../lib/clients/catalog.ts";
import { historyGap, seenElsewhere, usualRateText } from "../../../lib/features/backtrack/comparison.ts";
import { contextOf } from "../../../lib/features/patterns/compare.ts";
import { patternReport } from "../../../lib/features/patterns/report.ts";
import { forkOf, projectHistory } from "../../support/history.ts";
import { type Story, story } from "../../support/story.ts";

const wrongScript = (session: Story) =>
  session.fails("npm run test:unit", 'npm error Missing script: "test:unit"').bash("npm test", "# pass 3\n# fail 0");

it("says in how many other sessions a failure was seen, and the usual rate", () => {
  const project = projectHistory();
  project.sessions(2, wrongScript);
  project.session((session) => session.bash("ls"));
  const session = readSession(
    project.session((opened) => wrongScript(opened).fails("deploy", "error: the token has expired")),
  );
  const history = contextOf(session, project.host);
  const [known, , novel] = session.main.calls;
  expect(seenElsewhere(history, [known!])).toBe("Seen in 2 other sessions.");
  expect(seenElsewhere(history, [novel!])).toBeUndefined();
  expect(usualRateText(history)).toContain("40.0 backtracks per 100 calls");
  expect(historyGap(history)).toBe("Compared with 3 other sessions of this project.");
});

it("does not take a fork's copy, or its parent's original, for another session", () => {
  const project = projectHistory();
  const parent = wrongScript(project.next());
  const fork = forkOf(parent, "f0f0f0f0", project.project).prompt("Go on").bash("ls");
  for (const file of [project.add(parent), project.add(fork)]) {
    const session = readSession(file);
    expect(contextOf(session, project.host).seenIn(session.main.calls)).toBe(0);
  }
});

it("leaves out another project's sessions in the same folder, whether or not the index has them", async () => {
  const project = projectHistory();
  project.session(wrongScript);
  // `a/b` and `a-b` share a folder of transcripts.
  const cwd = project.project.replace(/\/(?=[^/]*$)/, "-");
  project.add(wrongScript(story({ id: "stranger", cwd }).prompt("Go")));
  const session = readSession(project.session(wrongScript));
  expect(contextOf(session, project.host).sessions).toBe(1);
  expect((await patternReport({ all: true }, project.host)).sessions).toHaveLength(3);
  expect(contextOf(session, project.host).sessions).toBe(1);
});

it("does not wait for a large history, compares with no part of it, and uses it once `patterns` has read it", async () => {
  const project = projectHistory();
  appendFileSync(project.session(wrongScript), " ".repeat(33_000_000));
  project.sessions(3, wrongScript);
  const session = readSession(project.session(wrongScript));
  const before = contextOf(session, project.host);
  expect([seenElsewhere(before, session.main.calls), usualRateText(before)]).toEqual([undefined, undefined]);
  expect(historyGap(before)).toContain("1 transcript left unread");
  await project.report();
  const after = contextOf(session, project.host);
  expect([after.seenIn(session.main.calls), after.unread]).toEqual([4, 0]);
  expect(usualRateText(after)).toContain("50.0 backtracks");
});

it("looks at the latest hundred sessions, and says nothing without any", () => {
  const project = projectHistory();
  const session = readSession(project.session(wrongScript));
  expect(historyGap(contextOf(session, project.host))).toBeUndefined();
  project.sessions(101, wrongScript);
  expect(historyGap(contextOf(session, project.host))).toBe("Compared with 100 recent sessions of this project.");
});
