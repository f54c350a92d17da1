import { join } from "node:path";
import { entriesIn, realPath, statOf } from "../store/files.ts";

/** Keeps a walk quick in a huge repository, or in a home folder that is no project at all. */
const MAX_FOLDERS = 4000;
const NOT_THE_PROJECTS_OWN = new Set(["node_modules", "vendor", "venv", "target", "dist", "__pycache__", "Pods"]);

/** The files of the given names in a project's folders, nearest first. Links and hidden folders are not entered. */
export function filesNamed(root: string, names: string[]): { files: string[]; complete: boolean } {
  const files: string[] = [];
  const folders = [root];
  for (let index = 0; index < Math.min(folders.length, MAX_FOLDERS); index++) {
    const folder = folders[index] ?? root;
    for (const entry of entriesIn(folder)) {
      const path = join(folder, entry.name);
      if (names.includes(entry.name)) files.push(path);
      else if (entry.isDirectory() && !entry.name.startsWith(".") && !NOT_THE_PROJECTS_OWN.has(entry.name)) {
        folders.push(path);
      }
    }
  }
  return { files, complete: folders.length <= MAX_FOLDERS };
}

/** The Markdown files under a folder of rules, skills or commands, by name. Links are followed, each folder once. */
export function markdownUnder(folder: string, entered = new Set<string>()): string[] {
  const real = realPath(folder);
  if (entered.has(real) || entered.size >= MAX_FOLDERS) return [];
  entered.add(real);
  const names = entriesIn(folder).map(({ name }) => name);
  // What lies beside a skill is its supporting material.
  if (names.includes("SKILL.md")) return [join(folder, "SKILL.md")];
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    if (name === ".git" || name === "node_modules") return [];
    if (statOf(path)?.isDirectory()) return markdownUnder(path, entered);
    return name.endsWith(".md") ? [path] : [];
  });
}
