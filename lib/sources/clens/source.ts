// clens keeps its documents inside the project, so only the project at hand is searched.
import { join } from "node:path";
import { namesIn } from "../../store/files.ts";
import type { Host } from "../../store/host.ts";
import { transcriptAt } from "../files.ts";
import { checkoutsOf, type Project, projectOf } from "../project.ts";
import type { Source, Transcript } from "../source.ts";
import { looksDistilled, present, readDistilled } from "./document.ts";
import { endOf, projectFolderOf, readClens } from "./read.ts";

const DISTILLED = join(".clens", "distilled");

function list(host: Host, project: Project = projectOf(host.cwd)): Transcript[] {
  return [...new Set([...checkoutsOf(project), host.cwd])].flatMap((checkout) => {
    const folder = join(checkout, DISTILLED);
    const names = namesIn(folder).filter((name) => name.endsWith(".json"));
    return names.flatMap((name) => transcriptAt("clens", join(folder, name), name.slice(0, -".json".length)));
  });
}

export const clensSource: Source = {
  client: "clens",
  folders: (host) => [join(projectOf(host.cwd).checkout, DISTILLED)],
  list,
  withIdPrefix: (host, prefix) => list(host).filter(({ id }) => id.startsWith(prefix)),
  recognises: looksDistilled,
  glance: (file) => ({ folders: present([projectFolderOf(file)]), delegated: false }),
  lastActive: (file) => endOf(readDistilled(file)),
  read: readClens,
};
