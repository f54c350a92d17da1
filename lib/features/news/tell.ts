// The line with which a session may start. The person waits for this, so it only picks up what was worked out before.
import type { Project } from "../../clients/project.ts";
import { readConfig } from "../../util/config.ts";
import type { Host } from "../../util/host.ts";
import { markTold, toldNews, waitingNews } from "./stored.ts";

const WEEK_MS = 7 * 86_400_000;
/** More would not be read, and is left for the next week. */
const MAX_ITEMS = 2;

/** Undefined when there is nothing to say. What it gives counts as told. */
export function takeNews(project: Project, host: Host): string | undefined {
  const told = toldNews(project, host);
  // A clock that was once far ahead must not silence it for good.
  if (Math.abs(host.now - told.at) < WEEK_MS) return undefined;
  const untold = waitingNews(project, host).filter(({ key }) => !told.keys.includes(key));
  const items = untold.slice(0, MAX_ITEMS);
  if (items.length === 0 || readConfig(host).news === false) return undefined;
  markTold(
    project,
    host,
    items.map(({ key }) => key),
  );
  const commands = new Set(items.map(({ command }) => command));
  return `afteraction: ${items.map(({ text }) => text).join("; ")}. See ${[...commands].join(" and ")}.`;
}
