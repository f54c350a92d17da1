import { execFile, execFileSync } from "node:child_process";
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { withLock } from "../../lib/util/lock.ts";
import { recover } from "../../lib/util/transaction.ts";
import { ROOT, scratchFolder } from "../support/workspace.ts";

/** Gives a function that runs the code in a process of its own, in the folder, and tells how that ended. */
function program(folder: string, code: string) {
  const outfile = join(scratchFolder(), "program.cjs");
  const contents = `import fs from "node:fs"; import { withLock } from "./lock.ts"; import { replaceFile } from "./replace-file.ts";
    import { writeAll } from "./transaction.ts"; ${code}`;
  buildSync({ stdin: { contents, resolveDir: join(ROOT, "lib/util") }, bundle: true, platform: "node", outfile });
  return () =>
    new Promise((resolve) =>
      execFile(process.execPath, [outfile], { cwd: folder, env: {} }, (error) => resolve(error?.signal ?? error)),
    );
}

test("twenty writers at once lose nothing, though they all find a killed writer's lock", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "count"), "0");
  expect(await program(folder, `withLock("count", () => process.kill(process.pid, "SIGKILL"))`)()).toBe("SIGKILL");
  expect(readdirSync(join(folder, "count.lock"))).toHaveLength(1);
  const count = program(
    folder,
    `for (let n = 0; n < 10; n++) withLock("count", () => replaceFile("count", String(+fs.readFileSync("count") + 1)))`,
  );
  expect(await Promise.all(Array.from({ length: 20 }, count))).toEqual(Array(20).fill(null));
  expect(readFileSync(join(folder, "count"), "utf8")).toBe("200");
  expect(readdirSync(folder)).toEqual(["count"]);
});

test("a living holder keeps its lock, and a failing one gives it up", () => {
  const path = join(scratchFolder(), "file");
  expect(() => withLock(path, () => withLock(path, () => "inner", 0))).toThrow("Another afteraction process holds");
  expect(withLock(path, () => "free", 0)).toBe("free");
});

test("a lock from another machine is taken over only once it is old", () => {
  const path = join(scratchFolder(), "file");
  const owner = join(`${path}.lock`, "1-0123456789ab@elsewhere");
  mkdirSync(`${path}.lock`);
  writeFileSync(owner, "");
  expect(() => withLock(path, () => "taken", 0)).toThrow("holds");
  utimesSync(owner, 0, 0);
  expect(withLock(path, () => "taken")).toBe("taken");
});

test("a link in the lock's place is not followed", () => {
  const path = join(scratchFolder(), "file");
  symlinkSync(scratchFolder(), `${path}.lock`);
  expect(() => withLock(path, () => "taken")).toThrow("is in the way");
});

test("the writes of a killed transaction are taken back, but not from a file that has changed since", async () => {
  const folder = scratchFolder();
  const at = (name: string) => join(folder, name);
  for (const name of ["changed", "deleted", "edited"]) writeFileSync(at(name), "old");
  const writes = ["changed", "deleted", "edited", "new/file", "last"].map((name) => ({
    file: at(name),
    content: name === "deleted" ? undefined : "new",
  }));
  const dies = program(
    folder,
    `const rename = fs.renameSync;
    fs.renameSync = (from, to) => (to.endsWith("last") ? process.kill(process.pid, "SIGKILL") : rename(from, to));
    writeAll(${JSON.stringify(writes)}, "journal")`,
  );
  expect(await dies()).toBe("SIGKILL");
  expect(readFileSync(at("changed"), "utf8")).toBe("new");
  writeFileSync(at("edited"), "mine");
  const { restored, changedSince } = recover(at("journal"));
  expect(restored).toEqual([at("changed"), at("deleted"), at("new/file")]);
  expect(changedSince.map(({ file, original }) => [file, readFileSync(original, "utf8")])).toEqual([
    [at("edited"), "old"],
  ]);
  expect(readdirSync(folder).filter((name) => name.startsWith("."))).toEqual([]);
  expect(["changed", "deleted", "edited"].map((name) => readFileSync(at(name), "utf8"))).toEqual([
    "old",
    "old",
    "mine",
  ]);
  expect([existsSync(at("new")), existsSync(at("journal"))]).toEqual([false, false]);
});

test.each([
  ["new and longer rules", "writeFileSync", 'options?.flag === "r+"'],
  ["new", "truncateSync", "true"],
])("a file with hard links that a kill tore on the way to %j is put back", async (content, step, when) => {
  const folder = scratchFolder();
  const [file, journal] = [join(folder, "guide"), join(folder, "journal")];
  writeFileSync(file, "old rules");
  linkSync(file, join(folder, "twin"));
  const code = `const step = fs.${step};
    fs.${step} = (file, bytes, options) => (${when} ? process.kill(process.pid, "SIGKILL") : step(file, bytes, options));
    writeAll(${JSON.stringify([{ file, content }])}, "journal")`;
  await program(folder, code)();
  expect(["old rules", content]).not.toContain(readFileSync(file, "utf8"));
  expect(recover(journal).restored).toEqual([file]);
  expect(readFileSync(join(folder, "twin"), "utf8")).toBe("old rules");
});

test("git does not see the temporary file that a kill leaves", async () => {
  const folder = scratchFolder();
  await program(
    folder,
    'fs.renameSync = () => process.kill(process.pid, "SIGKILL"); replaceFile("notes.md", "private")',
  )();
  expect(readdirSync(folder)).toHaveLength(1);
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: folder, env: { PATH: process.env.PATH } }).toString();
  expect(git("init", "--quiet") + git("status", "--porcelain")).toBe("");
});

describe("a file with hard links, on a disk that fills up", () => {
  async function fillingUp(failing: string) {
    const folder = scratchFolder();
    writeFileSync(join(folder, "guide"), "old rules");
    linkSync(join(folder, "guide"), join(folder, "twin"));
    const code = `const full = Object.assign(new Error("full"), { code: "ENOSPC" });
      const { appendFileSync, writeFileSync } = fs;
      ${failing}
      try { writeAll([{ file: fs.realpathSync("guide"), content: "new and longer rules" }], "journal"); }
      catch (error) { writeFileSync("lasting", JSON.stringify(error.lasting)); }`;
    await program(folder, code)();
    const read = (name: string) => readFileSync(resolve(folder, name), "utf8");
    return { read, lasting: JSON.parse(read("lasting")), hasJournal: existsSync(join(folder, "journal")) };
  }

  test("stays whole", async () => {
    const { read, ...rest } = await fillingUp(
      'fs.appendFileSync = (file) => { appendFileSync(file, "ong"); throw full; };',
    );
    expect([read("twin"), rest]).toEqual(["old rules", { lasting: [], hasJournal: false }]);
  });

  test("has its original kept when it cannot be put back", async () => {
    const { read, lasting, hasJournal } = await fillingUp(
      'fs.writeFileSync = (file, bytes, options) => { if (options?.flag === "r+") throw full; writeFileSync(file, bytes, options); };',
    );
    expect([read(lasting[0].original), hasJournal]).toEqual(["old rules", true]);
  });
});
