import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { entriesIn, statOf } from "../store/files.ts";

/** Everything that has a say in a digest, from this folder. */
const DIGESTING_CODE = [
  ".",
  "../analysis",
  "../session",
  "../shell",
  "../sources",
  "../text",
  "../../package-lock.json",
];

/** A text that changes whenever the code behind a digest does, so that nobody has to remember to raise a number. */
export function codeVersion(): string {
  const here = fileURLToPath(new URL(".", import.meta.url));
  return DIGESTING_CODE.map((path) => stampOfTree(join(here, path))).join();
}

// Installers give every file the same made-up modification time. The time of its last change cannot be set.
function stampOfTree(path: string): string {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return `${stats?.size}:${stats?.ctimeMs}`;
  return entriesIn(path)
    .map(({ name }) => stampOfTree(join(path, name)))
    .join();
}
