// What an agent has concluded about a project's sessions, as one private file in the state folder. It survives a move
// of the project, and can be written in a sandbox.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod";
import { recordsOf } from "../clients/known-projects.ts";
import { homeOf, type Project } from "../clients/project.ts";
import { ifWritable, jsonOf, namesIn, statOf } from "../util/files.ts";
import { checksumOf } from "../util/hash.ts";
import type { Host } from "../util/host.ts";
import { withLock } from "../util/lock.ts";
import { removeEmptyStandIns, stateFolders, writableStateFolder } from "../util/private-files.ts";
import { replaceFile } from "../util/replace-file.ts";
import { UserError } from "../util/user-error.ts";

interface Remembered {
  /** Rises with each change. */
  round: number;
  /** Those that it says anything of. */
  sessions: { id: string; startedAt: number; endedAt: number }[];
}

interface Kind<Memory> {
  /** Its folder within the state folder, and what messages call it. */
  name: string;
  schema(): z.ZodType<Memory>;
  empty(): Memory;
  without(sessions: Set<string>, memory: Memory): Memory;
}

interface ProjectMemory<Memory extends Remembered> {
  /** A sandbox leaves a copy in the checkout, and a move one under the old path. The one with most rounds is current. */
  read(project: Project, host: Host): Memory;
  /** Saves what `change` makes of the memory. If it throws, nothing is written. */
  update(project: Project, host: Host, change: (memory: Memory) => Memory): Memory;
  /**
   * Removes the sessions that pass the test, from one project or from all, and gives them. With no test, everything
   * goes, even a file that cannot be read.
   */
  forget(
    project: Project | undefined,
    host: Host,
    isForgotten?: (session: Memory["sessions"][number]) => boolean,
    dryRun?: boolean,
  ): Memory["sessions"][number][];
}

export function projectMemory<Memory extends Remembered>(kind: Kind<Memory>): ProjectMemory<Memory> {
  const fileIn = (state: string, home: string): string => join(state, kind.name, `${checksumOf(home)}.json`);
  const memoryIn = (file: string): Memory | undefined => kind.schema().safeParse(jsonOf(file)).data;

  function filesOf(project: Project | undefined, host: Host): string[] {
    if (!project) {
      const folders = stateFolders(host).map((state) => join(state, kind.name));
      return folders.flatMap((folder) =>
        namesIn(folder).flatMap((name) => (name.endsWith(".json") ? join(folder, name) : [])),
      );
    }
    const homes = new Set([homeOf(project), ...recordsOf(project, host).map(({ home }) => home)]);
    return stateFolders(host)
      .flatMap((state) => [...homes].map((home) => fileIn(state, home)))
      .filter((file) => statOf(file));
  }

  function read(project: Project, host: Host): Memory {
    const copies = filesOf(project, host).map((file) => {
      const memory = memoryIn(file);
      if (memory) return memory;
      throw new UserError(
        `The ${kind.name} in ${file} cannot be read: the file is damaged, or a later version wrote it. Update afteraction, or remove the file to start afresh.`,
      );
    });
    return copies.sort((a, b) => b.round - a.round)[0] ?? kind.empty();
  }

  return {
    read,
    update(project, host, change) {
      const file = fileIn(writableStateFolder(host, project.checkout), homeOf(project));
      return withLock(file, () => {
        const memory = change(read(project, host));
        write(file, memory);
        for (const other of filesOf(project, host))
          if (other !== file) ifWritable(() => rmSync(other, { force: true }));
        return memory;
      });
    },
    forget(project, host, isForgotten, dryRun = false) {
      const forgetIn = (file: string): Memory["sessions"][number][] => {
        const memory = memoryIn(file);
        const gone = memory?.sessions.filter((session) => isForgotten?.(session) ?? true) ?? [];
        if (dryRun) return gone;
        if (!isForgotten) rmSync(file, { force: true });
        else if (memory && gone.length > 0) write(file, kind.without(new Set(gone.map(({ id }) => id)), memory));
        return gone;
      };
      const files = filesOf(project, host);
      const forgotten = files.flatMap((file) => (dryRun ? forgetIn(file) : withLock(file, () => forgetIn(file))));
      if (!dryRun) removeEmptyStandIns(host);
      return forgotten;
    },
  };
}

function write(file: string, memory: Remembered): void {
  replaceFile(file, JSON.stringify(memory), { private: true, durable: true });
}
