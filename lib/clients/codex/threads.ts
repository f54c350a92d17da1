// A thread and its files. Editing an earlier prompt leaves the thread's file as it is and goes on in a new one,
// `rollout-<time>-<thread>_<rollout>.jsonl`, which holds only what came after. A thread goes by its first file.
import { basename } from "node:path";
import { compareText, groupBy, sumOf } from "../../util/collections.ts";
import type { Transcript } from "../client.ts";
import { unlessUnreadable } from "../listing.ts";
import { idInName, rolloutInName, rolloutsNear, startOf } from "./rollouts.ts";

/** One transcript for each thread that has several files. */
export function joinThreads(transcripts: Transcript[]): Transcript[] {
  const threads = groupBy(transcripts, ({ file }) => idInName(basename(file)) ?? file);
  return [...threads.values()].flatMap((parts) => {
    const files = inOrder(parts.map(({ file }) => file));
    const first = parts.find(({ file }) => file === files[0]);
    if (!first || files.length === 1) return parts.map((part) => ({ ...part, continuations: [] }));
    const own = parts.filter(({ file }) => files.includes(file));
    const modifiedAt = Math.max(...own.map((part) => part.modifiedAt));
    return { ...first, bytes: sumOf(own, ({ bytes }) => bytes), modifiedAt, continuations: files.slice(1) };
  });
}

/** All the files of the thread that one file belongs to, in the order they were written. */
export function filesOfThread(file: string): string[] {
  const id = idInName(basename(file));
  const near = id ? unlessUnreadable(() => rolloutsNear(file, startOf(id), Infinity, id)) : undefined;
  const others = near?.filter((other) => rolloutInName(basename(other)) !== rolloutInName(basename(file)));
  return inOrder([file, ...(others ?? [])]);
}

/** Ids begin with the time. Of a rollout that is there twice, a plain file is taken before a compressed one. */
export function inOrder(files: string[]): string[] {
  if (files.length === 1) return files;
  const copies = groupBy(files, (file) => rolloutInName(basename(file)));
  return [...copies]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, same]) => same.find((file) => !file.endsWith(".zst")) ?? same[0]);
}
