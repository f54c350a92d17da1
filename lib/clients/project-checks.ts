// Reads a project's task files, and tells each call which of the project's own checks it runs. The guard hook loads
// this, so it imports no parser.
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { Call, Session } from "../session/model.ts";
import { callsOf, runOf } from "../session/query.ts";
import { optionValue } from "../shell/arguments.ts";
import { echoedTasks } from "../shell/echoes.ts";
import { judgeRun } from "../shell/outcome.ts";
import { learnFrom, mayBeOwnCheck } from "../shell/own-checks.ts";
import type { Learnt } from "../shell/run.ts";
import { type Segment, segmentsIn } from "../shell/segments.ts";
import { TASK_FILES, type Task, tasksInFile } from "../shell/task-files.ts";
import { foldersOf } from "../shell/writes.ts";
import { flatMap } from "../util/collections.ts";
import { namesIn, statOf, textOf } from "../util/files.ts";
import { memoizeLatest } from "../util/memoize.ts";

type ShellCall = Pick<Call, "command" | "dialect" | "cwd"> & { output?: string };

/** The options that send a task runner to another folder. */
const FOLDER_OPTIONS = "-C --dir --cwd --prefix --directory";
/** A larger task file was generated. */
const MAX_FILE_BYTES = 200_000;
const MAX_FOLDERS = 200;
const MAX_LINES = 40;
/** Where Claude Code makes the worktrees that it later removes. */
const NESTED_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/;

/** Sets `learnt` on a session's calls. A check that is now known may show a failure that a pipe had hidden. */
export function learnChecks(session: Session): Session {
  const learn = checkLearner();
  for (const call of callsOf(session)) {
    if (!call.command || call.own) continue;
    call.learnt = learn(call, session.cwd);
    if (call.learnt && call.outcome === "ok" && judgeRun(runOf(call)) === "failed") {
      call.outcome = "failed";
      call.hidden = !call.exitUnknown;
    }
  }
  return session;
}

/** Takes calls in their order. What a runner has echoed in a folder comes before the files, which may have changed since. */
export function checkLearner(): (call: ShellCall, start?: string) => Learnt | undefined {
  const known = new Map<string, Task[]>();
  return (call, start) => {
    const segments = segmentsIn(call);
    const candidates = segments.filter(mayBeOwnCheck);
    if (candidates.length === 0) return undefined;
    const folders = foldersOf(segments, call.cwd ?? start ?? "");
    const echoed = echoedTasks(segments, call.output ?? "");
    const learnt = flatMap(candidates, (segment) => {
      const folder = folderOf(segment, folders.get(segment) ?? "");
      const tasks = echoed.reduce(withEcho, known.get(folder) ?? tasksAround(folder));
      known.set(folder, tasks);
      return learnFrom(tasks, segment);
    });
    return learnt.length > 0 ? learnt : undefined;
  };
}

function folderOf(segment: Segment, folder: string): string {
  const named = optionValue(segment, FOLDER_OPTIONS);
  return named && isAbsolute(folder) ? resolve(folder, named) : folder;
}

/** The same list where the echo is no news, so that what was worked out from it is kept. */
function withEcho(tasks: Task[], echo: Task): Task[] {
  const earlier = tasks.find(({ source, name }) => source === echo.source && name === echo.name);
  if (!earlier) return [echo, ...tasks];
  if (echo.partial && !earlier.partial) return tasks;
  const lines = echo.partial ? [...new Set([...earlier.lines, ...echo.lines])].slice(0, MAX_LINES) : echo.lines;
  if (String(lines) === String(earlier.lines) && !echo.partial === !earlier.partial) return tasks;
  return [{ ...echo, lines, needs: earlier.needs }, ...tasks.filter((task) => task !== earlier)];
}

/** Those of a folder, then of each above it in its repository. A folder that is gone has none. */
const tasksAround = memoizeLatest(MAX_FOLDERS, (recorded: string): Task[] => {
  const start = statOf(recorded) ? recorded : recorded.replace(NESTED_WORKTREE, "");
  if (!isAbsolute(start) || !statOf(start)) return [];
  const found: Task[][] = [];
  for (let folder = start; ; folder = dirname(folder)) {
    const names = namesIn(folder);
    found.push(tasksIn(folder, names));
    if (names.includes(".git")) return nearest(found);
    if (folder === dirname(folder)) return found[0] ?? [];
  }
});

/** A runner reads only the nearest file of its kind. Those further up still show which programs are checks. */
function nearest(levels: Task[][]): Task[] {
  const seen = new Set<Task["source"]>();
  return flatMap(levels, (tasks) => {
    const usable = tasks.map((task): Task => (seen.has(task.source) ? { ...task, source: "hook" } : task));
    for (const { source } of tasks) seen.add(source);
    return usable;
  });
}

function tasksIn(folder: string, names: string[]): Task[] {
  return Object.keys(TASK_FILES).flatMap((path) => {
    const file = join(folder, path);
    const stats = names.includes(path.split("/", 1)[0] ?? "") ? statOf(file) : undefined;
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? tasksInFile(path, textOf(file) ?? "") : [];
  });
}
