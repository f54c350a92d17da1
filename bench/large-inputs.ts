// Inputs that are large in one dimension: a session with long outputs, and a long CLAUDE.md.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { count, fileSize } from "../lib/util/format.ts";
import { afteraction, MAX_LONG_RUNS, runOnce, sideBySide } from "./measure.ts";
import { type Benchmark, memoryOf, ratioOf } from "./result.ts";
import { newSite, type Site } from "./site.ts";
import { writerFor } from "./transcripts.ts";

const CALLS = 500;
const LINES_PER_OUTPUT = 1000;
const FAILS_EVERY = 5;
const MAX_TIMES_FULL = 2.5;

const CLAUDE_MD_BYTES = 750_000;
const MAX_PROPOSE_MIB = 256;

export const longOutputs: Benchmark = ({ scratch, timing, scale }) => {
  const site = newSite(scratch);
  const calls = Math.ceil(CALLS * scale);
  const file = sessionWithLongOutputs(site, calls);
  const measures = sideBySide(afteraction(site, "trace", file), afteraction(site, "trace", file, "--full"), {
    ...timing,
    runs: Math.min(timing.runs, MAX_LONG_RUNS),
  });
  const work = `\`trace\` on ${count(calls, "output")} of ${count(LINES_PER_OUTPUT, "line")}`;
  return [ratioOf(work, measures, "`trace --full`", MAX_TIMES_FULL)];
};

export const longInstructions: Benchmark = ({ scratch, scale }) => {
  const site = newSite(scratch);
  writerFor(site).session(1);
  let text = "# Shop\n\n## Commands\n\n";
  for (let rule = 1; text.length < CLAUDE_MD_BYTES * scale; rule++) {
    text += `- Rule ${rule}: keep the module tidy and run the checks often.\n`;
  }
  writeFileSync(join(site.project, "CLAUDE.md"), text);
  const change = { file: "CLAUDE.md", section: "Commands", add: "Install with npm, not yarn." };
  const input = JSON.stringify({ findings: [{ summary: "Used yarn", evidence: ["#1.1"], change }] });
  const measure = runOnce({ ...afteraction(site, "propose"), input });
  return [memoryOf(`\`propose\` on a CLAUDE.md of ${fileSize(text.length)}`, measure, MAX_PROPOSE_MIB)];
};

/** One turn of shell calls. Every output line holds the word "token", so redaction has to read all of them. */
function sessionWithLongOutputs(site: Site, calls: number): string {
  const file = writerFor(site).session(1);
  const lines: string[] = [];
  let parentUuid: string | null = null;
  function record(type: "user" | "assistant", message: object): void {
    const uuid = randomUUID();
    const timestamp = new Date(Date.UTC(2020, 0, 1) + lines.length * 1000).toISOString();
    const session = { sessionId: basename(file, ".jsonl"), cwd: site.project };
    lines.push(JSON.stringify({ type, uuid, parentUuid, timestamp, ...session, message: { role: type, ...message } }));
    parentUuid = uuid;
  }
  record("user", { content: "Run every job." });
  for (let job = 0; job < calls; job++) {
    const id = `toolu_${job}`;
    const use = { type: "tool_use", id, name: "Bash", input: { command: `npm run job${job}` } };
    record("assistant", { id: `msg_${job}`, model: "claude-sonnet-4-5", content: [use] });
    const failed = job % FAILS_EVERY === 0;
    const log = Array.from(
      { length: LINES_PER_OUTPUT },
      (_, line) => `line ${line} of job ${job}: token count is fine`,
    );
    const content = [...(failed ? ["Exit code 1"] : []), ...log].join("\n");
    record("user", { content: [{ type: "tool_result", tool_use_id: id, content, is_error: failed }] });
  }
  writeFileSync(file, `${lines.join("\n")}\n`);
  return file;
}
