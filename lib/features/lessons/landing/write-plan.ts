// Writing a plan: under the locks, after any killed run has been cleared up, with a yes, and all of it or nothing.
import { join } from "node:path";
import { runningAgent } from "../../../clients/registry.ts";
import { instructionPlace, nameOf } from "../../../instructions/patch/place.ts";
import { destinationOf, isWithin, isWritable, namesIn } from "../../../util/files.ts";
import { hashOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import { LESSONS_FOLDER } from "../../../util/lesson-folder.ts";
import { withLock } from "../../../util/lock.ts";
import {
  removeEmptyStandIns,
  stateFolders,
  userStateFolder,
  writableStateFolder,
} from "../../../util/private-files.ts";
import { attempt } from "../../../util/problems.ts";
import {
  isHalfMade,
  journaledFiles,
  type Recovery,
  recover,
  removeEmptyFolders,
  type Unrestored,
  WriteError,
  writeAll,
} from "../../../util/transaction.ts";
import { UserError } from "../../../util/user-error.ts";
import { howToRunByHand, type Request, requireApproval } from "./approval.ts";
import type { Plan } from "./plan.ts";

const NAME_DIGITS = 16;

const CAUSES: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "your disk quota is used up",
  EROFS: "it is read-only here",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EBUSY: "it is in use, or mounted",
  ENOTDIR: "a part of its path is no folder",
  EEXIST: "a part of its path is no folder",
};
const FULL = /^(?:ENOSPC|EDQUOT)$/;

/** `args` are the launcher's, for telling the person how to run the command where an agent cannot. */
export function writePlan<Made extends Plan & { request: Request }>(
  checkout: string,
  args: string[],
  host: Host,
  makePlan: () => Made,
): Made {
  const recoveries: string[] = [];
  const name = (file: string): string => nameOf(file, checkout, host) || file;
  const work = (journals: string): Made => {
    const needed = recoveryNeeded(checkout, host);
    if (needed) requireApproval(needed.request, host, args);
    for (const journal of journalsOf(checkout, host)) recoveries.push(...recoveryNotes(recover(journal), name));
    if (needed && runningAgent(host)) throw new UserError("Now run the command again, for the change itself.");
    const plan = makePlan();
    if (plan.writes.length) {
      requireApproval(plan.request, host);
      writeAll(plan.writes, join(journals, `journal-${hashOf(checkout, NAME_DIGITS)}.json`));
    }
    removeEmptyFolders(plan.folders);
    return { ...plan, notes: [...recoveries, ...plan.notes] };
  };
  try {
    if (!isWritable(checkout)) throw new WriteError(checkout, undefined);
    const journals = join(writableStateFolder(host, checkout), "journals");
    // The first lock is for the user's own files, which every project may write.
    return withLock(journals, () => withLock(join(checkout, ".afteraction"), () => work(journals)));
  } catch (error) {
    const failure =
      error instanceof Error && "syscall" in error && "path" in error ? new WriteError(`${error.path}`, error) : error;
    const message = failure instanceof WriteError ? failureText(failure, args, host, name) : undefined;
    if (message === undefined && !(error instanceof UserError)) throw error;
    throw new UserError([...recoveries, message ?? (error as UserError).message].join("\n"));
  } finally {
    removeEmptyStandIns(host);
  }
}

/** What a killed run left half made. It must be taken back before any plan is made, and that is a change too. */
export function recoveryNeeded(checkout: string, host: Host): { files: string[]; request: Request } | undefined {
  const files = journalsOf(checkout, host).filter(isHalfMade).flatMap(journaledFiles);
  const names = files.map((file) => nameOf(file, checkout, host));
  return files.length ? { files: names, request: { checkout, args: [], content: files } } : undefined;
}

/** For reports, whose view of the project is off until then. */
export function halfMadeWarning(checkout: string, host: Host): string[] {
  const warning = "An `apply` or `undo` here was cut off half-way. Run it again, and it first takes that half back.";
  return recoveryNeeded(checkout, host) ? [warning] : [];
}

/** Every transaction writes or deletes a lesson, which tells whose it is. */
function journalsOf(checkout: string, host: Host): string[] {
  const lessons = destinationOf(join(checkout, LESSONS_FOLDER));
  // A sandboxed command can write a stand-in, so a journal there counts only for files that afteraction may write.
  const mayWrite = (file: string): boolean =>
    [lessons, join(checkout, ".wrangler")].some((folder) => isWithin(folder, destinationOf(file))) ||
    attempt([], file, () => instructionPlace(file, checkout, host)) !== undefined;
  return stateFolders(host).flatMap((state) => {
    const folder = join(state, "journals");
    const names = isWritable(folder) ? namesIn(folder).filter((name) => /^journal.*\.json$/.test(name)) : [];
    return names
      .map((name) => join(folder, name))
      .filter((journal) => {
        const files = journaledFiles(journal);
        return (
          files.some((file) => isWithin(lessons, file)) && (state === userStateFolder(host) || files.every(mayWrite))
        );
      });
  });
}

function recoveryNotes({ finished, restored, changedSince }: Recovery, name: (file: string) => string): string[] {
  const lead = "An earlier `apply` or `undo` here was cut off";
  if (finished) return [`${lead} after its last write, so its change stands.`];
  return [
    restored.length ? `${lead} half-way. Its writes to ${restored.map(name).join(", ")} were taken back.` : `${lead}.`,
    ...changedSince.map((one) => `${name(one.file)} has changed since, and was left as it is.${originalText(one)}`),
  ];
}

function failureText(
  { file, cause, lasting }: WriteError,
  args: string[],
  host: Host,
  name: (file: string) => string,
): string {
  const code = (cause as NodeJS.ErrnoException | undefined)?.code ?? "";
  const problem = `${name(file)} cannot be written: ${CAUSES[code] ?? (code || "it is read-only here")}`;
  const outcome = lasting.length
    ? [`${problem}.`, ...lasting.map((one) => `${name(one.file)} could not be put back.${originalText(one)}`)].join(" ")
    : `Nothing was changed, since ${problem}.`;
  if (FULL.test(code)) return `${outcome} Free some space and try again.`;
  if (!runningAgent(host)) return `${outcome} Make it writable and try again.`;
  return (
    `${outcome} If the client's sandbox is on, that is the cause: it protects skills, commands, agents and all that ` +
    `lies outside the working folder. ${howToRunByHand(args, host)}`
  );
}

function originalText({ original }: Unrestored): string {
  return original ? ` What it held before is in ${original}.` : "";
}
