// The options that say which sessions a look at history takes in.
import type { Scope } from "../../lib/history/scope.ts";
import { timeAgo } from "../../lib/util/age.ts";
import type { Host } from "../../lib/util/host.ts";

export const SCOPE_OPTIONS = {
  since: { value: "AGE", help: "Only what happened since then: 12h, 7d, 2w, 3mo or a day such as 2026-03-01" },
  all: { help: "Every project, not only this one" },
  from: { value: "DIR", help: "A folder of transcripts, such as teammates', in place of your own" },
};

export function scopeOf({ since, all, from }: { since?: string; all?: boolean; from?: string }, host: Host): Scope {
  return { all, from, since: since === undefined ? undefined : timeAgo(since, host.now) };
}
