import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { namesIn } from "../store/files.ts";
import { stampOf } from "../store/sealed.ts";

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

function stampOfTree(path: string): string {
  if (/\.(?:ts|json)$/.test(path)) return stampOf(path);
  return namesIn(path)
    .map((name) => stampOfTree(`${path}/${name}`))
    .join();
}
