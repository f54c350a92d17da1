// Where Codex finds skills, and which of them it offers to the agent.
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { readFileText, realPath } from "../../util/files.ts";
import { expandHome, type Host } from "../../util/host.ts";
import type { FoundSkill, Offer, SkillFolder } from "../instruction-rules.ts";
import { configOf } from "./config.ts";
import { pluginsOf } from "./plugins.ts";
import { codexFolder } from "./transcripts.ts";

export const PROJECT_FOLDERS = [".agents", ".codex"];
/** Below `skills/`, the skill's own folder included. */
const MAX_DEPTH = 6;

export function skillFolders(host: Host): SkillFolder[] {
  const under = (folders: string[], scope: SkillFolder["scope"]): SkillFolder[] =>
    folders.map((folder) => ({ path: join(folder, "skills"), holds: "skill", scope }));
  const config = configOf(host);
  const { folders } = config;
  const inProject = PROJECT_FOLDERS.flatMap((name) => folders.map((folder) => join(folder, name)));
  const builtIn: SkillFolder = { path: join(codexFolder(host), "skills", ".system"), holds: "skill", scope: "plugin" };
  const ofPlugins = pluginsOf(config, host).flatMap(({ name, skillFolders: paths }) =>
    paths.map((path): SkillFolder => ({ path, holds: "skill", scope: "plugin", plugin: name })),
  );
  const users = under([join(host.home, ".agents"), codexFolder(host)], "user");
  return [...under(inProject, "project"), builtIn, ...users, ...ofPlugins];
}

export function offers(_found: FoundSkill[], host: Host): (skill: FoundSkill) => Offer {
  // A project's config.toml cannot turn a skill off.
  const entries = configOf(host).user.values.skills?.config ?? [];
  const fileAt = (path: string): string => realPath(resolve(codexFolder(host), expandHome(path, host.home)));
  return ({ name, file, category, frontMatter }) => {
    const folders = [...(category?.split("/") ?? []), file.split(/[\\/]/).at(-2) ?? ""];
    const entry = entries.findLast((one) => (one.path ? fileAt(one.path) === realPath(file) : one.name === name));
    const note = [
      folders.some((folder) => folder.startsWith(".")) && "Codex skips hidden folders",
      folders.length > MAX_DEPTH && `Codex looks only ${MAX_DEPTH} folders deep`,
      !frontMatter.description && "Codex needs a `description` in its front matter",
      entry?.enabled === false && "`[[skills.config]]` in config.toml turns it off",
    ].find(Boolean);
    return note ? { unlisted: true, note } : { manual: isExplicitOnly(file) };
  };
}

function isExplicitOnly(skill: string): boolean {
  const text = readFileText(join(dirname(skill), "agents", "openai.yaml"))?.text;
  if (!text?.includes("allow_implicit_invocation")) return false;
  // Loaded here, so that it stays out of every command's bundle.
  const { parseDocument } = createRequire(import.meta.url)("yaml") as typeof import("yaml");
  return parseDocument(text).getIn(["policy", "allow_implicit_invocation"]) === false;
}
