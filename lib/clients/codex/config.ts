// Codex's config.toml, as far as it bears on what it loads: the user's, and those of a project that the user trusts.
import { createRequire } from "node:module";
import { join } from "node:path";
import * as z from "zod/mini";
import { foldersDownTo, readFileText, realPath, statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { flag, maybe, text } from "../fields.ts";
import { projectOf } from "../project.ts";
import { codexFolder } from "./transcripts.ts";

const valuesSchema = z.lazy(() =>
  z.object({
    project_doc_max_bytes: maybe(z.number()),
    project_doc_fallback_filenames: maybe(z.array(z.string())),
    project_root_markers: maybe(z.array(z.string())),
    developer_instructions: text,
    model_instructions_file: text,
    projects: maybe(z.record(z.string(), z.object({ trust_level: text }))),
    features: maybe(z.object({ hooks: flag })),
    plugins: maybe(z.record(z.string(), z.object({ enabled: flag }))),
    /** Groups of hooks by event, and under `state` what the user has trusted. */
    hooks: maybe(z.record(z.string(), z.unknown())),
    skills: maybe(z.object({ config: z.array(z.object({ path: text, name: text, enabled: flag })) })),
  }),
);

type Values = z.output<typeof valuesSchema>;

interface Layer {
  file: string;
  text: string;
  values: Values;
}

export interface Config {
  user: Layer;
  /** The user's, then the project's from the top down. A later one overrides an earlier one. */
  layers: Layer[];
  /** From what Codex takes for the top of the project down to the folder that a session starts in. */
  folders: string[];
  /** Marked so by the user. A project that has no mark yet is neither trusted nor this. */
  untrusted: boolean;
}

export function configOf(host: Host): Config {
  const user = layerIn(codexFolder(host));
  const { project_root_markers: markers = [".git"], projects = {} } = user.values;
  const above = foldersDownTo(realPath(host.cwd));
  const top = above.findLastIndex((folder) => markers.some((marker) => statOf(join(folder, marker))));
  const folders = above.slice(top);
  const trustOf = (folder = ""): string | undefined =>
    [folder, folders[0] ?? "", projectOf(host.cwd).root].map((key) => projects[key]?.trust_level).find(Boolean);
  const own = folders
    .filter((folder) => trustOf(folder) === "trusted")
    .map((folder) => layerIn(join(folder, ".codex")));
  return { user, layers: [user, ...own], folders, untrusted: trustOf(folders.at(-1)) === "untrusted" };
}

/** The layer that decides a setting. */
export function layerWith({ layers }: Config, key: keyof Values): Layer | undefined {
  return layers.findLast(({ values }) => values[key] !== undefined);
}

export function setting<Key extends keyof Values>(config: Config, key: Key): Values[Key] | undefined {
  return layerWith(config, key)?.values[key];
}

function layerIn(folder: string): Layer {
  const file = join(folder, "config.toml");
  const text = readFileText(file)?.text ?? "";
  if (!text) return { file, text, values: {} };
  // Loaded here, so that it stays out of every command's bundle.
  const { parse } = createRequire(import.meta.url)("smol-toml") as typeof import("smol-toml");
  try {
    return { file, text, values: valuesSchema.parse(parse(text)) };
  } catch {
    // Codex does not start with such a file, so it loads nothing because of it.
    return { file, text, values: {} };
  }
}
