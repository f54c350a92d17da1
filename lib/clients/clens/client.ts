// clens keeps its documents inside the project, so only the project at hand is searched.
import { join } from "node:path";
import { namesIn } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import type { Listing, Source, Transcript } from "../client.ts";
import { folderListing, namedWith, transcriptsInAll } from "../listing.ts";
import { checkoutsOf, type Project, projectOf } from "../project.ts";
import { endOf, projectFolderOf, readClens } from "./read.ts";
import { looksDistilled, present, readDistilled } from "./records.ts";

const DISTILLED = join(".clens", "distilled");
const SUFFIX = ".json";

function listings(host: Host, project: Project = projectOf(host.cwd)): Listing[] {
  return [...new Set([...checkoutsOf(project), host.cwd])].map((checkout) => {
    const folder = join(checkout, DISTILLED);
    const names = namesIn(folder).filter((name) => name.endsWith(SUFFIX));
    return folderListing("clens", folder, names, namedWith(SUFFIX));
  });
}

function list(host: Host, project?: Project): Transcript[] {
  return transcriptsInAll(listings(host, project));
}

export const clensSource: Source = {
  client: "clens",
  folders: (host) => [join(projectOf(host.cwd).checkout, DISTILLED)],
  list,
  listings,
  withIdPrefix: (host, prefix) => list(host).filter(({ id }) => id.startsWith(prefix)),
  recognises: looksDistilled,
  glance: (file) => ({ folders: present([projectFolderOf(file)]), delegated: false }),
  lastActive: (file) => endOf(readDistilled(file)),
  read: readClens,
};
