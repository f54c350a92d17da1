// Writing a report to its file, and what `afteraction report` prints about it.
import { closeSync, lstatSync, openSync, readSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import type { Target } from "../../clients/target.ts";
import { coverageSchema, documentText, sessionJson, sessionSchema } from "../../output/json.ts";
import { blocks, code } from "../../output/markdown.ts";
import { coverageLine, sessionLine } from "../../output/session-frame.ts";
import type { Coverage } from "../../session/model.ts";
import { namesIn, statOf } from "../../util/files.ts";
import { fileSize } from "../../util/format.ts";
import { expandHome, type Host } from "../../util/host.ts";
import { cacheFolder, removeQuotingFile, writeQuotingFile } from "../../util/private-files.ts";
import { replaceFile } from "../../util/replace-file.ts";
import { UserError } from "../../util/user-error.ts";
import { SIGNATURE } from "./page.ts";

/** Reports quote transcripts and can be made again, so only the latest stay in the cache. */
const MAX_KEPT = 20;
const MAX_NAME = 80;

export interface ReportFile {
  text: string;
  name: string;
  /** Those that it quotes. */
  transcripts: string[];
}

const MAX_PATH = 4096;

export interface Written {
  file: string;
  bytes: number;
  /** What it is a picture of: a session, or else the project in a folder. */
  target?: Target;
  project?: string;
  coverage: Coverage;
}

const writtenSchema = z.object({
  kind: z.literal("afteraction.report/1"),
  file: z.string(),
  bytes: z.number(),
  session: sessionSchema.optional(),
  project: z.string().optional(),
  coverage: coverageSchema,
});

/** Writes a report to `out`, or under `name` into the user's cache folder, and returns its path. */
export function saveReport({ text, name, transcripts }: ReportFile, out: string | undefined, host: Host): string {
  const folder = join(cacheFolder(host), "reports");
  const file =
    out === undefined
      ? join(folder, `${name.replace(/[^\w-]/g, "-").slice(0, MAX_NAME)}.html`)
      : resolve(host.cwd, expandHome(out, host.home));
  if (statOf(file)?.isDirectory()) throw new UserError(`${file} is a folder. Give --out the name of a file.`);
  try {
    if (lstatSync(file, { throwIfNoEntry: false }) && !isReport(file)) {
      throw new UserError(`${file} exists and is not an afteraction report, so it stays. Give --out another name.`);
    }
    if (out === undefined) {
      writeQuotingFile(file, text, transcripts);
      dropOldReports(folder);
    } else replaceFile(file, text);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code ? new UserError(`${file} cannot be written (${code}). Give --out a file that can.`) : error;
  }
  return file;
}

export function writtenJson({ target, ...facts }: Written): string {
  const session = target && sessionJson(target.session);
  return documentText(writtenSchema, { kind: "afteraction.report/1", session, ...facts });
}

export function writtenMarkdown({ file, bytes, target, project = "", coverage }: Written): string {
  return blocks(
    target ? sessionLine(target) : `Project ${code(project, MAX_PATH)}`,
    `Wrote ${code(file, MAX_PATH)} (${fileSize(bytes)}). Open it in a browser:`,
    pathToFileURL(file).href,
    "It quotes transcripts. Known kinds of secret are redacted; read it before you share it.",
    coverageLine(coverage),
  );
}

function isReport(file: string): boolean {
  if (!statOf(file)?.isFile()) return false;
  const start = Buffer.alloc(SIGNATURE.length);
  const handle = openSync(file, "r");
  readSync(handle, start);
  closeSync(handle);
  return start.toString() === SIGNATURE;
}

function dropOldReports(folder: string): void {
  const writtenAt = (file: string): number => statOf(file)?.mtimeMs ?? 0;
  const reports = namesIn(folder)
    .map((name) => join(folder, name))
    .filter(isReport)
    .sort((a, b) => writtenAt(b) - writtenAt(a));
  for (const file of reports.slice(MAX_KEPT)) removeQuotingFile(file);
}
