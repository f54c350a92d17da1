// Files as people have them.
import { execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { readSession } from "../../lib/clients/catalog.ts";
import { MAX_LINE_BYTES, readRecords } from "../../lib/clients/json-lines.ts";
import { isMostlyUnread } from "../../lib/clients/reader.ts";
import { relativePath } from "../../lib/session/query.ts";
import { recording } from "../support/recordings.ts";
import { rollout } from "../support/rollout.ts";
import { story } from "../support/story.ts";
import { ROOT, scratchFolder, workspace } from "../support/workspace.ts";
import { contentOf, outcomesOf, readText, saved } from "./support.ts";

const COMPRESSED = readFileSync(join(ROOT, "test/fixtures/compressed/c-patch-failure-code.jsonl.zst"));
const NOBODY = 65_534;

const VARIATIONS: Record<string, (text: string) => string | Buffer> = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a BOM": (text) => `\ufeff${text}`,
  "UTF-16 from PowerShell": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n \t\n\n")}`,
  "no final newline": (text) => text.trimEnd(),
  "two records on a line": (text) => text.replace(/\n(.*\n)/g, "$1"),
  "every record on one line": (text) => text.replaceAll("\n", ""),
  "files joined with their BOMs": (text) => text.replace(/^(?=\{)/gm, "\ufeff"),
  "zeros that a crash left": (text) => `${text.replace("\n", `\n${"\0".repeat(4096)}`)}${"\0".repeat(4096)}`,
};

describe.each([
  ["claude", "h1-permission-refused"],
  ["codex", "c-patch-failure-code"],
] as const)("a %s transcript reads the same", (client, scenario) => {
  const { file, session } = recording(client, scenario);
  const text = readFileSync(file, "utf8");

  it.each(Object.entries(VARIATIONS))("with %s", (_, vary) => {
    expect(contentOf(readText(vary(text), "größe (copy) 2.txt"))).toEqual(contentOf(session()));
  });

  it("while its next record is half written", () => {
    expect(contentOf(readText(text + text.slice(0, 60)))).toEqual({ ...contentOf(session()), damaged: 1 });
  });
});

it("reads a character that lies across two reads, in either encoding", () => {
  const long = "🛒é".repeat(400_000);
  const text = story().prompt(long).say("Done").text();
  for (const content of [text, Buffer.from(`\ufeff${text}`, "utf16le")]) {
    expect(readText(content).human[0]?.text === long).toBe(true);
  }
});

it("ends at the size that a growing file had when it was opened", () => {
  const file = saved('{"n":1}\n');
  const seen = [];
  for (const record of readRecords(file, { files: 0, bytes: 0, lines: 0, damaged: 0, warnings: [] })) {
    seen.push(record);
    appendFileSync(file, '{"n":2}\n');
  }
  expect(seen).toEqual([{ n: 1 }]);
});

it("keeps the record that follows the stump of another on its line", () => {
  const [prompt, call, result] = story().prompt("Go").bash("ls").text().split("\n");
  const session = readText(`${prompt}\n${call!.slice(0, 70)}${call}\n${result}\n`);
  expect([outcomesOf(session), session.coverage.damaged]).toEqual([["ls: ok"], 1]);
});

it("keeps Windows paths as they were recorded", () => {
  const file_path = "C:\\Users\\Zoë\\my shop\\src\\cart.js";
  const session = story({ cwd: "C:\\Users\\Zoë\\my shop" }).prompt("Go").call("Read", { file_path }).session();
  expect(relativePath(session, session.main.calls[0]!.file!)).toBe("src\\cart.js");
});

describe("a compressed rollout", () => {
  it("reads the same as the plain one, under any name", () => {
    expect(contentOf(readText(COMPRESSED))).toEqual(contentOf(recording("codex", "c-patch-failure-code").session()));
  });

  it("keeps what comes before a fault", () => {
    const session = readText(Buffer.concat([COMPRESSED, COMPRESSED.subarray(0, 500)]));
    expect([session.main.calls.length, session.coverage.damaged]).toEqual([5, 1]);
  });
});

describe("what is no transcript gets its cause", () => {
  const text = story().prompt("Go").bash("ls").text();

  it.each([
    ["nothing", "", "is empty"],
    ["blank lines", "\ufeff\r\n\r\n", "is empty"],
    ["a picture", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), "is a binary file"],
    ["a gzip archive", gzipSync(text), "Unpack it"],
    ["the start of a zstd file", COMPRESSED.subarray(0, 500), "compressed, but damaged"],
    ["prose", "# Notes\n", "is not a transcript of Claude Code or Codex"],
    ["a package.json", '{\n  "name": "shop",\n  "type": "module"\n}\n', "is JSON, but not a transcript"],
    ["a reformatted transcript", JSON.stringify(story().prompt("Go").records[0], null, 2), "`jq -c`"],
    ["a log", '{"level":"info"}\n', "is not a transcript of Claude Code or Codex"],
    ["unknown records", '{"type":"turn-v9"}\n', "the client may be newer"],
    ["half a record", text.slice(0, 50), "holds no whole record"],
    ["titles alone", '{"type":"summary","summary":"A"}\n', "holds no conversation"],
    ["a built-in command alone", story().user("<command-name>/exit</command-name>").text(), "holds no conversation"],
  ])("%s", (_, content, message) => {
    expect(() => readText(content)).toThrow(message);
  });

  it.skipIf(process.platform === "win32")("a pipe, without waiting for it", () => {
    const pipe = join(scratchFolder(), "pipe.jsonl");
    execFileSync("mkfifo", [pipe]);
    expect(() => readSession(pipe)).toThrow("is a pipe or a device");
  });

  it.skipIf(process.platform === "win32")("a file without read access", () => {
    const file = saved(text);
    chmodSync(file, 0);
    const isRoot = process.geteuid?.() === 0;
    if (isRoot) process.seteuid?.(NOBODY);
    try {
      expect(() => readSession(file)).toThrow("permission denied");
    } finally {
      if (isRoot) process.seteuid?.(0);
    }
  });

  it("on standard error, with a failing exit and no stack", () => {
    const { run, project } = workspace();
    expect(run(["backtrack", project])).toEqual({
      status: 1,
      stdout: "",
      stderr: `afteraction: ${project} is a folder. Name one transcript in it.\n`,
    });
  });
});

