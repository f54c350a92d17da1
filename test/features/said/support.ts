import { join } from "node:path";
import { stringify } from "yaml";
import { watchedThemes } from "../../../lib/features/lessons/verdict/theme-watch.ts";
import { SUMMARISER } from "../../../lib/features/patterns/summariser.ts";
import { saidMarkdown } from "../../../lib/features/said/listing.ts";
import { messagesIn, saidIn } from "../../../lib/features/said/messages.ts";
import { parseTally, tally } from "../../../lib/features/said/tally.ts";
import { countThemes, type PatternRow } from "../../../lib/features/said/themes.ts";
import { readHistory } from "../../../lib/history/walk.ts";
import { type Story, story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

export const tokenOf = (page: string) => /`read:`: (\w+)$/.exec(page.trim())?.[1];

/** A project whose sessions begin a day apart, and whose clock stands just after the last. */
export function talkativeProject() {
  const space = workspace();
  const host = { ...space.host, env: { ...space.env, XDG_CACHE_HOME: join(space.home, ".cache") } };
  let days = 0;
  const self = {
    ...space,
    host,
    session(plot: (session: Story) => Story) {
      const start = Date.parse("2026-03-01T10:00:00Z") + ++days * 86_400_000;
      const id = `${String(days).padStart(8, "0")}-aaaa`;
      const told = plot(story({ id, cwd: space.project, start: new Date(start).toISOString() }));
      host.now = start + 3_600_000;
      return { id, told, file: space.add(told) };
    },
    /** A session in which each message gets a call and a reply. */
    types: (...texts: string[]) =>
      self.session((s) => texts.reduce((told, text) => told.prompt(text).bash("ls").say("Here it is."), s)),
    said: (scope = {}) => saidIn(readHistory(scope, host, SUMMARISER), scope, host),
    messages: () => messagesIn(self.said()),
    ids: (words: string) => self.messages().flatMap((one) => (one.text()?.includes(words) ? one.id : [])),
    page: (view = {}) => saidMarkdown(self.said(), { watched: watchedThemes(space.project), ...view }, host),
    tally(request: object, rows: PatternRow[] = []) {
      const known = { rows, watched: watchedThemes(space.project) };
      return countThemes(tally(self.said(), parseTally(Buffer.from(stringify(request)))!, known, host), rows);
    },
    /** Reads the first page, and tallies these themes. */
    sort: (...themes: object[]) => self.tally({ read: tokenOf(self.page()), themes }),
    themes: () => countThemes(self.said()),
  };
  return self;
}
