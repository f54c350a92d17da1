// What a long history adds to `backtrack --last`, whether it belongs to one project or to many.
import { dirname } from "node:path";
import { count, number } from "../lib/util/format.ts";
import { afteraction, sideBySide } from "./measure.ts";
import type { Benchmark } from "./result.ts";
import { writeRollouts } from "./rollouts.ts";
import { newSite, type Site } from "./site.ts";
import { writerFor } from "./transcripts.ts";

const LAST_SESSION_BYTES = 500_000;

/** Adds a session for each of these folders, the oldest first. */
type WriteHistory = (site: Site, startFolders: string[]) => void;

function writeTranscripts(site: Site, startFolders: string[]): void {
  const writers = new Map([...new Set(startFolders)].map((project) => [project, writerFor({ ...site, project })]));
  for (const [index, project] of startFolders.entries()) {
    writers.get(project)?.session(index === startFolders.length - 1 ? LAST_SESSION_BYTES : 1);
  }
}

function lastOf(kind: string, write: WriteHistory): Benchmark {
  return ({ scratch, timing, scale }) => {
    const among = (sessions: number, projects: number) => {
      const site = newSite(scratch);
      const folderOf = (project: number): string => (project ? `${dirname(site.project)}/p${project}` : site.project);
      write(site, Array.from({ length: sessions }, (_, age) => folderOf(age % projects)).reverse());
      return afteraction(site, "backtrack", "--last");
    };
    const many = Math.round(10_000 * scale);
    return [1, 100].map((projects) => {
      const [crowded, sparse] = sideBySide(among(many, projects), among(10, 1), timing);
      const extra = crowded.ms - sparse.ms;
      return {
        work: `\`backtrack --last\` among ${count(many, kind)} of ${count(projects, "project")}`,
        figure: `${number(extra)} ms more than among 10`,
        detail: `${number(crowded.ms)} ms, ${number(sparse.ms)} ms`,
      };
    });
  };
}

export const lastOfClaude = lastOf("transcript", writeTranscripts);
export const lastOfCodex = lastOf("Codex rollout", writeRollouts);