describe("unknown records", () => {
  const withUnknown = (records: number) => {
    const told = story().prompt("Go").bash("ls").say("Done");
    for (let left = records; left > 0; left--) told.record({ type: "turn-v9" });
    return told;
  };

  it("are counted, and a few change nothing", () => {
    const session = withUnknown(2).session();
    expect(session.coverage).toMatchObject({ unknown: { "turn-v9": 2 }, warnings: [] });
    expect(isMostlyUnread(session)).toBe(false);
  });

  it("never read as a clean session when they are most of it", () => {
    const { stdout } = workspace().run(["backtrack", withUnknown(20).save()]);
    expect(stdout).toContain("The client may be newer");
    expect(stdout).not.toMatch(/\bLow\b|No backtracks/);
  });

  it("raise the warning when the replies may be among them, however few they are", () => {
    const session = rollout().prompt("Go").response("message_v2").session();
    expect(session.coverage.unknown).toEqual({ "response_item/message_v2": 1 });
    expect(isMostlyUnread(session)).toBe(true);
  });

  it("are named as the cause when nothing else is there", () => {
    expect(() => story().record({ type: "turn-v9" }).session()).toThrow(/no conversation.*client may be newer/);
  });
});

it("says so when usage has a shape that it cannot read", () => {
  const text = story().prompt("Go").bash("ls").text().replace('"output_tokens":200', '"output_tokens":{"text":200}');
  expect(readText(text).coverage.warnings).toEqual([expect.stringContaining("No usage is recorded")]);
});

describe("limits", () => {
  it("skip a line past the longest, and say so", () => {
    const [prompt, ...rest] = story().prompt("Go").bash("ls").text().split("\n");
    const file = saved(`${prompt}\n{`);
    truncateSync(file, MAX_LINE_BYTES + 10_000);
    appendFileSync(file, `\n${rest.join("\n")}`);
    const session = readSession(file);
    expect(outcomesOf(session)).toEqual(["ls: ok"]);
    expect(session.coverage).toMatchObject({ damaged: 1, warnings: [expect.stringContaining("64 MiB")] });
  });

  it("cut input that is nested too deeply to be printed", () => {
    const nested = `${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`;
    const text = story().prompt("Go").call("Deep", { a: "HERE" }).text().replace('"HERE"', nested);
    expect(JSON.stringify(readText(text).main.calls[0]?.input)).toContain("[nested too deeply]");
  });

  it("shorten a huge transcript's later outputs only after judging them", () => {
    const told = story().prompt("Go");
    for (let left = 33; left > 0; left--) told.read("a.js", "x".repeat(1_000_000));
    const padding = "ok\n".repeat(5000);
    const file = told.prompt("Test").bash("npm test | cat", `${padding}# pass 0\n# fail 1\n${padding}`).save();
    const [shortened, whole] = [readSession(file), readSession(file, { wholeTurns: [2] })];
    expect(shortened.main.calls.at(-1)).toMatchObject({
      outcome: "failed",
      output: expect.stringContaining("left out"),
    });
    expect(shortened.coverage.warnings).toEqual([expect.stringContaining("shortened")]);
    expect(whole.main.calls.at(-1)?.output).toContain("# fail 1");
  });
});
