// The plugins that Codex has installed and switched on, and where each keeps its skills and hooks.
import { join, resolve } from "node:path";
import { entriesIn, isWithin, jsonOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { isObject, type JsonObject } from "../values.ts";
import type { Config } from "./config.ts";
import { codexFolder } from "./transcripts.ts";

const MANIFESTS = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];
/** The version of a plugin that names none, which wins over any other. */
const LOCAL = "local";

export interface Plugin {
  /** `name@marketplace` */
  id: string;
  name: string;
  folder: string;
  skillFolders: string[];
  hookFiles: string[];
}

export function pluginsOf({ layers }: Config, host: Host): Plugin[] {
  const settings = new Map(layers.flatMap(({ values }) => Object.entries(values.plugins ?? {})));
  return [...settings].flatMap(([id, { enabled }]) => {
    const [, name, marketplace] = /^([\w.-]+)@([\w.-]+)$/.exec(id) ?? [];
    const folder = name && marketplace && activeCopy(join(codexFolder(host), "plugins", "cache", marketplace, name));
    if (!name || !folder || enabled === false) return [];
    const manifest: JsonObject = MANIFESTS.map((path) => jsonOf(join(folder, path))).find(isObject) ?? {};
    const paths = (given: unknown, usual: string): string[] => {
      const named = [given].flat().filter((path) => typeof path === "string");
      return (named.length ? named : [usual])
        .map((path) => resolve(folder, path))
        .filter((path) => isWithin(folder, path));
    };
    return {
      id,
      name,
      folder,
      skillFolders: paths(manifest.skills, "skills"),
      hookFiles: paths(manifest.hooks, "hooks/hooks.json"),
    };
  });
}

function activeCopy(versions: string): string | undefined {
  const names = entriesIn(versions).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  const latest = names.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);
  return latest && join(versions, names.includes(LOCAL) ? LOCAL : latest);
}
