// Transcripts that the real clients wrote for scripted scenarios, each beside the truth that its script knew.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { readSession } from "../../lib/clients/catalog.ts";
import { ROOT } from "./workspace.ts";

type Recorded = "claude" | "codex";

const RECORDINGS = join(ROOT, "test", "fixtures", "recordings");

export function scenariosOf(client: Recorded) {
  return readdirSync(join(RECORDINGS, client)).sort();
}

/** `folder` is laid out as the client's config folder. `file` and `session` are of its first transcript by name. */
export function recording(client: Recorded, scenario: string) {
  const folder = join(RECORDINGS, client, scenario);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".jsonl") && !basename(file).startsWith("agent-"))
    .sort()
    .map((file) => join(folder, file));
  return {
    folder,
    files,
    file: files[0]!,
    truth: () => JSON.parse(readFileSync(join(folder, "truth.json"), "utf8")),
    session: (idPrefix = "") => readSession(files.find((file) => basename(file).includes(idPrefix))!),
  };
}
