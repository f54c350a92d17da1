// What `afteraction report` prints.
import { pathToFileURL } from "node:url";
import * as z from "zod";
import type { Target } from "../../clients/target.ts";
import { coverageSchema, documentText, sessionJson, sessionSchema } from "../../output/json.ts";
import { blocks, code } from "../../output/markdown.ts";
import { coverageLine, sessionLine } from "../../output/session-frame.ts";
import type { Coverage } from "../../session/model.ts";
import { fileSize } from "../../util/format.ts";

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
