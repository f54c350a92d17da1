import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { patternReport } from "../../lib/features/patterns/report.ts";
import type { Scope } from "../../lib/history/scope.ts";
import { userStateFolder } from "../../lib/util/private-files.ts";
import { type Story, story } from "./story.ts";
import { scratchFolder, workspace } from "./workspace.ts";

const FIRST_DAY = Date.parse("2026-03-01T10:00:00Z");
const DAY_MS = 86_400_000;

/** A project with a cache of its own, whose sessions come one a day from 1 March, with the ids `00010000-…`, `00020000-…`. */
export function projectHistory() {
  const space = workspace();
  const host = { ...space.host, env: { ...space.env, XDG_CACHE_HOME: scratchFolder() } };
  let days = 0;
  const self = {
    ...space,
    host,
    /** The next day's session, after its first prompt. It is not filed yet. */
    next(options: Parameters<typeof story>[0] = {}) {
      const start = new Date(FIRST_DAY + days++ * DAY_MS).toISOString();
      const id = `${String(days).padStart(4, "0")}0000-0000-4000-8000-000000000000`;
      return story({ id, cwd: space.project, start, ...options }).prompt("Work on the cart");
    },
    /** Files the next day's session, and gives its path. */
    session: (tell: (opened: Story) => Story) => space.add(tell(self.next())),
    sessions: (times: number, tell: (opened: Story, index: number) => Story) =>
      Array.from({ length: times }, (_, index) => self.session((opened) => tell(opened, index))),
    report: async (scope: Scope = {}) => patternReport(scope, host),
    /** Every file that afteraction has written outside the project, but for compiled scripts. */
    privateFiles: () =>
      [join(host.env.XDG_CACHE_HOME, "afteraction"), userStateFolder(host)]
        .filter(existsSync)
        .flatMap((top) => readdirSync(top, { recursive: true, encoding: "utf8" }).map((name) => join(top, name)))
        .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile() && !file.includes("compiled")),
    patterns: async (scope: Scope = {}) => (await self.report(scope)).patterns,
  };
  return self;
}

/** A session that starts as a copy of another, as `/branch` writes it. */
export function forkOf(parent: Story, id: string, cwd: string) {
  const fork = story({ id, cwd, start: "2026-03-25T10:00:00Z" });
  fork.records.push(
    ...parent.records.map((record) => ({ ...record, sessionId: id, forkedFrom: { sessionId: parent.id } })),
  );
  return fork;
}
