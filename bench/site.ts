import { mkdirSync, mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const RECORDINGS = join(ROOT, "test", "fixtures", "recordings");
export const RECORDED_IN = "/home/dev/shop";

/** A home folder with one project in it, and the only variables that a timed process gets. */
export interface Site {
  project: string;
  config: string;
  /** The folders that hold summaries. */
  kept: string[];
  env: Record<string, string>;
}

export function newSite(scratch: string): Site {
  const home = mkdtempSync(join(scratch, "home-"));
  const project = join(home, "shop");
  const config = join(home, ".claude");
  mkdirSync(join(project, ".git"), { recursive: true });
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  const kept = [".cache", ".local/state"].map((folder) => join(home, folder, "afteraction", "history"));
  return { project, config, kept, env };
}
