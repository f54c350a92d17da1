// A verified proposal, waiting in the user's cache folder for a yes or a no.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { changeSchema } from "../../instructions/patch/change.ts";
import { replaceFile } from "../../store/atomic.ts";
import { digestOf } from "../../store/digest.ts";
import { jsonOf, namesIn, statOf } from "../../store/files.ts";
import type { Host } from "../../store/host.ts";
import { cacheFolder } from "../../store/own-folders.ts";
import { gapSchema } from "../ledger/gap.ts";
import { lessonSchema } from "../lesson.ts";

const FORMAT = "afteraction.pending/1";
const ID_LENGTH = 12;
const PROPOSAL_ID = /^[0-9a-f]{12}$/;
/** A proposal that nobody answered was not wanted. */
const KEPT_MS = 24 * 3600_000;

const findingSchema = lessonSchema
  .pick({
    id: true,
    kind: true,
    summary: true,
    finding: true,
    follows: true,
    guard: true,
    watch: true,
    before: true,
    receipts: true,
  })
  .extend({
    changes: z.array(changeSchema),
    gap: gapSchema.optional(),
    /** How many of the receipts are its own. The rest came from the lesson that it follows. */
    cited: z.number(),
    /** Each file that the preview was made from: where it lay, and a digest of it unless it did not exist. */
    seen: z.array(z.object({ name: z.string(), real: z.string(), digest: z.string().optional() })),
  });

const pendingSchema = z.object({ format: z.literal(FORMAT), checkout: z.string(), findings: z.array(findingSchema) });

/** A finding whose evidence has been verified. Its `id` is that of the lesson that it would become. */
export type Finding = z.output<typeof findingSchema>;

export interface Pending {
  id: string;
  checkout: string;
  findings: Finding[];
}

/** Whether landing it would do more than keep its receipt. */
export function isActionable({ changes, guard, gap, follows }: Finding): boolean {
  return changes.length > 0 || Boolean(guard ?? gap ?? follows);
}

export function savePending(checkout: string, findings: Finding[], host: Host): string {
  const pending = pendingSchema.parse({ format: FORMAT, checkout, findings });
  const id = idOf(pending);
  replaceFile(fileOf(id, host), JSON.stringify(pending), { private: true });
  return id;
}

/** Undefined when there is none, or when the file no longer holds what was previewed under this id. */
export function readPending(id: string, host: Host): Pending | undefined {
  const pending = PROPOSAL_ID.test(id) ? pendingSchema.safeParse(jsonOf(fileOf(id, host))).data : undefined;
  return pending && idOf(pending) === id ? { id, ...pending } : undefined;
}

/** Whether there was one to forget. */
export function discardPending(id: string, host: Host): boolean {
  const exists = PROPOSAL_ID.test(id) && statOf(fileOf(id, host)) !== undefined;
  if (exists) rmSync(fileOf(id, host), { force: true });
  return exists;
}

/** Forgets the proposals that have waited too long, and those that pass the test. */
export function sweepPending(host: Host, isObsolete?: (pending: Pending) => boolean): void {
  for (const name of namesIn(folderOf(host))) {
    const file = join(folderOf(host), name);
    const pending = isObsolete && readPending(name.replace(/\.json$/, ""), host);
    const expired = host.now - (statOf(file)?.mtimeMs ?? host.now) > KEPT_MS;
    if (expired || (pending && isObsolete(pending))) rmSync(file, { force: true });
  }
}

/** The counts from before grow with the session that proposes, and are no part of what is proposed. */
function idOf({ checkout, findings }: Omit<Pending, "id">): string {
  return digestOf(
    JSON.stringify([checkout, findings.map((finding) => ({ ...finding, before: undefined }))]),
    ID_LENGTH,
  );
}

function folderOf(host: Host): string {
  return join(cacheFolder(host), "proposals");
}

function fileOf(id: string, host: Host): string {
  return join(folderOf(host), `${id}.json`);
}
