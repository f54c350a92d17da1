// A JSON file that other tools write too: what we do not know stays, and what we cannot parse is not touched.
import { statOf, textOf } from "../../store/files.ts";
import type { Write } from "./gap.ts";

export interface SharedJson {
  file: string;
  /** To be changed in place. Undefined when there is no file yet, or it has a problem. */
  value?: unknown;
  problem?: string;
  indent: string;
}

export function readSharedJson(file: string): SharedJson {
  const stats = statOf(file);
  const text = stats?.isFile() ? textOf(file)?.replace(/^\ufeff/, "") : undefined;
  const indent = /^[ \t]+(?=["{])/m.exec(text?.slice(0, 200) ?? "")?.[0] ?? "  ";
  if (text === undefined) return { file, indent, problem: stats ? "cannot be read" : undefined };
  try {
    return { file, indent, value: text.trim() ? JSON.parse(text) : undefined };
  } catch {
    return { file, indent, problem: "is not valid JSON" };
  }
}

export function writeOf({ file, value, indent }: SharedJson): Write {
  return { file, content: `${JSON.stringify(value, null, indent)}\n` };
}
