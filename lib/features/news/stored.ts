// What is kept for the weekly line, in the state folder: the news that waits, and what was told already. The two are
// apart because a background scan writes the one while a starting session may write the other.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { homeOf, type Project } from "../../clients/project.ts";
import { jsonOf, namesIn } from "../../util/files.ts";
import { checksumOf } from "../../util/hash.ts";
import type { Host } from "../../util/host.ts";
import { lessonIdsIn } from "../../util/lesson-folder.ts";
import { userStateFolder } from "../../util/private-files.ts";
import { replaceFile } from "../../util/replace-file.ts";

/** `key` is the same for as long as the news is, and `command` shows more of it. */
const itemSchema = z.object({ key: z.string(), text: z.string(), command: z.string() });
const waitingSchema = z.object({ lessons: z.string(), items: z.array(itemSchema) });
const toldSchema = z.object({ at: z.number(), keys: z.array(z.string()) });

export type NewsItem = z.output<typeof itemSchema>;
type Told = z.output<typeof toldSchema>;

export function newsFolder(host: Host): string {
  return join(userStateFolder(host), "news");
}

/** None if a lesson has come or gone since it was worked out. */
export function waitingNews(project: Project, host: Host): NewsItem[] {
  const waiting = waitingSchema.safeParse(jsonOf(fileOf(project, host, "waiting"))).data;
  return waiting?.lessons === lessonsOf(project) ? waiting.items : [];
}

export function setWaitingNews(project: Project, host: Host, items: NewsItem[]): void {
  const file = fileOf(project, host, "waiting");
  if (items.length === 0) rmSync(file, { force: true });
  else replaceFile(file, JSON.stringify({ lessons: lessonsOf(project), items }), { private: true });
}

/** Of every project. The next background scan works it out again. */
export function dropWaitingNews(host: Host): void {
  const folder = newsFolder(host);
  for (const name of namesIn(folder)) if (name.endsWith(".waiting")) rmSync(join(folder, name), { force: true });
}

export function toldNews(project: Project, host: Host): Told {
  return toldSchema.safeParse(jsonOf(fileOf(project, host, "told"))).data ?? { at: 0, keys: [] };
}

/** Throws if a session that started at the same moment was first, or if nothing can be written. */
export function markTold(project: Project, host: Host, keys: string[]): void {
  rmSync(fileOf(project, host, "waiting"));
  const told: Told = { at: host.now, keys: [...toldNews(project, host).keys, ...keys] };
  replaceFile(fileOf(project, host, "told"), JSON.stringify(told), { private: true });
}

function lessonsOf({ checkout }: Project): string {
  return checksumOf(lessonIdsIn(checkout).join());
}

function fileOf(project: Project, host: Host, kind: "waiting" | "told"): string {
  return join(newsFolder(host), `${checksumOf(homeOf(project))}.${kind}`);
}
