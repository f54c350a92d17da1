// Transcripts of any size, made by playing the recorded scenarios one after another with new ids and later times.
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { slugOf } from "../lib/clients/claude/transcripts.ts";
import { RECORDED_IN, RECORDINGS, type Site } from "./site.ts";

const SCENARIOS = join(RECORDINGS, "claude");
/** The others span several files or folders, or come from old clients. */
const SINGLE_FILE_SCENARIO = /^(?:[a-h]|[l-o]|j1|k1|k3)/;
/** The recordings' mock model answered at once. */
const SLOWER = 20;
const PAUSE_MS = 30_000;

const CHANGES_PER_COPY =
  /([\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}|\b(?:msg|toolu|req)_\w+|\d{4}-\d\d-\d\dT[\d:.]+Z|(?<="name":"Bash","input":\{"command":"))/;

interface Scenario {
  id: string;
  /** Fixed text, with something that changes at every odd place. */
  pieces: string[];
  start: number;
}

export interface Writer {
  /** Adds a session of at least this size, and gives its file. */
  session(bytes: number): string;
  /** Adds at least this much to a session's file. */
  extend(file: string, bytes: number): void;
}

export function writerFor({ config, project }: Site): Writer {
  const folder = join(config, "projects", slugOf(project));
  const scenarios = readScenarios(project);
  let copies = 0;
  let clock = Date.parse("2020-01-01T09:00:00Z");
  mkdirSync(folder, { recursive: true });

  function play({ id, pieces, start }: Scenario, sessionId: string): string {
    const stamp = (++copies).toString(16).padStart(8, "0");
    const began = clock + PAUSE_MS;
    const renew = (piece: string): string => {
      if (piece === id) return sessionId;
      // No two commands are the same, so that nothing remembered about one helps with the next.
      if (piece === "") return `COPY=${copies} `;
      if (piece.includes("_")) return piece + stamp;
      if (!piece.endsWith("Z")) return stamp + piece.slice(stamp.length);
      const time = began + Math.max(0, Date.parse(piece) - start) * SLOWER;
      clock = Math.max(clock, time);
      return new Date(time).toISOString();
    };
    return pieces.map((piece, place) => (place % 2 ? renew(piece) : piece)).join("");
  }

  function extend(file: string, bytes: number): void {
    for (let written = 0; written < bytes; ) {
      const text = play(scenarios[copies % scenarios.length] as Scenario, basename(file, ".jsonl"));
      appendFileSync(file, text);
      written += Buffer.byteLength(text);
    }
    utimesSync(file, new Date(clock), new Date(clock));
  }

  function session(bytes: number): string {
    const file = join(folder, `${randomUUID()}.jsonl`);
    extend(file, bytes);
    return file;
  }

  return { session, extend };
}

function readScenarios(project: string): Scenario[] {
  const names = readdirSync(SCENARIOS).filter((name) => SINGLE_FILE_SCENARIO.test(name));
  return names.sort().map((name) => {
    const folder = join(SCENARIOS, name, "projects", slugOf(RECORDED_IN));
    const file = readdirSync(folder).find((entry) => entry.endsWith(".jsonl")) ?? "";
    const text = readFileSync(join(folder, file), "utf8").replaceAll(RECORDED_IN, project);
    const start = Date.parse(/"timestamp":"([^"]+)"/.exec(text)?.[1] ?? "");
    return { id: basename(file, ".jsonl"), pieces: text.split(CHANGES_PER_COPY), start };
  });
}
