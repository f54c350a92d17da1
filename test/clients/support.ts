import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readSession } from "../../lib/clients/catalog.ts";
import type { Session } from "../../lib/session/model.ts";
import { callsOf } from "../../lib/session/query.ts";
import { scratchFolder } from "../support/workspace.ts";

export function saved(content: string | Uint8Array, name = "session.jsonl") {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}

export function readText(content: string | Uint8Array, name?: string) {
  return readSession(saved(content, name));
}

/** Each call as `subject: outcome`. */
export function outcomesOf(session: Session) {
  return callsOf(session).map(({ subject, tool, outcome }) => `${subject || tool}: ${outcome}`);
}

export function citesOf(placed: { cite: string }[]) {
  return placed.map(({ cite }) => cite);
}

/** A session without what depends on the file that held it. */
export function contentOf({ file, inputs, coverage, ...content }: Session) {
  return { ...content, damaged: coverage.damaged, unknown: coverage.unknown, warnings: coverage.warnings };
}
