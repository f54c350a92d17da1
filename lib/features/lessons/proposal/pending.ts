// A verified proposal, waiting in the user's state folder for a yes or a no.
import { utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { changeSchema } from "../../../instructions/patch/change.ts";
import { ifWritable, isWritable, jsonOf, namesIn, statOf } from "../../../util/files.ts";
import { hashOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import {
  removeEmptyStandIns,
  removeQuotingFile,
  stateFolders,
  writableStateFolder,
  writeQuotingFile,
} from "../../../util/private-files.ts";
import { replaceFile } from "../../../util/replace-file.ts";
import { UserError } from "../../../util/user-error.ts";
import { gapSchema } from "../ledger/gap.ts";
import { lessonSchema } from "../lesson.ts";
import { watchOf } from "../verdict/watch.ts";
import { standingRuleSchema } from "./schema.ts";

const FORMAT = "afteraction.pending/1";
const ID_LENGTH = 12;
const PROPOSAL_ID = /^[0-9a-f]{12}$/;

/** Where a file lay, and its hash unless it did not exist. */
const seenSchema = z.object({ name: z.string(), real: z.string(), digest: z.string().optional() });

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
    rule: standingRuleSchema.optional(),
    gap: gapSchema.optional(),
    /** How many of the receipts are its own. The rest came from the lesson that it follows. */
    cited: z.number(),
    /** Each file that the preview was made from. */
    seen: z.array(seenSchema),
    /** A hash of the lines that the preview showed as changed. */
    shown: z.string().optional(),
  });

const pendingSchema = z.object({
  format: z.literal(FORMAT),
  checkout: z.string(),
  findings: z.array(findingSchema),
  alsoSeen: z.array(seenSchema).optional(),
});

export type Seen = z.output<typeof seenSchema>;

/** A finding whose evidence has been verified. Its `id` is that of the lesson that it would become. */
export type Finding = z.output<typeof findingSchema>;

export interface Pending {
  id: string;
  checkout: string;
  findings: Finding[];
  /** Its files as other proposals have left them since the preview. */
  alsoSeen?: Seen[];
}

/** Whether landing it would do more than keep its receipt. */
export function isActionable({ changes, rule, guard, gap, follows }: Finding): boolean {
  return changes.length > 0 || Boolean(rule ?? guard ?? gap ?? follows);
}

/** Every text of its lesson that may come from a transcript, apart from the patches. The person must see them all. */
export function keptTexts({ summary, receipts, guard, watch, gap }: Finding): { label: string; text: string }[] {
  const evidence = receipts.flatMap(({ at, quote, exchange }) => [
    [`${at} quote`, quote],
    ...exchange.flatMap(({ cite, role, tool, text, output }) => [
      [`${cite} ${tool ?? role}`, text === quote ? undefined : text],
      [`${cite} cause`, output],
    ]),
  ]);
  const isWatchOfGuard = guard && isDeepStrictEqual(watch, watchOf(guard));
  return [
    ["summary", summary],
    ...evidence,
    ["guard", JSON.stringify(guard)],
    ["watch", isWatchOfGuard ? undefined : JSON.stringify(watch)],
    ["gap", gap && [gap.name, gap.description, gap.solution].filter(Boolean).join(": ")],
    ["gap cause", gap?.cause],
    ["gap plan", gap?.plan],
  ].flatMap(([label = "", text]) => (text ? { label, text } : []));
}

export function savePending(checkout: string, findings: Finding[], transcripts: string[], host: Host): string {
  const pending = pendingSchema.parse({ format: FORMAT, checkout, findings });
  const id = idOf(pending);
  const folder = writableStateFolder(host, checkout);
  try {
    writeQuotingFile(fileIn(folder, id), JSON.stringify(pending), transcripts);
  } catch (error) {
    throw new UserError(
      `The proposal cannot be saved in ${folder} (${(error as Error).message}). Fix that and try again.`,
    );
  }
  return id;
}

/** Undefined when there is none, or when the file no longer holds what was previewed under this id. */
export function readPending(id: string, host: Host): Pending | undefined {
  const candidates = filesOf(id, host).flatMap((file) => pendingSchema.safeParse(jsonOf(file)).data ?? []);
  const pending = candidates.find((candidate) => idOf(candidate) === id);
  return pending && { id, ...pending };
}

/** Whether there was one to forget. One that a sandbox keeps from being deleted stays until it expires. */
export function discardPending(id: string, host: Host): boolean {
  const files = filesOf(id, host).filter((file) => isWritable(dirname(file)));
  for (const file of files) removeQuotingFile(file);
  removeEmptyStandIns(host);
  return files.length > 0;
}

export function allPending(host: Host): Pending[] {
  const names = new Set(stateFolders(host).flatMap((folder) => namesIn(join(folder, "proposals"))));
  return [...names].flatMap((name) => readPending(name.replace(/\.json$/, ""), host) ?? []);
}

/** Notes what another proposal made of its files. It expires no later for that. */
export function noteSeen({ id, ...pending }: Pending, seen: Seen[], host: Host): void {
  const json = JSON.stringify({ ...pending, alsoSeen: [...(pending.alsoSeen ?? []), ...seen] });
  for (const file of seen.length > 0 ? filesOf(id, host) : []) {
    const time = statOf(file)?.mtime ?? new Date();
    ifWritable(() => {
      replaceFile(file, json, { private: true });
      utimesSync(file, time, time);
    });
  }
}

/** The counts from before grow with the session that proposes, and are no part of what is proposed. */
function idOf({ checkout, findings }: Omit<Pending, "id">): string {
  return hashOf(JSON.stringify([checkout, findings.map((finding) => ({ ...finding, before: undefined }))]), ID_LENGTH);
}

function filesOf(id: string, host: Host): string[] {
  const files = PROPOSAL_ID.test(id) ? stateFolders(host).map((folder) => fileIn(folder, id)) : [];
  return files.filter((file) => statOf(file));
}

function fileIn(stateFolder: string, id: string): string {
  return join(stateFolder, "proposals", `${id}.json`);
}
