// Folders that go when the test file, or the sample, has run.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), "afteraction-test-")));

/** An empty one. */
export function scratchFolder() {
  return mkdtempSync(join(SCRATCH, "t"));
}

export function removeScratch() {
  rmSync(SCRATCH, { recursive: true, force: true });
}
