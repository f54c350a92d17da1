import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { guard, landLesson } from "../features/guards/support.ts";
import { type Workspace, workspace } from "../support/workspace.ts";
import { bash, call, converse, type Script, say } from "./support/client.ts";

const MESSAGE = "Do it the other way.";

function guarded(fields: object) {
  const space = workspace();
  space.write("package.json", JSON.stringify({ scripts: { test: "true" } }));
  landLesson(space, "the-lesson", { guard: guard(fields) });
  return space;
}

/** One turn in which the client itself would let everything through. */
const work = (space: Workspace, replies: Script["replies"], script: Script = {}) =>
  converse(space, "Get on with it", {
    replies,
    mode: "acceptEdits",
    args: ["--allowedTools", "Bash,Agent"],
    ...script,
  });
const write = (space: Workspace, file: string, content = "x") =>
  call("Write", { file_path: join(space.project, file), content });
const has = (space: Workspace, file: string) => existsSync(join(space.project, file));
/** For each request, whether the guard had just spoken to the model. */
const heard = (run: Awaited<ReturnType<typeof work>>) => run.requests.map(({ news }) => news.includes(MESSAGE));
const stoppedAttempts = (space: Workspace) =>
  JSON.parse(space.run(["lessons", "--json"]).stdout).lessons[0].stopped_attempts;

describe("a guard on a command", () => {
  const touch = { on: "command", program: "touch", args: ["secret*"] };

  it("denies it from a subfolder too, and stays quiet on other commands and on quoted text", async () => {
    const space = guarded(touch);
    const run = await work(space, [
      bash("mkdir web && cd web"),
      bash("touch secret"),
      bash("touch open && echo 'touch secret'"),
    ]);
    expect(heard(run)).toEqual([false, false, true, false]);
    expect([has(space, "web/secret"), has(space, "web/open")]).toEqual([false, true]);
    expect(stoppedAttempts(space)).toBe(1);
  });

  it("asks the person", async () => {
    const space = guarded({ ...touch, action: "ask" });
    const answer = ({ input }) => (input.command === "touch secret-yes" ? "yes" : "no");
    const run = await work(space, [bash("touch secret-yes"), bash("touch open"), bash("touch secret-no")], { answer });
    expect(run.questions.map(({ input }) => input.command)).toEqual(["touch secret-yes", "touch secret-no"]);
    expect([has(space, "secret-yes"), has(space, "secret-no")]).toEqual([true, false]);
    expect(stoppedAttempts(space)).toBe(1);
  });

  it("warns the agent, and approves nothing by it", async () => {
    const space = guarded({ ...touch, action: "warn" });
    const run = await converse(space, "Get on with it", { replies: [bash("touch secret")], answer: "yes" });
    expect(run.questions).toHaveLength(1);
    expect(heard(run)).toEqual([false, true]);
    expect(has(space, "secret")).toBe(true);
  });

  it("holds for a subagent", async () => {
    const space = guarded(touch);
    const delegate = call("Agent", { description: "Help", prompt: "Make the file", run_in_background: false });
    const run = await work(space, [delegate, bash("touch secret"), say("I could not.")]);
    expect(heard(run)).toEqual([false, false, true, false]);
    expect(has(space, "secret")).toBe(false);
    expect(stoppedAttempts(space)).toBe(1);
  });
});

it("a guard on edits denies those to its paths and no others", async () => {
  const space = guarded({ on: "edit", paths: "gen/**" });
  const run = await work(space, [write(space, "gen/api.ts"), write(space, "src/api.ts", "x\n".repeat(100_000))]);
  expect(heard(run)).toEqual([false, true, false]);
  expect([has(space, "gen/api.ts"), has(space, "src/api.ts")]).toEqual([false, true]);
});

it("a guard on added text denies an edit that adds it, and stays quiet where it only stays or is excused", async () => {
  const space = guarded({ on: "edit", paths: "src/**", adds: "console.log(", unless: "// keep" });
  const file_path = space.write("src/cart.js", "console.log(1);\ntotal();\n");
  const run = await work(space, [
    call("Read", { file_path }),
    call("Edit", { file_path, old_string: "total();", new_string: "console.log(total());" }),
    write(space, "src/cart.js", "console.log(1);\nsum();\n"),
    call("Edit", { file_path, old_string: "sum();", new_string: "console.log(sum()); // keep" }),
  ]);
  expect(heard(run)).toEqual([false, false, true, false, false]);
  expect(space.read("src/cart.js")).toBe("console.log(1);\nconsole.log(sum()); // keep\n");
  expect(JSON.parse(space.run(["lessons", "--json"]).stdout).lessons[0]).toMatchObject({ stopped_attempts: 1 });
});

it("a guard on output hands over the fix whatever the exit code, and stays quiet on other output", async () => {
  const space = guarded({ on: "output", contains: "no such table" });
  const run = await work(space, [
    bash("echo no such table; exit 3"),
    bash("echo no such table >&2"),
    bash("echo ready"),
  ]);
  expect(heard(run)).toEqual([false, true, true, false]);
});

describe("a guard on unverified edits", () => {
  const gate = { on: "unverified", check: "tests", before: "stop" };

  it("sends the agent back once, even if it then edits and stops again", async () => {
    const space = guarded(gate);
    const run = await work(space, [write(space, "a.js"), say("All done."), write(space, "b.js"), say("Done now.")]);
    expect(heard(run)).toEqual([false, false, true, false]);
    expect(run.printed).toBe("Done now.");
    expect(stoppedAttempts(space)).toBe(1);
  });

  it("lets the agent stop right after the check has passed", async () => {
    const space = guarded(gate);
    expect(heard(await work(space, [write(space, "a.js"), bash("npm test"), say("Done.")]))).toEqual([
      false,
      false,
      false,
    ]);
  });

  it("sees an edit that the shell made in another folder", async () => {
    const space = guarded({ ...gate, paths: "web/a.js" });
    const run = await work(space, [bash("mkdir web && cd web && echo x > a.js"), say("Done.")]);
    expect(heard(run)).toEqual([false, false, true]);
  });

  it.each([
    [0, false],
    [1, true],
  ])("takes a background check that exits with %i by how it ends", async (status, sentBack) => {
    const space = guarded(gate);
    space.write("package.json", JSON.stringify({ scripts: { test: `exit ${status}` } }));
    const inBackground = call("Bash", { command: "npm test", run_in_background: true });
    const run = await work(space, [write(space, "a.js"), inBackground, say("Waiting."), say("Done.")]);
    expect(heard(run).slice(0, 3)).toEqual([false, false, false]);
    expect(heard(run).includes(true)).toBe(sentBack);
  });

  it("holds up a command until the check has passed", async () => {
    const space = guarded({ ...gate, before: { program: "touch" } });
    const run = await work(space, [
      ...[write(space, "a.js"), bash("touch early")],
      ...[write(space, "b.js"), bash("npm test"), bash("touch late")],
    ]);
    expect(heard(run)).toEqual([false, false, true, false, false, false]);
    expect([has(space, "early"), has(space, "late")]).toEqual([false, true]);
  });
});
