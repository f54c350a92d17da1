// The files in `.wrangler/`, which other tools write too and git merges. Each keeps its style when it is rewritten.
import { join } from "node:path";
import { lineEndOf, withLf } from "../../../instructions/patch/lines.ts";
import { statOf, textOf } from "../../../util/files.ts";

const FOLDER = ".wrangler";
export const LEDGER_FILE = `${FOLDER}/cache/gap-patterns.json`;
export const METRICS_FILE = `${FOLDER}/cache/metrics.json`;
export const ISSUES_FOLDER = `${FOLDER}/issues`;
export const COUNTER_FILE = `${ISSUES_FOLDER}/.counter`;
export const ATTRIBUTES_FILE = `${FOLDER}/.gitattributes`;

const BOM = "\ufeff";

export interface Write {
  /** Absolute. */
  file: string;
  content: string;
}

export interface SharedFile {
  file: string;
  /** With LF line ends and no BOM. Undefined when there is no file yet, or it cannot be read. */
  text?: string;
  /** Completes "The file …". */
  problem?: string;
  bom: string;
  lineEnd: string;
  indent: string;
}

export function readSharedFile(checkout: string, path: string): SharedFile {
  const file = join(checkout, path);
  const stats = statOf(file);
  const raw = stats?.isFile() ? textOf(file) : undefined;
  const bom = raw?.startsWith(BOM) ? BOM : "";
  const text = raw === undefined ? undefined : withLf(raw.slice(bom.length));
  return {
    file,
    text,
    problem: stats && raw === undefined ? "cannot be read" : undefined,
    bom,
    lineEnd: lineEndOf(/\r\n?|\n/.exec(raw ?? "")?.[0]) ?? "\n",
    indent: /^[ \t]+(?=["{])/m.exec(text ?? "")?.[0] ?? "  ",
  };
}

/** The value of a JSON text, which is undefined for an empty one. */
export function parseJson(text = ""): { value?: unknown; problem?: string } {
  try {
    return { value: text.trim() ? JSON.parse(text) : undefined };
  } catch {
    return { problem: "is not valid JSON" };
  }
}

export function rewrite({ file, bom, lineEnd }: SharedFile, text: string): Write {
  return { file, content: bom + text.replaceAll("\n", lineEnd) };
}

/**
 * The write, if any, that tells git to keep both branches' lines of our files instead of reporting a conflict. `union`
 * is built into git, so nobody has to configure it. A path that already has a line keeps that one.
 */
export function planMergeAttributes(checkout: string): Write[] {
  const attributes = readSharedFile(checkout, ATTRIBUTES_FILE);
  const { text = "", problem } = attributes;
  const missing = [LEDGER_FILE, METRICS_FILE, COUNTER_FILE]
    .map((path) => path.slice(FOLDER.length + 1))
    .filter((path) => !text.includes(path));
  if (problem || missing.length === 0) return [];
  const lines = [
    ...(text ? [text.replace(/\n$/, "")] : []),
    "# A merge keeps the lines of both branches, and afteraction adds them up.",
    ...missing.map((path) => `${path} merge=union`),
  ];
  return [rewrite(attributes, `${lines.join("\n")}\n`)];
}
