import { expect, it } from "vitest";
import { forkOf, projectHistory } from "../../support/history.ts";

const linesOf = ({ stdout }: { stdout: string }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

it("prints one line per call, each with the same fields", () => {
  const project = projectHistory();
  project.session((session) =>
    session
      .fails("cd api && npm test", "Error: Cannot find module 'pg'")
      .edit("src/db.js", "pg", "sqlite")
      .bash("cd api && npm test", "# pass 1\n# fail 0"),
  );
  const lines = linesOf(project.run(["export"]));
  expect(lines).toMatchObject([
    {
      kind: "afteraction.call/1",
      project: project.project,
      cite: "#1.1",
      time: "2026-03-01T10:00:02.000Z",
      duration_ms: 2000,
      action: "npm test",
      checks: ["tests"],
      outcome: "failed",
      exit_code: 1,
      cause: "Error: Cannot find module 'pg'",
      backtrack: "failure_retry",
      cost_usd: 0.0105,
    },
    { tool_kind: "edit", subject: "src/db.js", action: null, cause: null },
    { outcome: "ok", backtrack: null },
  ]);
  expect(new Set(lines.map((line) => Object.keys(line).join())).size).toBe(1);
});

it("redacts commands and causes", () => {
  const project = projectHistory();
  const token = `ghp_${"a1".repeat(18)}`;
  project.session((session) => session.fails(`deploy ${token}`, `error: ${token} has expired`));
  expect(linesOf(project.run(["export"]))).toMatchObject([
    { subject: "deploy [REDACTED]", cause: "error: [REDACTED] has expired" },
  ]);
});

it("gives a fork's copied calls once, under the session they came from", () => {
  const project = projectHistory();
  const parent = project.next().bash("ls");
  project.add(forkOf(parent, "f0f0f0f0", project.project).prompt("Another way").bash("pwd"));
  project.add(parent);
  const calls = linesOf(project.run(["export"])).map(({ session, subject }) => `${session.slice(0, 4)} ${subject}`);
  expect(calls).toEqual(["0001 ls", "f0f0 pwd"]);
});

it("takes --since, and says on standard error what it had to skip", () => {
  const project = projectHistory();
  project.session((session) => session.bash("ls"));
  project.session((session) => session.bash("pwd").record({ type: "assistant" }));
  const run = project.run(["export", "--since", "2026-03-02"]);
  expect(linesOf(run)).toMatchObject([{ subject: "pwd" }]);
  expect(run.stderr).toContain("1 damaged record skipped");
});
