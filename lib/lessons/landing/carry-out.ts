import { join } from "node:path";
import type { Host } from "../../store/host.ts";
import { withLock } from "../../store/lock.ts";
import { cacheFolder } from "../../store/own-folders.ts";
import { removeEmptyFolders, rollBack, writeAll } from "../../store/transaction.ts";
import { UserError } from "../../text/user-error.ts";
import type { Plan } from "./plan.ts";

/**
 * Makes a plan and writes all of it or nothing, while no other afteraction process can: neither in this project nor,
 * for the sake of the user's own files and the journal, in another.
 */
export function carryOut<Made extends Plan>(checkout: string, host: Host, makePlan: () => Made): Made {
  const journal = join(cacheFolder(host), "journal.json");
  return withLock(journal, () =>
    withLock(join(checkout, ".afteraction"), () => {
      rollBack(journal);
      const plan = makePlan();
      try {
        if (plan.writes.length) writeAll(plan.writes, journal);
      } catch (error) {
        if (!(error instanceof Error && "syscall" in error)) throw error;
        throw new UserError(
          `Nothing was changed, since a file could not be written (${error.message}). Mend that and try again.`,
        );
      }
      removeEmptyFolders(plan.folders);
      return plan;
    }),
  );
}
