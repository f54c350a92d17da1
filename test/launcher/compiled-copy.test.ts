import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { checkoutWithPackages } from "../support/checkout.ts";
import { story } from "../support/story.ts";
import { scratchFolder } from "../support/workspace.ts";

const GREETER = `import { word } from "../lib/word.ts";
const engine: string = new Error().stack?.includes("compiled.js") ? "compiled" : "tsx";
console.log(word, engine);`;

/** A checkout with one more subcommand, `greet`, which prints a word and how it was started. */
function installation(source = GREETER) {
  const root = checkoutWithPackages();
  const home = scratchFolder();
  const compiled = join(home, ".cache", "afteraction", "compiled");
  const write = (path, text) => fs.writeFileSync(join(root, path), text);
  write("scripts/greet.ts", source);
  write("lib/word.ts", 'export const word = "hello";');
  const files = () => fs.readdirSync(compiled, { recursive: true }).filter((name) => name.includes("greet"));
  async function greet(env = {}, ...flags) {
    const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...env } };
    const args = [join(root, "bin", "afteraction"), "greet", ...flags];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, options);
    return (stdout + stderr).trim();
  }
  return { root, home, compiled, write, greet, files, copy: () => join(compiled, files()[0]) };
}

test("a script is compiled once, privately, and again when a file that it imports changes", async () => {
  const { greet, write, copy } = installation();
  expect(await greet()).toBe("hello compiled");
  const first = fs.statSync(copy());
  expect([first.mode & 0o777, fs.statSync(dirname(copy())).mode & 0o777]).toEqual([0o600, 0o700]);

  await greet();
  expect(fs.statSync(copy()).ctimeMs).toBe(first.ctimeMs);

  write("lib/word.ts", 'export const word = "howdy";');
  expect(await greet()).toBe("howdy compiled");
});

test("bytecode that was kept after a long read serves the next run, whether that is short or long", async () => {
  const root = checkoutWithPackages();
  const home = scratchFolder();
  const transcript = (name, bytes) => {
    const session = story({ id: name, cwd: home })
      .prompt("Go")
      .say("x ".repeat(bytes / 2));
    return session.bash("ls").save(join(home, name));
  };
  const [short, long] = [transcript("short", 100), transcript("long", 7e6)];
  async function changedAfter(file) {
    const args = [join(root, "bin", "afteraction"), "trace", file];
    const { stderr } = await promisify(execFile)(process.execPath, args, { cwd: home, env: { HOME: home } });
    const compiled = join(home, ".cache", "afteraction", "compiled");
    const copy = fs.readdirSync(compiled, { recursive: true }).find((name) => name.includes("trace-"));
    return { stderr, at: fs.statSync(join(compiled, copy)).ctimeMs };
  }
  const { at } = await changedAfter(long);
  expect([await changedAfter(short), await changedAfter(long)]).toEqual(Array(2).fill({ stderr: "", at }));
});

test("first runs at the same moment all succeed and leave one copy", async () => {
  const { greet, files } = installation();
  expect(await Promise.all([1, 2, 3, 4].map(() => greet()))).toEqual(Array(4).fill("hello compiled"));
  expect(files()).toHaveLength(1);
});

test("characters outside ASCII mean in a kept copy what they mean in the source", async () => {
  const { greet } = installation(`const tick = new RegExp(String.raw\`^✓\\s‘(.)’\`, "u");
    console.log(tick.exec("✓ ‘é’")?.[1], /^[×✗]+$/.test("✗×"), /^[😀-🙏]$/u.test("🙂"), String.raw\`…\`.length, "日本 🙂");`);
  expect([await greet(), await greet()]).toEqual(Array(2).fill("é true true 1 日本 🙂"));
});

describe("a copy is replaced when it is", () => {
  const { greet, copy } = installation();
  const rewrite = (change) => (file) => fs.writeFileSync(file, change(fs.readFileSync(file)));

  test.each([
    ["empty", rewrite(() => "")],
    ["cut short", rewrite((bytes) => bytes.subarray(0, -100))],
    [
      "cut short by something that kept its time",
      (file) => {
        const { size, atime, mtime } = fs.statSync(file);
        fs.truncateSync(file, size - 100);
        fs.utimesSync(file, atime, mtime);
      },
    ],
    [
      "changed in its source",
      rewrite((bytes) => Buffer.from(bytes.toString("latin1").replaceAll("hello", "jello"), "latin1")),
    ],
    ["changed in its bytecode", rewrite((bytes) => bytes.fill(0xff, bytes.length - 200, bytes.length - 100))],
    ["writable by others", (file) => fs.chmodSync(file, 0o666)],
  ])("%s", async (_, damage) => {
    await greet();
    damage(copy());
    const damaged = fs.statSync(copy());
    expect(await greet()).toBe("hello compiled");
    expect(fs.statSync(copy()).ctimeMs).not.toBe(damaged.ctimeMs);
  });
});

test("the copies of earlier versions make way, the oldest first", async () => {
  const { greet, compiled } = installation();
  for (let version = 1; version <= 9; version++) {
    fs.mkdirSync(join(compiled, `v${version}`), { recursive: true });
    fs.utimesSync(join(compiled, `v${version}`), version, version);
  }
  await greet();
  expect(fs.readdirSync(compiled)).toEqual([expect.stringMatching(/^node-/), "v5", "v6", "v7", "v8", "v9"]);
});

test("where the cache cannot be written, as in a sandbox, the copy is kept in a private temporary folder", async () => {
  const { greet, home } = installation();
  fs.writeFileSync(join(home, ".cache"), "not a folder");
  expect(await greet()).toBe("hello compiled");
  fs.chmodSync(join(home, `afteraction-${process.getuid()}`), 0o777);
  expect(await greet()).toBe("hello tsx");
});

test("with no folder for a copy the script runs through tsx, whatever the user's own tsconfig says", async () => {
  const { greet, home } = installation();
  fs.writeFileSync(join(home, ".cache"), "not a folder");
  fs.writeFileSync(join(home, "tsconfig.json"), '{ "extends": "./missing.json" }');
  fs.writeFileSync(join(home, `afteraction-${process.getuid()}`), "not a folder");
  expect(await greet()).toBe("hello tsx");
});

test("a relative cache setting puts nothing in the user's folder", async () => {
  const { greet, home } = installation();
  expect(await greet({ XDG_CACHE_HOME: "here" })).toBe("hello compiled");
  expect(fs.readdirSync(home)).toEqual([".cache"]);
});

test.each([{}, { AFTERACTION_DEBUG: "1" }])(
  "a worker thread starts, and each file knows its own place (%j)",
  async (env) => {
    const { root, greet, write } = installation(`import { Worker } from "node:worker_threads";
    import { fileURLToPath } from "node:url";
    const script = fileURLToPath(new URL("../lib/worker.ts", import.meta.url));
    new Worker(new URL("../bin/worker.js", import.meta.url), { argv: [script] }).on("message", console.log);`);
    write("lib/word.ts", "export const word: string = import.meta.url;");
    write(
      "lib/worker.ts",
      `import { parentPort } from "node:worker_threads";
    import { word } from "./word.ts";
    parentPort?.postMessage(word);`,
    );
    expect(await greet(env)).toBe(pathToFileURL(join(root, "lib", "word.ts")).href);
  },
);
