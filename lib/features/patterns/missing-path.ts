import { posix } from "node:path";
import type { Call } from "../../session/model.ts";

const PATH = String.raw`["'‘\x60]?([^\s"'‘’\x60:]{1,300})["'’\x60]?`;

/** How programs say that a path is not there. */
const SAYS_MISSING = [
  `(?:path|directory) does not exist: ${PATH}`,
  `ENOENT: no such file or directory, \\w+ ${PATH}`,
  `no such file or directory: ${PATH}`,
  `${PATH}: (?:\\[Errno 2\\] )?no such file or directory`,
  `cannot find path ${PATH} because`,
].map((source) => new RegExp(`(?<![^\\s:])${source}`, "i"));

/**
 * The path that a failed call looked for in vain, as it was written. Only its `cause` is read: further down in the
 * output, a missing file is one complaint among others.
 */
export function missingPathOf(call: Call, cause: string): string | undefined {
  if (call.kind !== "shell" && (call.reason !== "file-not-found" || /EISDIR/.test(call.output))) return undefined;
  return call.file ?? SAYS_MISSING.map((wording) => wording.exec(cause)?.[1]?.replace(/(?<=\w)\.$/, "")).find(Boolean);
}

/** A path and the folders that it lies in, the nearest first. */
export function withAncestors(path: string): string[] {
  const parts = posix.normalize(path.replaceAll("\\", "/")).replace(/\/$/, "").split("/");
  return parts.map((_, index) => parts.slice(0, parts.length - index).join("/")).filter(Boolean);
}
