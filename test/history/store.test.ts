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
import { receiveMessageOnPort } from "node:worker_threads";
import { describe, expect, it, vi } from "vitest";
import { tryOnHistory } from "../../lib/features/lessons/verdict/trial.ts";
import { patternsJson } from "../../lib/features/patterns/json.ts";
import { SUMMARISER } from "../../lib/features/patterns/summariser.ts";
import { transcriptsIn } from "../../lib/history/scope.ts";
import { openStore, storedSummaries } from "../../lib/history/store.ts";
import { startWorker, summariseAll } from "../../lib/history/summarise.ts";
import { readHistory } from "../../lib/history/walk.ts";
import { progressOn } from "../../lib/output/progress.ts";
import { projectHistory } from "../support/history.ts";
import { type Story, story } from "../support/story.ts";
import { LAUNCHER } from "../support/workspace.ts";

const noDocker = (session: Story) =>
  session.fails("docker ps", "bash: docker: command not found", 127).bash("ls", "src");

function summarised(sessions = 3) {
  const project = projectHistory();
  const files = project.sessions(sessions, noDocker);
  const store = openStore(project.host);
  const entries = () => project.privateFiles().filter((file) => /\.(?:summary|calls|commands|outputs)$/.test(file));
  const bytesToRead = () => {
    let bytes = 0;
    readHistory({}, project.host, SUMMARISER, { onProgress: (_, all) => (bytes = all) });
    return bytes;
  };
  return { ...project, files, store, entries, bytesToRead, json: async () => patternsJson(await project.report()) };
}

