// People who move a project rename or copy its folder of transcripts to match. But a transcript that names another
// folder can also be another project's: the client refiles a session after a `/cd`, and `a-b` shares a slug with `a/b`.
import { basename, dirname, join } from "node:path";
import { stampOf } from "../../util/checked-file.ts";
import { statOf } from "../../util/files.ts";
import { earlyRecord, lastRecord } from "../json-lines.ts";
import { unlessUnreadable } from "../listing.ts";
import { checkoutsOf, membershipOf, type Project } from "../project.ts";
import { timeOf } from "../values.ts";
import { sessionNamesIn, slugOf } from "./transcripts.ts";

interface Start {
  folder: string;
  at: number;
}

/** Of the folder last asked about, since its transcripts are asked about in a row. */
let known = { stamp: "", starts: [] as Start[] };

export function wasStartedIn(project: Project, file: string, folder: string): boolean {
  const slug = basename(dirname(file));
  if (slug === slugOf(folder) || !checkoutsOf(project).some((checkout) => slugOf(checkout) === slug)) return false;
  // A move leaves nothing behind, or else the original of a copy.
  const origin = join(dirname(dirname(file)), slugOf(folder));
  if (statOf(origin) && !statOf(join(origin, basename(file)))) return false;

  const belongs = membershipOf(project);
  const natives = startsIn(dirname(file)).filter((start) => slugOf(start.folder) === slug);
  const startedAt = startOf(file)?.at ?? 0;
  // Where another folder has this slug, that may be the one that moved. And nobody works in the new place before a move.
  if (natives.some((start) => !belongs(start.folder) || start.at < startedAt)) return false;
  return !lastRecord(file, ({ type }) => type === "relocated");
}

function startsIn(folder: string): Start[] {
  const stamp = `${folder} ${stampOf(folder)}`;
  if (stamp !== known.stamp) {
    known = { stamp, starts: sessionNamesIn(folder).flatMap((name) => startOf(join(folder, name)) ?? []) };
  }
  return known.starts;
}

function startOf(file: string): Start | undefined {
  const first = unlessUnreadable(() => earlyRecord(file, ({ cwd }) => typeof cwd === "string"));
  return first && { folder: String(first.cwd), at: timeOf(first.timestamp) || Infinity };
}
