// What a path's name alone says about it, by the rules of every client. Paths here have forward slashes.
import { posix } from "node:path";
import { codingAgents } from "./registry.ts";

/** The file that each client is best known for, such as CLAUDE.md. */
export function usualFileNames(): string[] {
  return codingAgents().map(({ instructions }) => instructions.fileNames[0]);
}

/** Whether some client would load a project's file. */
export function isProjectInstructions(path: string): boolean {
  return (
    isSkillFile(path) ||
    codingAgents().some(
      ({ instructions: { fileNames, projectFolders, subfolders } }) =>
        fileNames.includes(posix.basename(path)) ||
        (/[^/]\.md$/.test(path) && liesIn(path, projectFolders, subfolders)),
    )
  );
}

/** Whether some client would load one of the user's files. Its path starts with the alias of a client's home. */
export function isUserInstructions(path: string): boolean {
  return codingAgents().some(
    ({ home: { alias }, instructions: { userFileNames, subfolders } }) =>
      userFileNames.some((name) => path === `${alias}/${name}`) ||
      (/[^/]\.md$/.test(path) && subfolders.some((subfolder) => path.startsWith(`${alias}/${subfolder}/`))),
  );
}

/** A skill, a command or a subagent's definition: the agent is told its description, and reads the rest on use. */
export function isListedByDescription(path: string): boolean {
  return isSkillFile(path) || liesIn(path, allProjectFolders(), ["commands", "agents"]);
}

/** One of those, or a skill's supporting file. */
export function isSkillOrCommand(path: string): boolean {
  return isListedByDescription(path) || liesIn(path, allProjectFolders(), ["skills"]);
}

/** Whether a skill lies where every client that reads that folder finds it. */
export function isWellPlacedSkill(path: string): boolean {
  const [folder = "", subfolder] = path.split("/").slice(-4);
  return isSkillFile(path) && subfolder === "skills" && allProjectFolders().includes(folder);
}

function isSkillFile(path: string): boolean {
  return posix.basename(path) === "SKILL.md";
}

function allProjectFolders(): string[] {
  return codingAgents().flatMap(({ instructions }) => instructions.projectFolders);
}

function liesIn(path: string, folders: string[], subfolders: string[]): boolean {
  return folders.some((folder) => subfolders.some((subfolder) => `/${path}`.includes(`/${folder}/${subfolder}/`)));
}
