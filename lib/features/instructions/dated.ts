// A line's date from git, set beside a session, as `--rules` and `--search` show it.
import * as z from "zod";
import { dateRules, type Phrase, type RuleDate } from "../../instructions/dates.ts";
import { plainWords } from "../../instructions/patch/normalize.ts";
import type { Session } from "../../session/model.ts";
import { count, day } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";

export interface Dated extends RuleDate {
  /** Absent when it is older than the session, or nothing can be said. */
  session?: "newer" | "reworded" | "during";
}

export const datedSchema = z.object({
  status: z.enum(["committed", "shallow", "unread", "uncommitted", "outside", "no-git", "not-found"]),
  since_t: z.number().optional(),
  begun_t: z.number().optional(),
  session: z.enum(["newer", "reworded", "during"]).optional(),
});

const AGAINST_SESSION = {
  newer: "**newer than the session**",
  reworded: "**partly newer than the session**",
  during: "**committed during the session**",
};

const UNDATED: [RuleDate["status"], string][] = [
  ["no-git", "without a date, since there is no git history to read"],
  ["outside", "without a date, in files outside the repository"],
  ["shallow", "as old as this shallow clone, and maybe older: `git fetch --unshallow` would tell"],
  ["unread", "older than the part of git's history that could be read"],
];

export function datesOf(phrases: Phrase[], host: Host, session?: Session): Dated[] {
  const recorded = plainWords(session?.context.instructions.map(({ content }) => content).join("\n") ?? "");
  return dateRules(phrases, host).map((date, index) => {
    // A line can be in use for long before it is committed, and the record knows better than git.
    const wasLoaded = recorded.includes(plainWords(phrases[index]?.text ?? ""));
    return { ...date, session: session && !wasLoaded ? againstSession(date, session) : undefined };
  });
}

function againstSession({ status, since = 0, begun = since }: RuleDate, session: Session): Dated["session"] {
  if (status !== "committed" || since <= session.startedAt) return undefined;
  if (since <= session.endedAt) return "during";
  return begun > session.endedAt ? "newer" : "reworded";
}

export function datedJson({ status, since, begun, session }: Dated): z.input<typeof datedSchema> {
  return { status, since_t: since, begun_t: begun, session };
}

/** Empty where there is no date, which `datesCoverage` explains once for all. */
export function dateText({ status, since, begun, session }: Dated): string {
  const inPart = begun !== undefined && (since === undefined || day(begun) !== day(since)) && `in part ${day(begun)}`;
  const when = since !== undefined && (status === "committed" ? day(since) : `${day(since)} or earlier`);
  const facts = [status === "uncommitted" ? "not committed" : when, inPart, session && AGAINST_SESSION[session]];
  return facts.filter(Boolean).join(", ");
}

export function datesCoverage(dates: Dated[]): string {
  const undated = UNDATED.flatMap(([status, why]) => {
    const { length } = dates.filter((date) => date.status === status);
    return length ? `${count(length, "line is", "lines are")} ${why}.` : [];
  });
  const meaning = "A date is when those words were committed to this branch; they may have been in use before.";
  return [dates.some(({ since }) => since) ? meaning : [], undated].flat().join(" ");
}
