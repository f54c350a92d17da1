import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/workspace.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The room for new objects, in MiB, of a process that has kept 150 MB of them while it read so much. */
async function newSpaceAfterReading(mib) {
  const program = `
    const { suitEngineTo } = require("./lib/sources/engine.ts");
    const kept = [];
    for (let round = 0; round < 150; round++) {
      kept.push(Array.from({ length: 20_000 }, (_, index) => ({ round, index })));
      suitEngineTo(0, (${mib} * 2 ** 20) / 150);
    }
    const space = require("node:v8").getHeapSpaceStatistics().find((each) => each.space_name === "new_space");
    console.log((space.space_used_size + space.space_available_size) / 2 ** 20);`;
  // The first flag gives every Node the limit of Node 24.
  const args = ["--max-semi-space-size=64", "--no-allocation-site-pretenuring", "--require", "tsx/cjs", "-e", program];
  const env = { PATH: process.env.PATH, HOME: scratchFolder() };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: ROOT, env });
  expect(stderr).toBe("");
  return Number(stdout);
}

test("a long read stops V8's room for new objects at 32 MiB, and a short one leaves it alone", async () => {
  expect(await newSpaceAfterReading(150)).toBeLessThan(40);
  expect(await newSpaceAfterReading(1)).toBeGreaterThan(56);
});
