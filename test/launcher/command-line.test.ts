import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "vitest";
import { coloured } from "../../scripts/cli/colour.ts";
import { freshCheckout } from "../support/checkout.ts";
import { story } from "../support/story.ts";
import { LAUNCHER, ROOT, workspace } from "../support/workspace.ts";

const space = workspace();
const subcommands = readdirSync(join(ROOT, "scripts"))
  .filter((name) => name.endsWith(".ts"))
  .map((name) => basename(name, ".ts"));
const versionIn = (file) => JSON.parse(readFileSync(join(ROOT, file), "utf8")).version;

/** Runs the launcher after some code that makes the process look like another. */
function runAfter(code: string, args: string[], env = {}) {
  const preload = join(space.home, "preload.cjs");
  writeFileSync(preload, code);
  return spawnSync(process.execPath, ["-r", preload, LAUNCHER, ...args], {
    env: { ...space.env, ...env },
    encoding: "utf8",
  });
}

describe("help", () => {
  test.each([[[]], [["--help"]], [["-h"]], [["help"]]])("%j lists exactly the subcommands there are", (args) => {
    const { status, stdout } = space.run(args);
    expect(status).toBe(0);
    expect(stdout.match(/(?<=^ {2})[a-z-]+/gm)?.sort()).toEqual(subcommands.sort());
  });

  test.each(subcommands)("%s --help has an example that uses only its own options", (name) => {
    const { status, stdout } = space.run([name, "--help"]);
    const [help, example] = stdout.split("\nExample: ");
    expect(status).toBe(0);
    expect(help).toContain(`Usage: afteraction ${name}`);
    expect(example).toContain(`afteraction ${name}`);
    const flags = example.replace(/"[^"]*"|'[^']*'/g, "").match(/(?<= )--[a-z-]+/g) ?? [];
    for (const flag of flags) expect(help).toContain(`  ${flag} `);
  });

  test("`help trace` is `trace --help`", () => {
    expect(space.run(["help", "trace"])).toEqual(space.run(["trace", "--help"]));
  });

  test("--version is the package's and the plugin's", () => {
    expect(space.run(["--version"]).stdout).toBe(`${versionIn("package.json")}\n`);
    expect(versionIn(".claude-plugin/plugin.json")).toBe(versionIn("package.json"));
  });
});

describe("a mistake", () => {
  test.each([
    [["backtrak"], "Did you mean `backtrack`?"],
    [["tarce"], "Did you mean `trace`?"],
    [["analyze-session-gaps"], "Did you mean `gaps`?"],
    [["instr"], "Did you mean `instructions`?"],
    [["--verison"], "Did you mean `--version`?"],
    [["frobnicate"], 'no subcommand "frobnicate". `afteraction --help` lists them.'],
    [["../vitest.config"], "There is no subcommand"],
    [["trace", "--ful"], "Did you mean `--full`?"],
    [["trace", "-json"], "Did you mean `--json`?"],
    [["trace", "--json=yes"], "--json takes no value"],
    [["report", "--out"], "--out takes a value"],
    [["report", "--out", "--project"], "--out takes a value"],
    [["trace", "one", "two"], 'did not expect "two"'],
  ])("%j gets a sentence", (args, sentence) => {
    expect(space.run(args)).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(sentence) });
  });

  test("missing packages get one command that a shell can take, and --version still works", () => {
    const root = freshCheckout("Ada's $plugins");
    const run = (command) => spawnSync("sh", ["-c", command], { cwd: root, env: space.env, encoding: "utf8" });
    const { status, stderr } = run("bin/afteraction backtrack");
    const [sentence, , command] = stderr.trimEnd().split("\n");

    expect([status, sentence]).toEqual([1, "afteraction: Its packages are not installed. To install them, run:"]);
    expect(run(`printf '%s|' ${command}`).stdout).toBe(`npm|ci|--ignore-scripts|--omit=dev|--prefix|${root}|`);
    expect(run("bin/afteraction --version").status).toBe(0);
  });

  test("a Node that is too old is named", () => {
    const { status, stderr } = runAfter('Object.defineProperty(process.versions, "node", { value: "18.19.0" })', []);
    expect(status).toBe(1);
    expect(stderr).toMatch(/^afteraction: Node 20 or later is needed, and .* is Node 18\.19\.0\./);
  });
});

test("a reader that closes the pipe causes no error", async () => {
  const long = story().prompt("Look around");
  for (let call = 0; call < 1000; call++) long.bash(`ls ${"folder/".repeat(100)}${call}`);
  const child = spawn(process.execPath, [LAUNCHER, "trace", long.save(), "--full"], { env: space.env });
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});

test("a slow reader gets all of a long answer, also from a pipe that does not block", async () => {
  const long = story().prompt("Look around");
  for (let call = 0; call < 1000; call++) long.bash(`ls ${"Ordner-ü/".repeat(100)}${call}`);
  // Node makes a pipe non-blocking when it opens its stream for it.
  const preload = join(space.home, "stream.cjs");
  writeFileSync(preload, "void process.stdout;");
  const args = [LAUNCHER, "trace", long.save(), "--full"];
  for (const before of [[], ["-r", preload]]) {
    const child = spawn(process.execPath, [...before, ...args], { env: space.env });
    await once(child.stdout, "readable");
    await setTimeout(200);
    expect(JSON.parse(await text(child.stdout)).calls).toHaveLength(1000);
  }
});

describe("colour", () => {
  const asTerminal = `const { hasColors } = require("node:tty").WriteStream.prototype;
    require("node:fs").Stats.prototype.isCharacterDevice = () => true;
    Object.assign(process.stdout, { isTTY: true, hasColors });`;
  const terminal = { TERM: "xterm-256color" };

  test("appears on a terminal, and adds nothing but escapes", () => {
    const { stdout } = runAfter(asTerminal, ["--help"], terminal);
    expect(stdout).toContain("\x1b[");
    expect(stripVTControlCharacters(stdout)).toBe(space.run(["--help"], { env: terminal }).stdout);
  });

  test("is left out with NO_COLOR, in JSON and in a fence", () => {
    const file = story().prompt("Run `ls`").bash("ls").save();
    const fenced = "# no heading\n```\n**no emphasis**";
    expect(runAfter(asTerminal, ["--help"], { ...terminal, NO_COLOR: "1" }).stdout).toMatch(/^Usage: /m);
    expect(JSON.parse(runAfter(asTerminal, ["trace", file, "--full"], terminal).stdout).calls).toHaveLength(1);
    expect(coloured(`\`\`\`\`text\n${fenced}\n\`\`\`\`\n# Next`)).toMatch(
      /\n# no heading\n```\n\*\*no emphasis\*\*\n.*\n.\[1m# Next/,
    );
  });
});

describe("other ways to start", () => {
  const options = { cwd: space.project, env: space.env, encoding: "utf8" } as const;

  test("through a symbolic link", () => {
    const link = join(space.home, "aa");
    symlinkSync(LAUNCHER, link);
    expect(spawnSync(link, ["trace", "--help"], options).stdout).toContain("Usage: afteraction trace");
  });

  test("a script under tsx prints what it prints under the launcher", () => {
    const file = story().prompt("Test").fails("npm test", "1 failing").bash("npm test").save();
    const tsx = join(ROOT, "node_modules", ".bin", "tsx");
    const { stdout } = spawnSync(tsx, [join(ROOT, "scripts", "backtrack.ts"), file], options);
    expect(stdout).toContain("Backtrack Analysis");
    expect(stdout).toBe(space.run(["backtrack", file]).stdout);
  });
});
