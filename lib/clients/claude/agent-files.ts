// Where subagent files lie: in `<session>/subagents/`, at any depth and sometimes under another project's folder, or,
// for 2.0 clients, beside the sessions.
import { basename, dirname, join } from "node:path";
import { entriesIn, namesIn, statOf } from "../../util/files.ts";
import { earlyRecord, unlessUnreadable } from "../files.ts";

const MAX_DEPTH = 4;
/** A session that was continued carries its predecessors' ids. */
const MAX_SESSION_IDS = 20;
const AGENT_FILE = /^agent-([\w-]+)\.jsonl$/;

export interface AgentFiles {
  /** The `subagents` folders found so far. */
  folders: string[];
  byId: Map<string, string>;
  /** Looks further afield if it must. */
  find(id: string): string | undefined;
  /** Adds every file beside the session that names it. This opens them all, so it is for when an id is unknown. */
  addNeighbours(): void;
}

/** Adds to `searched` the folders where a new subagent's file would appear. */
export function agentFilesOf(sessionFile: string, sessionIds: Iterable<string>, searched: string[]): AgentFiles {
  const home = dirname(sessionFile);
  const names = new Set([basename(sessionFile, ".jsonl"), ...[...sessionIds].slice(-MAX_SESSION_IDS)]);
  const folders: string[] = [];
  const byId = new Map<string, string>();
  let searchedElsewhere = basename(dirname(home)) !== "projects";

  function addFolder(folder: string, depth: number): void {
    searched.push(folder);
    for (const entry of entriesIn(folder)) {
      const id = AGENT_FILE.exec(entry.name)?.[1];
      if (id && !byId.has(id)) byId.set(id, join(folder, entry.name));
      else if (entry.isDirectory() && depth < MAX_DEPTH) addFolder(join(folder, entry.name), depth + 1);
    }
  }

  function addProjectFolder(projectFolder: string): void {
    for (const name of names) {
      const folder = join(projectFolder, basename(name), "subagents");
      if (folders.includes(folder) || (projectFolder !== home && !statOf(folder))) continue;
      folders.push(folder);
      addFolder(folder, 0);
    }
  }

  function find(id: string): string | undefined {
    const beside = `agent-${id}.jsonl`;
    if (!byId.has(id) && AGENT_FILE.test(beside) && statOf(join(home, beside))) byId.set(id, join(home, beside));
    if (!byId.has(id) && !searchedElsewhere) {
      searchedElsewhere = true;
      for (const name of namesIn(dirname(home))) addProjectFolder(join(dirname(home), name));
    }
    return byId.get(id);
  }

  function addNeighbours(): void {
    for (const name of namesIn(home)) {
      const id = AGENT_FILE.exec(name)?.[1];
      if (!id || byId.has(id) || !statOf(join(home, name))?.isFile()) continue;
      const first = unlessUnreadable(() => earlyRecord(join(home, name), (record) => "sessionId" in record));
      if (typeof first?.sessionId === "string" && names.has(first.sessionId)) byId.set(id, join(home, name));
    }
  }

  addProjectFolder(home);
  return { folders, byId, find, addNeighbours };
}
