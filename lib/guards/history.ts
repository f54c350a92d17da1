// A project's sessions, one at a time, as guards would have met them.

import type { Progress } from "../history/job.ts";
import { originalsFirst } from "../history/originals-first.ts";
import { sumCoverage } from "../session/coverage.ts";
import type { Coverage, Placed, Session } from "../session/model.ts";
import { stepsOf } from "../session/query.ts";
import { transcriptsOf } from "../sources/catalog.ts";
import { checkoutsOf, projectOf } from "../sources/project.ts";
import type { Transcript } from "../sources/source.ts";
import type { Host } from "../store/host.ts";
import { count } from "../text/format.ts";
import { type Recording, recordingOf } from "./fires.ts";

export interface Visit extends Recording {
  /** False for what a fork shares with a session that was visited before. */
  isNew(place: Placed): boolean;
  /** It holds a call that is new and not afteraction's own. */
  holdsWork: boolean;
}

export interface HistoryOptions {
  /** Only the transcripts that were written at or after this time. */
  since?: number;
  /** Sessions that have been read already, and that count whether or not they are the project's. */
  including?: Session[];
  onProgress?: Progress;
}

/** Only one session is held at a time. Returns what was read. */
export function visitHistory(host: Host, options: HistoryOptions, visit: (visit: Visit) => void): Coverage {
  const { since = 0, including = [], onProgress } = options;
  const project = projectOf(host.cwd);
  const checkouts = checkoutsOf(project);
  const read: Coverage[] = [];
  const seen = new Set<string>();
  const isNew = (place: Placed): boolean => !seen.has(keyOf(place));
  const take = (session: Session): void => {
    const steps = stepsOf(session);
    const holdsWork = steps.some(({ calls }) => calls.some((call) => !call.own && isNew(call)));
    visit({ ...recordingOf(session, checkouts), isNew, holdsWork });
    for (const step of steps) for (const place of [step, ...step.calls, ...step.remarks]) seen.add(keyOf(place));
    for (const event of session.events) seen.add(keyOf(event));
    read.push(session.coverage);
  };

  const transcripts: Transcript[] = [];
  for (const transcript of transcriptsOf(host, project)) {
    if (transcript.modifiedAt < since) break;
    transcripts.push(transcript);
  }
  let unreadable = 0;
  for (const session of originalsFirst(transcripts, { known: including, onProgress })) {
    if (session) take(session);
    else unreadable++;
  }
  const outside = new Map(including.map((session) => [session.file, session]));
  for (const { file } of transcripts) outside.delete(file);
  for (const session of outside.values()) take(session);
  const coverage = sumCoverage(read);
  if (unreadable) coverage.warnings.push(`${count(unreadable, "transcript")} could not be opened.`);
  return coverage;
}

// A fork's copies keep the id and the time of their records.
function keyOf({ uuid, at }: Placed): string {
  return `${at} ${uuid}`;
}
