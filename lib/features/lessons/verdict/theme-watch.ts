// A lesson that watches a theme: whether the person still has to say it. Themes are private and a lesson travels, so
// both counts come from this person's own sessions, and only from those that were sorted with the theme in mind.
import type { Cited } from "../../../session/citation.ts";
import type { Session } from "../../../session/model.ts";
import { shortId } from "../../../session/query.ts";
import { groupBy } from "../../../util/collections.ts";
import { firstFew } from "../../../util/format.ts";
import { themeCalled } from "../../said/memory.ts";
import { isSorted, type Said, type TypedSession, type Watched } from "../../said/messages.ts";
import { occurrenceFinder } from "../../said/themes.ts";
import { isInForce } from "../lesson.ts";
import { listLessons } from "../lesson-file.ts";
import type { SessionCount } from "./session-count.ts";
import type { Baseline } from "./watch.ts";

export interface ThemeCount {
  /** What the theme is called now. */
  name: string;
  before: Baseline;
  /** The sorted sessions that began after the lesson landed. */
  since: SessionCount[];
  /** How many others began after it, and can still be sorted. */
  waiting: number;
  /** When the last one ended whose transcript was deleted before it was sorted. */
  lostUntil?: number;
}

export function watchedThemes(checkout: string): Watched[] {
  return listLessons(checkout)
    .lessons.filter(isInForce)
    .flatMap(({ id, summary, landed, watch }) =>
      watch?.on === "theme" ? { theme: watch.theme, lesson: id, summary, landedAt: Date.parse(landed) } : [],
    );
}

export function countTheme(name: string, landedAt: number, said: Said): ThemeCount {
  const theme = themeCalled(said.memory.themes, name);
  const asked = groupBy(theme ? occurrenceFinder(said)(theme) : [], ({ session }) => session);
  const counts = (session: TypedSession): boolean => theme !== undefined && isSorted(said, session, theme.round);
  const typed = said.sessions.filter(({ toSort }) => toSort.length > 0);
  const earlier = typed.filter((session) => session.startedAt < landedAt && counts(session));
  const later = typed.filter(({ startedAt }) => startedAt >= landedAt);
  const unsorted = later.filter((session) => !counts(session));
  const lost = unsorted.filter(({ stamp }) => !stamp);
  return {
    name: theme?.name ?? name,
    before: {
      sessions: earlier.length,
      chances: earlier.length,
      failed: earlier.filter(({ id }) => asked.has(id)).length,
    },
    since: later.filter(counts).map(({ id: session, startedAt }) => {
      const times = asked.get(session);
      const relapse = times && { session, cite: times[0].cite, at: times[0].at, times: times.length };
      return { session, startedAt, counts: { sessions: 1, chances: 1, failed: times ? 1 : 0 }, relapse };
    }),
    waiting: unsorted.length - lost.length,
    lostUntil: lost.length ? Math.max(...lost.map(({ endedAt }) => endedAt)) : undefined,
  };
}

/** Why a new lesson with this evidence must not watch the theme. */
export function themeRefusal(
  name: string,
  evidence: { session: Session; cited: Cited }[],
  said: Said,
): string | undefined {
  const theme = themeCalled(said.memory.themes, name);
  if (!theme) return `No theme is called "${name}". \`afteraction tally\` lists the themes, and makes new ones.`;
  const occurrences = occurrenceFinder(said)(theme);
  const citesIt = evidence.some(({ session, cited: { prompts, steps } }) =>
    occurrences.some(
      (one) => one.session === session.id && [...prompts, ...steps].some(({ cite }) => cite === one.cite),
    ),
  );
  if (evidence.length > 0 && !citesIt) {
    const places = occurrences.toReversed().map(({ session, cite }) => `${shortId({ id: session })} ${cite}`);
    return `None of the evidence is a message of that theme. ${places.length ? `Cite one: ${firstFew(places)}.` : "It holds no message."}`;
  }
  if (countTheme(name, Infinity, said).before.failed > 0) return undefined;
  return "No session with that theme counts as sorted, so there would be nothing to compare with. Read `afteraction said`, and give `afteraction tally` the pages' tokens under `read:`.";
}