describe("the summaries", () => {
  it("spare a second run the reading, until a session grows", () => {
    const { bytesToRead, files } = summarised();
    expect(bytesToRead()).toBeGreaterThan(0);
    expect(bytesToRead()).toBe(0);
    appendFileSync(files[0]!, "\n");
    expect(bytesToRead()).toBe(statSync(files[0]!).size);
  });

  it("notice a subagent's file that appears or grows while its session's does not", async () => {
    const project = summarised(1);
    const file = join(project.files[0]!.replace(".jsonl", ""), "subagents", "agent-a1.jsonl");
    const agent = story({ id: "a1a1", cwd: project.project }).user("Look around").bash("ls");
    const calls = async () => (await project.report()).totals.calls;
    expect(await calls()).toBe(2);
    agent.save(file);
    expect(await calls()).toBe(3);
    expect(await calls()).toBe(3);
    agent.bash("pwd").save(file);
    expect(await calls()).toBe(4);
  });

  it("are made afresh by another version of the code", () => {
    const project = summarised(1);
    project.bytesToRead();
    const [transcript] = transcriptsIn({}, project.host);
    const paths = project.entries().flatMap((file) => (file.endsWith(".summary") ? file.slice(0, -8) : []));
    expect([...storedSummaries(project.store, transcript!, paths)]).toHaveLength(1);
    expect([...storedSummaries({ ...project.store, version: "next" }, transcript!, paths)]).toEqual([]);
  });

  it.each([
    ["emptied", () => ""],
    ["cut short", (text: string) => text.slice(0, -20)],
    ["altered and still JSON", (text: string) => text.replaceAll("docker", "podman")],
  ])("give the same results when they are %s", async (_, damage) => {
    const project = summarised();
    const fresh = await project.json();
    expect(await project.json()).toBe(fresh);
    for (const entry of project.entries()) writeFileSync(entry, damage(readFileSync(entry, "utf8")));
    expect(await project.json()).toBe(fresh);
  });

  it("are only cached where the state cannot be written, and nothing is written in the project", async () => {
    const project = summarised();
    const fresh = await project.json();
    rmSync(project.store.state, { recursive: true });
    writeFileSync(project.store.state, "in the way");
    expect(await project.json()).toBe(fresh);
    expect(project.bytesToRead()).toBe(0);
    rmSync(project.store.caches[0]!, { recursive: true });
    writeFileSync(project.store.caches[0]!, "in the way");
    expect(await project.json()).toBe(fresh);
    expect(readdirSync(project.project)).toEqual([".git"]);
  });

  it("are kept once the state can be written, although they were cached", () => {
    const project = summarised();
    mkdirSync(dirname(project.store.state), { recursive: true });
    writeFileSync(project.store.state, "in the way");
    project.bytesToRead();
    rmSync(project.store.state);
    project.bytesToRead();
    rmSync(project.config, { recursive: true });
    expect(readHistory({}, project.host, SUMMARISER).sessions).toHaveLength(3);
  });

  it("give a watch the whole outputs, with or without the cache", () => {
    const project = summarised();
    const watch = { on: "output", contains: "src" } as const;
    const before = () => tryOnHistory([{ watch, cited: [] }], project.host)[0]?.before?.failed;
    expect([before(), before()]).toEqual([3, 3]);
    rmSync(project.store.caches[0]!, { recursive: true });
    expect(before()).toBe(3);
  });

  it("are private and hold no secret", async () => {
    const project = summarised(0);
    const token = `ghp_${"a1".repeat(18)}`;
    project.session((session) =>
      session.fails(`deploy ${token}`, `error: ${token} has expired`).refused("deploy again", `not with ${token}`),
    );
    await project.report();
    const text = project
      .privateFiles()
      .map((file) => readFileSync(file, "utf8"))
      .join();
    expect(text).toContain("has expired");
    expect(text).not.toContain("a1a1");
    const paths = [project.store.state, ...project.privateFiles(), ...project.privateFiles().map(dirname)];
    expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });

  it("leave nothing in the cache of deleted transcripts, also of other projects, or of a killed run", async () => {
    const project = summarised();
    const elsewhere = project.add(noDocker(project.next({ cwd: "/elsewhere" })), "/elsewhere");
    await project.report({ all: true });
    const cached = () => project.entries().filter((file) => file.endsWith(".outputs"));
    expect(cached()).toHaveLength(4);
    const drafts = project.entries().flatMap((file) => (file.includes("00020000") ? `${file}.tmp` : []));
    for (const draft of drafts) writeFileSync(draft, "half");
    for (const draft of drafts) utimesSync(draft, 1, 1);
    rmSync(project.files[0]!);
    rmSync(dirname(elsewhere), { recursive: true });
    await project.report();
    expect(cached()).toHaveLength(2);
    expect(project.privateFiles().filter((file) => file.endsWith(".tmp"))).toEqual([]);
  });

  it("count a transcript that cannot be opened", () => {
    const project = summarised();
    const affordable = <Item>(missing: Item[]) => {
      rmSync(project.files[0]!);
      return missing;
    };
    const history = readHistory({}, project.host, SUMMARISER, { affordable });
    expect(history).toMatchObject({ unreadable: 1, sessions: { length: 2 } });
  });

  it("give the same results to runs at the same time, and after one is killed", async () => {
    const project = summarised(40);
    const fresh = `${await project.json()}\n`;
    rmSync(project.store.state, { recursive: true });
    mkdirSync(project.store.state);
    const start = () =>
      spawn(process.execPath, [LAUNCHER, "patterns", "--json"], { cwd: project.project, env: project.host.env });
    const outputOf = async (run: ReturnType<typeof start>) => (await run.stdout.toArray()).join("");
    const doomed = start();
    const watcher = watch(project.store.state, () => doomed.kill("SIGKILL"));
    await once(doomed, "exit");
    watcher.close();
    expect(await Promise.all([start(), start(), start()].map(outputOf))).toEqual([fresh, fresh, fresh]);
  });
});

describe("threads", () => {
  it.each([
    ["a compiled copy", undefined],
    ["tsx", "1"],
  ])("summarise transcripts as the main thread does, through %s", async (_, debug) => {
    const project = summarised();
    const transcripts = transcriptsIn({}, project.host);
    vi.stubEnv("XDG_CACHE_HOME", project.env.XDG_CACHE_HOME);
    vi.stubEnv("AFTERACTION_DEBUG", debug);
    const job = { store: project.store, transcripts, taken: new Int32Array(new SharedArrayBuffer(4)) };
    const [port] = startWorker(job, SUMMARISER.workerScript);
    vi.unstubAllEnvs();
    const sent: unknown[] = [];
    await vi.waitUntil(() => {
      const received = receiveMessageOnPort(port!);
      return received && sent.push(received.message) === transcripts.length;
    }, 25_000);
    expect(sent).toEqual([...summariseAll(transcripts, project.store, SUMMARISER).values()]);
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
