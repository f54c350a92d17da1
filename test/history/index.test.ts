import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  watch,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { indexOf, storedDigest } from "../../lib/history/index-files.ts";
import { inWorker, jobOf } from "../../lib/history/job.ts";
import { scan } from "../../lib/history/scan.ts";
import { transcriptsIn } from "../../lib/history/scope.ts";
import { patternsJson } from "../../lib/render/patterns/json.ts";
import { progressOn } from "../../lib/render/progress.ts";
import { projectHistory } from "../support/history.ts";
import { type Story, story } from "../support/story.ts";
import { LAUNCHER } from "../support/workspace.ts";

const noDocker = (session: Story) => session.fails("docker ps", "bash: docker: command not found", 127);

function indexed(sessions = 3) {
  const project = projectHistory();
  const files = project.sessions(sessions, noDocker);
  const index = indexOf(project.host);
  const stored = () =>
    readdirSync(index.folder, { recursive: true, encoding: "utf8" })
      .map((name) => join(index.folder, name))
      .filter((file) => statSync(file).isFile());
  const entries = () => stored().filter((file) => file.endsWith(".digest"));
  return { ...project, files, index, stored, entries, json: async () => patternsJson(await project.report()) };
}

describe("the index", () => {
  it("spares a second run the reading, until a session grows", async () => {
    const project = indexed();
    const bytesToRead = async () => {
      let bytes = 0;
      await scan(transcriptsIn({}, project.host), project.host, { onProgress: (_, all) => (bytes = all) });
      return bytes;
    };
    expect(await bytesToRead()).toBeGreaterThan(0);
    expect(await bytesToRead()).toBe(0);
    appendFileSync(project.files[0]!, "\n");
    expect(await bytesToRead()).toBe(statSync(project.files[0]!).size);
  });

  it("notices a subagent's file that appears or grows while its session's does not", async () => {
    const project = indexed(1);
    const file = join(project.files[0]!.replace(".jsonl", ""), "subagents", "agent-a1.jsonl");
    const agent = story({ id: "a1a1", cwd: project.project }).user("Look around").bash("ls");
    const calls = async () => (await project.report()).totals.calls;
    expect(await calls()).toBe(1);
    agent.save(file);
    expect(await calls()).toBe(2);
    expect(await calls()).toBe(2);
    agent.bash("pwd").save(file);
    expect(await calls()).toBe(3);
  });

  it("is not used by another version of the code", async () => {
    const project = indexed(1);
    await project.report();
    const [transcript] = transcriptsIn({}, project.host);
    expect(storedDigest(project.index, transcript!)).toBeDefined();
    expect(storedDigest({ ...project.index, version: "next" }, transcript!)).toBeUndefined();
  });

  it("does not stand in for a transcript that can no longer be opened", async () => {
    const project = indexed(1);
    await project.report();
    const [transcript] = transcriptsIn({}, project.host);
    rmSync(transcript!.file);
    expect(storedDigest(project.index, transcript!)).toBeUndefined();
  });

  it.each([
    ["emptied", () => ""],
    ["cut short", (text: string) => text.slice(0, -20)],
    ["altered and still JSON", (text: string) => text.replaceAll("docker", "podman")],
  ])("gives the same results when its entries are %s", async (_, damage) => {
    const project = indexed();
    const fresh = await project.json();
    expect(await project.json()).toBe(fresh);
    for (const entry of project.entries()) writeFileSync(entry, damage(readFileSync(entry, "utf8")));
    expect(await project.json()).toBe(fresh);
  });

  it("gives the same results when it cannot be written", async () => {
    const project = indexed();
    const fresh = await project.json();
    rmSync(project.index.folder, { recursive: true });
    writeFileSync(project.index.folder, "in the way");
    expect(await project.json()).toBe(fresh);
  });

  it("is private and holds no secret", async () => {
    const project = indexed(0);
    const token = `ghp_${"a1".repeat(18)}`;
    project.session((session) =>
      session.fails(`deploy ${token}`, `error: ${token} has expired`).refused("deploy again", `not with ${token}`),
    );
    await project.report();
    const text = project
      .stored()
      .map((file) => readFileSync(file, "utf8"))
      .join();
    expect(text).toContain("has expired");
    expect(text).not.toContain("a1a1");
    const paths = [project.index.folder, ...project.stored(), ...project.stored().map(dirname)];
    expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });

  it("drops deleted transcripts, also of other projects, and what a killed run left", async () => {
    const project = indexed();
    const elsewhere = project.add(noDocker(project.next({ cwd: "/elsewhere" })), "/elsewhere");
    await project.report({ all: true });
    expect(project.entries()).toHaveLength(4);
    const draft = join(dirname(project.entries().find((entry) => entry.includes("00020000"))!), "draft.tmp");
    writeFileSync(draft, "half");
    utimesSync(draft, 1, 1);
    rmSync(project.files[0]!);
    rmSync(dirname(elsewhere), { recursive: true });
    expect(await project.patterns()).toMatchObject([{ sessions: { length: 2 } }]);
    expect(project.entries()).toHaveLength(2);
    expect(project.stored()).toHaveLength(3);
  });

  it("counts a transcript that cannot be opened", async () => {
    const project = indexed();
    const transcripts = transcriptsIn({}, project.host);
    rmSync(project.files[0]!);
    expect(await scan(transcripts, project.host)).toMatchObject({ unreadable: 1, digests: { length: 2 } });
  });

  it("gives the same results to runs at the same time, and after one is killed", async () => {
    const project = indexed(40);
    const fresh = `${await project.json()}\n`;
    rmSync(project.index.folder, { recursive: true });
    mkdirSync(project.index.folder);
    const start = () =>
      spawn(process.execPath, [LAUNCHER, "patterns", "--json"], { cwd: project.project, env: project.host.env });
    const outputOf = async (run: ReturnType<typeof start>) => (await run.stdout.toArray()).join("");
    const doomed = start();
    const watcher = watch(project.index.folder, () => doomed.kill("SIGKILL"));
    await once(doomed, "exit");
    watcher.close();
    expect(await Promise.all([start(), start(), start()].map(outputOf))).toEqual([fresh, fresh, fresh]);
  });
});

describe("threads", () => {
  it.each([
    ["a compiled copy", undefined],
    ["tsx", "1"],
  ])("digest transcripts as the main thread does, through %s", async (_, debug) => {
    const project = indexed();
    const transcripts = transcriptsIn({}, project.host);
    const digests: unknown[] = [];
    vi.stubEnv("XDG_CACHE_HOME", project.env.XDG_CACHE_HOME);
    vi.stubEnv("AFTERACTION_DEBUG", debug);
    await inWorker(jobOf(project.index, transcripts), (digest) => digests.push(digest));
    vi.unstubAllEnvs();
    rmSync(project.index.folder, { recursive: true });
    expect(digests).toEqual((await scan(transcripts, project.host)).digests);
  });
});

describe("progress", () => {
  it.each([
    [true, "\r\x1b[KReading transcripts: 50% of 2.0 MB\r\x1b[K"],
    [false, ""],
  ])("with a terminal: %s", (isTTY, expected) => {
    let now = 0;
    let written = "";
    const progress = progressOn({ isTTY, write: (text) => (written += text) }, () => now);
    progress.show(0, 2e6);
    now = 1000;
    progress.show(1e6, 2e6);
    progress.clear();
    expect(written).toBe(expected);
  });
});
