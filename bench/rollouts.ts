// A Codex history of any length, made of one recorded session with new ids and an hour between the copies.
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { idInName } from "../lib/clients/codex/rollouts.ts";
import { RECORDED_IN, RECORDINGS, type Site } from "./site.ts";

const RECORDING = join(RECORDINGS, "codex", "a-clean-direct");
/** The recordings leave out the client's instructions, which make up most of a real rollout's first line. */
const INSTRUCTIONS = { recorded: "[client text removed]", real: "word ".repeat(4000) };
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
const HOUR_MS = 3_600_000;

/** Adds a session for each of these folders, the oldest first. */
export function writeRollouts(site: Site, startFolders: string[]): void {
  const file = readdirSync(RECORDING, { recursive: true, encoding: "utf8" }).find((path) => idInName(basename(path)));
  const recordedId = idInName(basename(file ?? "")) ?? "";
  const text = readFileSync(join(RECORDING, file ?? ""), "utf8").replace(INSTRUCTIONS.recorded, INSTRUCTIONS.real);
  const recordedAt = Date.parse(text.match(TIME)?.[0] ?? "");
  for (const [index, startFolder] of startFolders.entries()) {
    const began = new Date(Date.parse("2020-01-01T09:00:00Z") + index * HOUR_MS);
    const id = randomUUID();
    const time = began.toISOString().slice(0, 19).replaceAll(":", "-");
    const day = time.slice(0, 10).split("-");
    const copy = join(dirname(site.config), ".codex", "sessions", ...day, `rollout-${time}-${id}.jsonl`);
    const later = (at: string): string => new Date(Date.parse(at) - recordedAt + began.getTime()).toISOString();
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, text.replaceAll(recordedId, id).replaceAll(RECORDED_IN, startFolder).replace(TIME, later));
    const ended = new Date(began.getTime() + HOUR_MS / 2);
    utimesSync(copy, ended, ended);
  }
}
