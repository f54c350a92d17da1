import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { editsPath } from "../../lib/match/paths.ts";
import { ifWritable } from "../../lib/util/files.ts";
import { scratchFolder } from "../support/workspace.ts";

const isGuarded = (file: string, checkout: string) =>
  editsPath({ paths: "gen/**" }, { edits: [{ file, after: "" }] }, [checkout]);

it.each([
  ["c:\\shop\\Gen\\a.js", "C:\\Shop", true],
  ["/c/shop/gen/a.js", "C:\\shop", true],
  ["/cygdrive/c/shop/GEN/a.js", "C:\\shop", true],
  ["C:\\shop\\gen\\a.js", "/c/shop", true],
  ["\\\\?\\C:\\shop\\gen\\a.js", "C:\\shop", true],
  ["\\\\NAS\\work\\shop\\Gen\\a.js", "\\\\nas\\work\\shop", true],
  ["/d/shop/gen/a.js", "C:\\shop", false],
  ["C:\\shop2\\gen\\a.js", "C:\\shop", false],
  ["/c/shop/Gen/a.js", "/c/shop", false],
])("%s in %s is under gen/: %s", (file, checkout, expected) => expect(isGuarded(file, checkout)).toBe(expected));

it("ignores case in a folder that answers to either", () => {
  const top = join(scratchFolder(), "any-case");
  mkdirSync(join(top, "shop"), { recursive: true });
  // Where the file system tells the two names apart, a link makes them one.
  ifWritable(() => symlinkSync(join(top, "shop"), join(top, "SHOP")));
  expect(isGuarded(join(top, "Shop/Gen/a.js"), join(top, "shop"))).toBe(true);
});
