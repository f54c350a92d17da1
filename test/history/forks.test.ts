import { rmSync, utimesSync } from "node:fs";
import { expect, it } from "vitest";
import { transcriptsOf } from "../../lib/clients/catalog.ts";
import { readSessions } from "../../lib/history/walk.ts";
import { forkOf, projectHistory } from "../support/history.ts";

const orderIn = ({ host }: ReturnType<typeof projectHistory>) =>
  [...readSessions([...transcriptsOf(host)])].map(({ session }) => session?.id.slice(0, 4));

it.each([
  ["the original was touched later", 2, 1],
  ["both were written in one instant", 1, 1],
  ["the copy was written later", 1, 2],
])("credits the original with what an unmarked copy repeats, when %s", (_, originalWritten, copyWritten) => {
  const project = projectHistory();
  const original = project.next().bash("yarn install");
  const copy = project.next();
  copy.records.splice(0, 1, ...original.records.map((record) => ({ ...record, sessionId: copy.id })));
  utimesSync(project.add(original), originalWritten, originalWritten);
  utimesSync(project.add(copy.prompt("Go on").bash("ls")), copyWritten, copyWritten);

  expect(orderIn(project)).toEqual(["0001", "0002"]);
  expect(project.run(["search", "--command", "yarn"]).stdout).toMatch(/1 time in 1 of 2 sessions.*`00010000`/s);
});

it("puts each fork after the session that it names, although that went on for longer", () => {
  const project = projectHistory();
  const first = project.next().bash("ls");
  const second = forkOf(first, "bbbb", project.project).prompt("Another way").bash("pwd");
  const third = forkOf(second, "aaaa", project.project).prompt("A third way").bash("date");
  project.add(third);
  project.add(second.wait(3600).prompt("Go on"));
  project.add(first.wait(30 * 86_400).prompt("Go on"));
  expect(orderIn(project)).toEqual(["0001", "bbbb", "aaaa"]);
});

it("reads sessions that name each other as their original, each once", () => {
  const project = projectHistory();
  const [one, other] = [project.next(), project.next()];
  project.add(one.user("Go on", { forkedFrom: { sessionId: other.id } }));
  project.add(other.user("Go on", { forkedFrom: { sessionId: one.id } }));
  expect(orderIn(project)).toEqual(["0001", "0002"]);
});

it("reads a fork whose original has gone since it was listed", () => {
  const project = projectHistory();
  const original = project.next().bash("ls");
  project.add(forkOf(original, "f0f0", project.project).prompt("Another way"));
  const file = project.add(original);
  const transcripts = [...transcriptsOf(project.host)];
  rmSync(file);
  expect([...readSessions(transcripts)].map(({ session }) => session?.id)).toEqual([undefined, "f0f0"]);
});
