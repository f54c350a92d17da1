import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { nameOf } from "../../lib/instructions/patch/place.ts";
import { relativePath } from "../../lib/session/query.ts";
import { ifWritable } from "../../lib/util/files.ts";
import { nativePath, pathBelow } from "../../lib/util/paths.ts";
import { scratchFolder, workspace } from "../support/workspace.ts";

it.each([
  ["/srv/shop", "/srv/shop/src/a.js", "src/a.js"],
  ["/srv/shop/", "/srv/shop", ""],
  ["/", "/srv", "srv"],
  ["/srv/shop", "/srv/shop2/a.js", undefined],
  ["/srv/shop", "/srv", undefined],
  ["/srv/shop", "/srv/Shop/a.js", undefined],
  ["/srv/shop", "/srv/shop\\old/a.js", undefined],
  ["/c/shop", "/mnt/c/shop/a.js", undefined],
  ["C:\\shop", "c:/SHOP/Src\\a.js", "Src\\a.js"],
  ["C:\\shop", "/c/shop/a.js", "a.js"],
  ["C:\\shop", "/cygdrive/c/shop", ""],
  ["/c/shop", "C:\\Shop\\a.js", "a.js"],
  ["C:\\", "\\\\?\\c:\\a.js", "a.js"],
  ["C:\\shop", "D:\\shop\\a.js", undefined],
  ["C:\\shop", "C:\\shop2\\a.js", undefined],
  ["\\\\nas\\work", "//NAS/work/a.js", "a.js"],
  ["\\\\wsl$\\Debian\\shop", "\\\\wsl$\\Debian\\Shop\\a.js", undefined],
])("below %s, %s is %j", (folder, path, expected) => expect(pathBelow(folder, path)).toBe(expected));

it("ignores case in a folder that answers to either, also under a name without letters", () => {
  const top = scratchFolder();
  mkdirSync(join(top, "shop", "2026"), { recursive: true });
  // Where the file system tells the two names apart, a link makes them one.
  ifWritable(() => symlinkSync(join(top, "shop"), join(top, "SHOP")));
  const [checkout, file] = [join(top, "shop", "2026"), join(top, "SHOP", "2026", "CLAUDE.md")];
  expect(relativePath({ cwd: checkout }, file)).toBe("CLAUDE.md");
  expect(nameOf(file, checkout, workspace().host)).toBe("CLAUDE.md");
});

it("takes Git Bash's drives for drives on Windows only", () => {
  const paths = ["/c/shop", "/c", "/code/shop", "src"];
  expect(paths.map((path) => nativePath(path, "win32"))).toEqual(["c:/shop", "c:/", "/code/shop", "src"]);
  expect(paths.map((path) => nativePath(path, "linux"))).toEqual(paths);
});
