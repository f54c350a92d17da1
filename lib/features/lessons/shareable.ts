// The one gate for text that goes into a lesson, the ledger or an issue: no secret, and no path of a home folder.

import { clean } from "../../util/clean.ts";
import { realPath } from "../../util/files/files.ts";
import { redact } from "../../util/redaction/redact.ts";

/** A session may come from another machine, whose home folder shows in where it ran. */
const HOME_OF_FOLDER = /^(?:\/(?:home|Users)\/[^/]+|[A-Za-z]:[\\/]Users[\\/][^\\/]+)/;

/** The home folder in each way that it is written: with either slash, and as part of a transcript folder's name. */
export function homePattern(home: string, workedIn: (string | undefined)[] = []): RegExp {
  const homes = [home, realPath(home), ...workedIn.flatMap((folder) => HOME_OF_FOLDER.exec(folder ?? "") ?? [])];
  const forms = homes.flatMap((folder) => {
    const [, drive, rest = ""] = /^(?:([A-Za-z]):)?(.*)$/s.exec(folder) ?? [];
    const parts = rest.split(/[\\/]/).filter(Boolean);
    if (parts.length === 0) return [];
    const root = drive ? `(?:${drive}:|(?:/mnt)?/${drive})?` : "";
    const path = parts.map((part) => `(?:\\\\{1,2}|/)${part.replace(/[^\w\P{ASCII}]/gu, "\\$&")}`).join("");
    const slug = folder.replace(/[^A-Za-z0-9]/g, "-");
    return [`(?<![\\w.~])${root}${path}(?![\\w-]|\\.\\w)`, `(?<=projects[\\\\/]|claude-\\d+/)${slug}(?![A-Za-z0-9])`];
  });
  return new RegExp([...new Set(forms)].join("|") || "(?!)", "gi");
}

export function withoutHome(text: string, homes: RegExp): string {
  return text.replace(homes, "~");
}

/** For prose and quotes, which keep their use with something masked. */
export function shareable(text: string, homes: RegExp): string {
  return clean(withoutHome(text, homes));
}

/** For data that must stay exact, such as a guard or the lines kept for undo: what in it may not be committed. */
export function leakIn(value: unknown, homes: RegExp): "secret" | "home" | undefined {
  const texts = stringsIn(value);
  if (texts.some((text) => redact(text) !== text)) return "secret";
  return texts.some((text) => text.search(homes) >= 0) ? "home" : undefined;
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}
