// Seeded, so that a failure repeats. For a long search: FUZZ_RUNS=20000 FUZZ_SEED=7 npx vitest run properties
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readSession } from "../../lib/clients/catalog.ts";
import { fullTraceJson } from "../../lib/features/trace/json.ts";
import { openCitation } from "../../lib/session/citation.ts";
import type { Session } from "../../lib/session/model.ts";
import { callsOf, stepsOf } from "../../lib/session/query.ts";
import { dayAndTime } from "../../lib/util/format.ts";
import { UserError } from "../../lib/util/user-error.ts";
import { recording, scenariosOf } from "../support/recordings.ts";
import { scratchFolder } from "../support/workspace.ts";

const SEARCH = { seed: Number(process.env.FUZZ_SEED ?? 20_260_302), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const TIMEOUT_MS = Math.max(120_000, SEARCH.numRuns * 200);

// The pause lets the test runner answer its own messages during a long search.
const check = <Input>(property: fc.IAsyncPropertyWithHooks<Input>) =>
  fc.assert(
    property.beforeEach(() => setImmediate()),
    SEARCH,
  );

const scratch = join(scratchFolder(), "session.jsonl");
function read(lines: string[]) {
  writeFileSync(scratch, `${lines.join("\n")}\n`);
  return readSession(scratch);
}

/** Undefined when the file is refused with a message, which is no crash. */
function readIfAnything(lines: string[]) {
  try {
    return read(lines);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

const transcripts = new Map(
  (["claude", "codex"] as const)
    .flatMap((client) => scenariosOf(client).flatMap((scenario) => recording(client, scenario).files))
    .map((file) => [file, readFileSync(file, "utf8").trimEnd().split("\n")] as const)
    .filter(([, lines]) => lines.some((line) => /"call_id"|"tool_use"/.test(line)))
    .map(([file, lines]) => [file, { lines, whole: read(lines) }]),
);
const anyTranscript = fc.constantFrom(...transcripts.keys());
// Unbiased, since the early lines hold little.
const anyPlace = fc.noBias(fc.nat());

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom("constructor", "__proto__", "", "+275760-09-13T00:00:00Z", 1e308, -1, { toString: 1 }, [null]),
);

/** Puts another value in one place of a record, at any depth. */
function withValue(line: string, place: number, value: unknown) {
  const record = JSON.parse(line);
  const slots: [any, string][] = [];
  const collect = (holder: any) => {
    for (const key of Object.keys(holder)) {
      slots.push([holder, key]);
      if (typeof holder[key] === "object" && holder[key]) collect(holder[key]);
    }
  };
  collect(record);
  const [holder, key] = slots[place % slots.length]!;
  holder[key] = value;
  return JSON.stringify(record);
}

it("damaging any one line costs only what that line held", { timeout: TIMEOUT_MS }, () => {
  const junk = fc.fullUnicodeString().map((text) => text.replaceAll("\n", ""));
  const property = fc.asyncProperty(anyTranscript, anyPlace, anyPlace, junk, async (file, place, cut, tail) => {
    const { lines, whole } = transcripts.get(file)!;
    const index = place % lines.length;
    const line = lines[index]!;
    const damaged = read(lines.with(index, `${line.slice(0, 1 + (cut % (line.length - 2)))}\u0001${tail}`));
    expect(damaged.coverage.damaged).toBe(1);

    const outcomes = new Map(callsOf(damaged).map(({ id, outcome }) => [id, outcome]));
    const changed = callsOf(whole).filter(({ id, outcome }) => outcomes.get(id) !== outcome);
    const isInLine = (text = "") => text !== "" && line.includes(JSON.stringify(text).slice(1, -1));
    expect(changed.filter(({ id, command }) => !isInLine(id.split(".")[0]) && !isInLine(command))).toEqual([]);

    const said = new Set(damaged.human.map(({ text }) => text));
    expect(whole.human.filter(({ text, uuid }) => !said.has(text) && !isInLine(uuid))).toEqual([]);
    const remarks = (session: Session) => stepsOf(session).flatMap((step) => step.remarks);
    const kept = new Set(remarks(damaged).map(({ text }) => text));
    expect(remarks(whole).filter(({ text }) => !kept.has(text) && !isInLine(text))).toEqual([]);
  });
  return check(property);
});

it("appending to a transcript never changes an earlier citation", { timeout: TIMEOUT_MS }, () => {
  const citations = (session: Session) => [
    ...callsOf(session).map(({ id, cite }) => `${id} ${cite}`),
    ...[...session.human, ...stepsOf(session)].map(({ uuid, cite }) => `${uuid} ${cite}`),
  ];
  const property = fc.asyncProperty(anyTranscript, anyPlace, async (file, place) => {
    const { lines, whole } = transcripts.get(file)!;
    const earlier = readIfAnything(lines.slice(0, 1 + (place % lines.length)));
    fc.pre(earlier !== undefined);
    expect(citations(whole)).toEqual(expect.arrayContaining(citations(earlier)));
  });
  return check(property);
});

it("records of any shape, in any order, give a session whose citations open", { timeout: TIMEOUT_MS }, () => {
  const changes = fc.array(fc.tuple(anyPlace, anyPlace, oddValue), { minLength: 1, maxLength: 40, size: "max" });
  const moves = fc.array(fc.tuple(anyPlace, anyPlace), { maxLength: 4 });
  const property = fc.asyncProperty(anyTranscript, changes, moves, async (file, changed, moved) => {
    const lines = [...transcripts.get(file)!.lines];
    for (const [at, place, value] of changed) {
      lines[at % lines.length] = withValue(lines[at % lines.length]!, place, value);
    }
    for (const [from, to] of moved) lines.splice(to % lines.length, 0, lines[from % lines.length]!);
    const session = readIfAnything(lines);
    fc.pre(session !== undefined);
    const trace = JSON.parse(fullTraceJson(session));
    for (const { cite } of [...trace.calls, ...trace.human]) openCitation(session, cite);
    expect(dayAndTime(session.endedAt)).toMatch(/^\d{4}-|not recorded/);
  });
  return check(property);
});
