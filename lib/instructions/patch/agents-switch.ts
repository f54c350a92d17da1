// Claude Code reads AGENTS.md only while no CLAUDE.md says anything, unless that CLAUDE.md imports it.
import { basename, dirname } from "node:path";
import { destinationOf } from "../../util/files.ts";
import { CLAUDE_FILES, importsOf, saysAnything } from "../claude-files.ts";
import { instructionsOf } from "../loaded.ts";
import { changedFiles, type Draft, type DraftFile } from "./draft.ts";
import { nameOf, placeOf } from "./place.ts";

/** Each AGENTS.md that writing the draft would switch off, with the file that would do so. Both are names. */
export function switchedOff(draft: Draft): { agents: string; by: string }[] {
  return changedFiles(draft)
    .filter(
      ({ name, personal, text }) => CLAUDE_FILES.includes(basename(name)) && !personal && saysAnything(text ?? ""),
    )
    .flatMap((file) => lostThrough(file, draft).map((agents) => ({ agents, by: file.name })));
}

function lostThrough({ name, real, original, text = "" }: DraftFile, draft: Draft): string[] {
  const { checkout, host } = draft;
  const path = placeOf(name, checkout, host);
  const folder = basename(dirname(path)) === ".claude" ? dirname(dirname(path)) : dirname(path);
  const kept = new Set([real, ...importsOf(path, text, host.home).map((file) => destinationOf(file))]);
  const created = changedFiles(draft).filter(({ bytes, real: other }) => !bytes && dirname(other) === folder);
  const loaded: { file: string; importedBy?: string }[] = [
    ...instructionsOf({ ...host, cwd: folder }).files,
    ...created.map((file) => ({ file: file.real })),
  ];
  return loaded
    .filter(({ file }) => basename(file) === "AGENTS.md" && !kept.has(destinationOf(file)))
    .filter(({ importedBy }) => (importedBy ? destinationOf(importedBy) === real : !saysAnything(original.text)))
    .map(({ file }) => nameOf(file, checkout, host));
}
