// Where Claude Code finds skills and commands, and which of them it offers to the agent.
import { join } from "node:path";
import * as z from "zod/mini";
import { isWithin, jsonOf, realPath, statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { maybe } from "../fields.ts";
import { foldersToStart } from "../instruction-files.ts";
import type { FileSearch, FoundSkill, Offer, SkillFolder } from "../instruction-rules.ts";
import { projectOf } from "../project.ts";
import { globsOf } from "./imports.ts";
import { claudeFolder, isYes, pluginsOf, settingsOf } from "./settings.ts";

const manifestSchema = z.lazy(() => {
  const paths = maybe(z.union([z.string(), z.array(z.string())]));
  return z.catch(z.object({ skills: paths, commands: paths }), {});
});

export function skillFolders(host: Host, { nested }: FileSearch): SkillFolder[] {
  const { root, checkout } = projectOf(host.cwd);
  const under = (folder: string, scope: SkillFolder["scope"]): SkillFolder[] => [
    { path: join(folder, "skills"), holds: "skill", scope },
    { path: join(folder, "commands"), holds: "command", scope },
  ];
  // A worktree that has no such folder of its own uses the main checkout's.
  const borrowed = under(join(root, ".claude"), "project").filter(
    ({ holds }) => root !== checkout && !statOf(join(checkout, ".claude", `${holds}s`)),
  );
  const below = nested
    .filter((folder) => isWithin(realPath(host.cwd), folder))
    .map((folder): SkillFolder => {
      const deferred = "offered once a file in its folder is read";
      return { path: join(folder, ".claude", "skills"), holds: "skill", scope: "project", deferred };
    });
  return [
    ...borrowed,
    ...foldersToStart(host).flatMap((folder) => under(join(folder, ".claude"), "project")),
    ...below,
    ...under(claudeFolder(host), "user"),
    ...pluginsOf(host).flatMap(pluginSkillFolders),
  ];
}

export function offers(found: FoundSkill[], host: Host): (skill: FoundSkill) => Offer {
  const overrides = new Map(settingsOf(host).flatMap(({ values }) => Object.entries(values?.skillOverrides ?? {})));
  // Of one name, a skill hides a command, the user's hides the project's, and a nearer folder's hides one further up.
  const rivals = found.filter(({ category, deferred }) => !category && !deferred);
  const ranked = [...rivals.filter(({ kind }) => kind === "command"), ...rivals.filter(({ kind }) => kind === "skill")];
  const winners = new Map(ranked.map((skill) => [skill.name, skill]));
  return (skill) => {
    const { name, kind, scope, category, deferred, frontMatter } = skill;
    const winner = (!deferred && winners.get(name)) || skill;
    const override = scope === "plugin" ? undefined : overrides.get(name);
    if (category) return { unlisted: true, note: "Claude Code finds only `skills/<name>/SKILL.md`" };
    if (winner !== skill) return { unlisted: true, note: `a ${winner.scope} ${winner.kind} of the same name hides it` };
    if (override === "off") return { unlisted: true, note: "the skillOverrides setting turns it off" };
    const isUndescribed = scope === "plugin" && !frontMatter.description;
    if (override === "user-invocable-only" || isUndescribed || isYes(frontMatter["disable-model-invocation"])) {
      return { manual: true };
    }
    if (kind === "skill" && scope !== "plugin" && globsOf(frontMatter)) {
      return { onDemand: true, note: "offered once a file that matches its paths is read" };
    }
    if (deferred) return { onDemand: true, note: deferred };
    return override === "name-only" ? { nameOnly: true, note: "the skillOverrides setting hides its description" } : {};
  };
}

/** A manifest's `skills` add to the usual folder, and its `commands` take that folder's place. */
function pluginSkillFolders({ name, folder }: { name: string; folder: string }): SkillFolder[] {
  const manifest = jsonOf(join(folder, ".claude-plugin", "plugin.json"));
  const { skills = [], commands = "commands" } = manifestSchema.parse(manifest);
  const at = (paths: string[], holds: SkillFolder["holds"]): SkillFolder[] =>
    paths.map((path) => ({ path: join(folder, path), holds, scope: "plugin", plugin: name }));
  return [...at([skills, "skills"].flat(), "skill"), ...at([commands].flat(), "command")];
}
