// Where the sessions under each slug were started. Finding out means listing a folder and opening a file for every
// project on the machine, so an answer is kept in the cache until a file comes to that folder or leaves it.
import { join, sep } from "node:path";
import { cacheFolder, type Host } from "../../store/host.ts";
import { readSealed, stampOf, writeSealed } from "../../store/sealed.ts";

const FORMAT = "1";

interface Answer {
  stamp: string;
  folders: string[];
}

/** For each of the slugs under `root`, what `find` says of its folder. Answers about any other slug are dropped. */
export function startFoldersOf(
  host: Host,
  root: string,
  slugs: string[],
  find: (folder: string) => string[],
): Map<string, string[]> {
  const file = join(cacheFolder(host), "start-folders");
  const version = `${FORMAT} ${root}`;
  const kept = new Map(readSealed<[string, Answer][]>(file, version));
  const answers = slugs.map((slug): [string, Answer] => {
    const folder = root + sep + slug;
    const [stamp, answer] = [stampOf(folder), kept.get(slug)];
    return [slug, answer?.stamp === stamp ? answer : { stamp, folders: find(folder) }];
  });
  // A file that names no folder yet can come to name one, and that leaves the stamp as it is.
  const lasting = answers.filter(([, { folders }]) => folders.length > 0);
  if (lasting.length !== kept.size || lasting.some(([slug, answer]) => kept.get(slug) !== answer)) {
    writeSealed(file, version, JSON.stringify(lasting));
  }
  return new Map(answers.map(([slug, { folders }]) => [slug, folders]));
}
