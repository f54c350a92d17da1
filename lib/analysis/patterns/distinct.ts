import { compareText } from "../../text/order.ts";
import type { Digest, Marked } from "./digest.ts";

/**
 * The sessions with work of their own, oldest first, each without what it copied from another.
 * A fork repeats its parent's history, and a session that moved to a worktree can leave a shorter copy behind.
 */
export function distinctSessions(digests: Digest[]): Digest[] {
  const fullest = new Map<string, Digest>();
  for (const digest of digests.toSorted(byExtent)) fullest.set(digest.id, digest);
  const depths = new Map([...fullest.values()].map((digest) => [digest, forkDepth(digest, fullest)]));
  const originalsFirst = [...fullest.values()].sort(
    (a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0) || byExtent(a, b),
  );
  const seen = { turns: new Set<string>(), incidents: new Set<string>(), reactions: new Set<string>() };
  return originalsFirst
    .map((digest) => ({
      ...digest,
      turns: unseen(digest.turns, seen.turns),
      incidents: unseen(digest.incidents, seen.incidents),
      reactions: unseen(digest.reactions, seen.reactions),
    }))
    .filter(({ turns, incidents }) => turns.length > 0 || incidents.length > 0)
    .sort((a, b) => a.endedAt - b.endedAt || compareText(a.id, b.id));
}

function byExtent(a: Digest, b: Digest): number {
  return a.endedAt - b.endedAt || a.coverage.bytes - b.coverage.bytes || compareText(a.file, b.file);
}

function forkDepth(digest: Digest, byId: Map<string, Digest>): number {
  const ancestors = new Set<string>();
  for (let id = digest.forkedFrom; id && !ancestors.has(id); id = byId.get(id)?.forkedFrom) ancestors.add(id);
  return ancestors.size;
}

function unseen<Item extends Marked>(items: Item[], seen: Set<string>): Item[] {
  const fresh = items.filter(({ mark }) => !seen.has(mark));
  for (const { mark } of fresh) seen.add(mark);
  return fresh;
}
