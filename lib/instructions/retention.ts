import { join } from "node:path";
import { claudeFolder, type Host } from "../util/host.ts";
import { settingsOf } from "./settings.ts";

const DEFAULT_DAYS = 30;

/** How long Claude Code keeps a transcript after it was last written. */
export interface Retention {
  days: number;
  /** The settings file that says so. Absent when the client's default applies. */
  setIn?: string;
  /** Where to set it for every project. */
  userSettings: string;
  /** Settings files that were not read or are not valid JSON, so that what they say is not known. */
  unparsed: string[];
}

export function retentionOf(host: Host): Retention {
  const settings = settingsOf(host);
  const deciding = settings.findLast(({ values }) => values?.cleanupPeriodDays !== undefined);
  return {
    days: deciding?.values?.cleanupPeriodDays ?? DEFAULT_DAYS,
    setIn: deciding?.file,
    userSettings: join(claudeFolder(host), "settings.json"),
    unparsed: settings.flatMap(({ file, values }) => (values ? [] : file)),
  };
}
