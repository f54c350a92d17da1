import { describe, expect, it } from "vitest";
import { causeKeyOf } from "../../../lib/features/patterns/cause-key.ts";

const keyOf = (line: string, check = false, program = "tool") => causeKeyOf(line, { program, check });

describe("the same cause", () => {
  it.each([
    [
      "fatal: The current branch cart has no upstream branch.",
      "fatal: The current branch fix/tax-2 has no upstream branch.",
    ],
    [
      "src/a.ts:3:9: unused variable is never read (no-unused)",
      "lib/b.ts:71:2: unused variable is never read (no-unused)",
    ],
    [
      "Error: Cannot find module 'left-pad' from 'src/a.js'",
      "Error: Cannot find module 'left-pad' from 'lib/deep/b.js'",
    ],
    ["Error: connect ECONNREFUSED 127.0.0.1:5432 after 31ms", "Error: connect ECONNREFUSED 127.0.0.1:5432 after 1.2s"],
    ["fatal: unable to read tree 3fa91c07d2", "fatal: unable to read tree 99b0e41aa7c3"],
    ["bash: line 1: bundle: command not found", "/bin/bash: line 12: bundle: command not found"],
    ["[lint:go] 2026-03-02T10:00:00Z license header is absent", "license header is absent"],
    ["error: this loop never loops --> src/cart.rs:3:9", "error: this loop never loops"],
    ["zsh: no matches found: docs/*.md", "(eval):1: no matches found: api/items?page=2"],
    ["fatal: pathspec 'a.md' did not match any files", "fatal: pathspec 'src/b.ts' did not match any files"],
    ["Would reformat: cart.py", "Would reformat: shop/tax.py"],
    [
      'Post "https://a.test/x": tls: handshake timed out',
      'failed to list: Get "https://a.test/y": tls: handshake timed out',
    ],
    ["thread 'a' (1) panicked at a.rs:1:1: the till is shut", "thread 'b' (2) panicked at b.rs:2:2: the till is shut"],
    ["at src/a.ts format × Formatter disagrees", "lib/b.ts format × Formatter disagrees"],
    ["cannot lock /tmp/build-81x/lock right now", "cannot lock /tmp/build-7qq/lock right now"],
  ])("%s", (one, other) => {
    expect(keyOf(one)).toBeDefined();
    expect(keyOf(one)).toBe(keyOf(other));
  });
});

describe("different causes", () => {
  it.each([
    ["ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'numpy'"],
    ["bash: bundle: command not found", "bash: poetry: command not found"],
    ["Failed due to the following issue: `name` is missing", "Failed due to the following issue: `size` is missing"],
    ["Request was turned down with status 404", "Request was turned down with status 503"],
    [
      "a.ts(3,1): error TS2322: Type 'A' is not assignable to type 'B'.",
      "a.ts(3,1): error TS2322: Type 'C' is not assignable to type 'D'.",
    ],
  ])("%s", (one, other) => {
    expect(keyOf(one)).not.toBe(keyOf(other));
  });

  it("tells a bare complaint apart by its program", () => {
    expect(keyOf("Permission denied", false, "ssh")).not.toBe(keyOf("Permission denied", false, "rm"));
  });
});

it.each([
  "FAIL",
  "12 tests, 3 failures",
  'error: script "lint" exited with code 1',
  "make: *** [Makefile:12: test] Error 2",
  "Traceback (most recent call last):",
  "Found 4 errors in 2 files.",
  "husky - pre-commit script failed (code 1)",
  "AssertionError: expected 3 to be 4",
  "error: expect(received).toBeNull() Received: undefined",
  "error[E0308]: mismatched types --> src/cart.rs:3:9",
  "error: failed to push some refs to 'shop'",
])("finds no cause in %s", (line) => {
  expect(keyOf(line, true)).toBeUndefined();
});
