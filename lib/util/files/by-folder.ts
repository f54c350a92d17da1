// What was found out about each of many folders, kept in the cache until a file comes to that folder or leaves it.
import { readChecked, stampOf, writeChecked } from "./checked-file.ts";

const FORMAT = "2";

interface Answer<Finding> {
  stamp: string;
  findings: Finding[];
}

/** For each of the folders, what `find` says of it. Answers about any other folder are dropped. */
export function keptByFolder<Finding>(
  cacheFile: string,
  folders: string[],
  find: (folder: string) => Finding[],
  stampOfFolder: (folder: string) => string = stampOf,
): Map<string, Finding[]> {
  const kept = new Map(readChecked<[string, Answer<Finding>][]>(cacheFile, FORMAT));
  const answers = folders.map((folder): [string, Answer<Finding>] => {
    const [stamp, answer] = [stampOfFolder(folder), kept.get(folder)];
    return [folder, answer?.stamp === stamp ? answer : { stamp, findings: find(folder) }];
  });
  // A file that says nothing yet can come to say something, and that leaves the stamp as it is.
  const lasting = answers.filter(([, { findings }]) => findings.length > 0);
  if (lasting.length !== kept.size || lasting.some(([folder, answer]) => kept.get(folder) !== answer)) {
    writeChecked(cacheFile, FORMAT, JSON.stringify(lasting));
  }
  return new Map(answers.map(([folder, { findings }]) => [folder, findings]));
}
