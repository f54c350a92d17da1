// Where clens keeps its documents: `.clens/distilled/<id>.json` inside the project, so only one project is searched.
import { basename, dirname, join } from "node:path";
import { namesIn } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import type { ListFilter, Transcript } from "../client.ts";
import { transcriptAt } from "../listing.ts";
import { checkoutsOf, projectOf } from "../project.ts";

const DISTILLED = join(".clens", "distilled");
const SUFFIX = ".json";

export function folders(host: Host): string[] {
  return [join(projectOf(host.cwd).checkout, DISTILLED)];
}

export function list(host: Host, { project = projectOf(host.cwd), idPrefix = "" }: ListFilter = {}): Transcript[] {
  return [...new Set([...checkoutsOf(project), host.cwd])].flatMap((checkout) =>
    namesIn(join(checkout, DISTILLED))
      .filter((name) => name.endsWith(SUFFIX) && name.startsWith(idPrefix))
      .flatMap((name) => transcriptAt("clens", join(checkout, DISTILLED, name), name.slice(0, -SUFFIX.length))),
  );
}

/** The project that a document lies in, if it lies where clens put it. */
export function projectFolderOf(file: string): string | undefined {
  const clens = dirname(dirname(file));
  return basename(clens) === ".clens" ? dirname(clens) : undefined;
}
