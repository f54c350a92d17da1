// A long history: its first scan, and the questions that its summaries then answer.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { FORMAT, lessonSchema } from "../lib/features/lessons/lesson.ts";
import { lessonText } from "../lib/features/lessons/lesson-file.ts";
import { fileSize, number } from "../lib/util/format.ts";
import { lessonPath } from "../lib/util/lesson-folder.ts";
import { afteraction, floor, MAX_LONG_RUNS, type Process, sideBySide } from "./measure.ts";
import { type Benchmark, MAX_MIB, memoryOf, ratioOf } from "./result.ts";
import { newSite, type Site } from "./site.ts";
import { writerFor } from "./transcripts.ts";

const MB = 1e6;
/** Of the sessions in a history, repeated as often as needed: many small ones and a few large. */
const SESSION_SIZES = [0.1, 0.3, 0.1, 1, 0.5, 4, 0.2, 2, 0.1, 0.7, 12].map((size) => size * MB);
const WATCHES = [
  { on: "command", program: "yarn" },
  { on: "failure", contains: "No such file" },
  { on: "claim" },
  { on: "unverified", check: "tests", before: "stop" },
];

/** Gives its files, and a way to make one of them grow. */
function writeHistory(site: Site, bytes: number): { files: string[]; grow(): void } {
  const writer = writerFor(site);
  const files: string[] = [];
  for (let written = 0; written < bytes; ) {
    const size = SESSION_SIZES[files.length % SESSION_SIZES.length] ?? MB;
    files.push(writer.session(size));
    written += size;
  }
  const growing = files[SESSION_SIZES.indexOf(4 * MB)] ?? files[0] ?? "";
  return { files, grow: () => writer.extend(growing, 0.1 * MB) };
}

export const firstScan: Benchmark = ({ scratch, timing, scale }) => {
  const site = newSite(scratch);
  const bytes = 1000 * MB * scale;
  const { files, grow } = writeHistory(site, bytes);
  const long = { ...timing, runs: Math.min(timing.runs, MAX_LONG_RUNS) };
  const timed = (prepare: () => void) =>
    sideBySide({ ...afteraction(site, "patterns"), prepare }, floor(site, site.config), long);
  const first = timed(() => {
    for (const folder of site.kept) rmSync(folder, { recursive: true, force: true });
  });
  const work = `\`patterns\` on ${fileSize(bytes)} in ${number(files.length)} sessions, first run`;
  return [
    ratioOf(work, first, "the floor", 3.5),
    memoryOf(work, first[0], MAX_MIB),
    ratioOf("The same again, after one session grew", timed(grow), "the floor", 0.2),
  ];
};

export const summarised: Benchmark = ({ scratch, timing, scale }) => {
  const site = newSite(scratch);
  const bytes = 300 * MB * scale;
  writeHistory(site, bytes);
  for (const [index, watch] of WATCHES.entries()) landLesson(site, `lesson-${index}`, watch);
  const run = (...args: string[]): Process => afteraction(site, ...args);
  const runs: [string, Process][] = [
    [`\`lessons\` on ${fileSize(bytes)} that is summarised`, run("lessons")],
    ["A guard's replay", { ...run("propose"), input: proposalFor(site) }],
    ["`search --command`", run("search", "--command", "git commit")],
    ["`search --claim`", run("search", "--claim", "unsupported")],
    ["`search --bypassed`", run("search", "--bypassed")],
    ["`spend`", run("spend")],
    ["`said`", run("said")],
    ["`tally`", run("tally")],
  ];
  const long = { ...timing, runs: Math.min(timing.runs, MAX_LONG_RUNS) };
  return runs.map(([work, one]) => ratioOf(work, sideBySide(one, floor(site, site.config), long), "the floor", 0.3));
};

function landLesson({ project }: Site, id: string, watch: object): void {
  const facts = { format: FORMAT, id, kind: "drift", summary: "A lesson", proposal: "0a1b2c3d", finding: 1 };
  const before = { sessions: 6, chances: 6, failed: 6 };
  const lesson = lessonSchema.parse({ ...facts, landed: "2020-01-01T00:00:00Z", watch, before });
  mkdirSync(dirname(lessonPath(project, id)), { recursive: true });
  writeFileSync(lessonPath(project, id), lessonText(lesson));
}

/** A guard on `git commit`, which cites a run of it in the smallest session that has one. */
function proposalFor(site: Site): string {
  const { program, args } = afteraction(site, "search", "--command", "git commit", "--json");
  const found = execFileSync(program, args.slice(2), { cwd: site.project, env: site.env, encoding: "utf8" });
  const { sessions } = JSON.parse(found) as { sessions: { id: string; count: number; examples: { cite: string }[] }[] };
  const [session] = sessions.sort((a, b) => a.count - b.count);
  const guard = { on: "command", program: "git", args: ["commit"], action: "warn", message: "Run the tests first." };
  const evidence = [{ session: session?.id, at: session?.examples[0]?.cite }];
  return JSON.stringify({ findings: [{ summary: "Committed without testing", evidence, guard }] });
}
