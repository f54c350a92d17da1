import { cpSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT, scratchFolder } from "./workspace.ts";

/** The product as a clone has it, without packages, under a path with a space. */
export function freshCheckout(parent = "my plugins") {
  const folder = join(scratchFolder(), parent, "afteraction");
  const left = ["node_modules", ".git", "test"];
  cpSync(ROOT, folder, { recursive: true, filter: (path) => !left.includes(basename(path)) });
  return folder;
}

/** A checkout that a test may change, which borrows this one's packages. */
export function checkoutWithPackages() {
  const folder = freshCheckout("Ada's plugins");
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  return folder;
}
