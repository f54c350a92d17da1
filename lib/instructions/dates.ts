// Since when a rule has stood. Blame dates a line, and so starts again at each re-wrap or move. This follows the words.
import { join, relative, sep } from "node:path";
import { projectOf } from "../clients/project.ts";
import { isWithin, readFileText, realPath } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { filesWithRules } from "./patch/duplicates.ts";
import { plainWords } from "./patch/normalize.ts";
import { sentencesOf } from "./statements.ts";
import { type Commit, type Versions, versionsOf } from "./versions.ts";

export interface Phrase {
  /** Absolute. */
  file: string;
  /** A rule or any part of one. Its case, punctuation, emphasis and wrapping do not count. */
  text: string;
}

export interface RuleDate {
  /**
   * `committed`: `since` is the commit that brought it to this branch. `shallow` and `unread`: it is there as far back
   * as the history goes or could be read, so it is at least as old as `since`. The others have no `since`: it is
   * `uncommitted`, its file is `outside` the repository, there is `no-git`, or the file lacks it (`not-found`).
   */
  status: "committed" | "shallow" | "unread" | "uncommitted" | "outside" | "no-git" | "not-found";
  /** From this time on, every one of its sentences has stood. */
  since?: number;
  /** The time of its oldest sentence, where that is earlier. */
  begun?: number;
}

/** A shorter sentence, such as "No exceptions.", could be any rule's. */
const MIN_WORDS = 4;

export function isDistinctive(text: string): boolean {
  return plainWords(text).trim().split(" ").length >= MIN_WORDS;
}

/** A date for each phrase, in order. Git runs twice, however many there are. */
export function dateRules(phrases: Phrase[], host: Host): RuleDate[] {
  const project = projectOf(host.cwd);
  const { checkout } = project;
  const pathOf = (file: string): string | undefined =>
    isWithin(checkout, realPath(file)) ? relative(checkout, realPath(file)).replaceAll(sep, "/") : undefined;
  const known = phrases.length ? [...phrases, ...filesWithRules(checkout, host, { skills: false })] : [];
  const paths = [...new Set(known.map(({ file }) => file))].flatMap((file) => pathOf(file) ?? []);
  const versions = project.isRepository && paths.length ? versionsOf(paths, project) : undefined;
  const history = versions && historyOf(versions, paths, checkout);
  return phrases.map(({ file, text }): RuleDate => {
    const path = pathOf(file);
    if (path === undefined) return { status: "outside" };
    if (!history) return { status: "no-git" };
    const sentences = sentencesOf(text).filter(isDistinctive);
    const dates = (sentences.length ? sentences : [text]).map((words) => dateOf(plainWords(words), path, history));
    const newest = dates.reduce((a, b) => (newness(b) > newness(a) ? b : a));
    const begun = Math.min(...dates.map(({ since = Infinity }) => since));
    return begun < (newest.since ?? Infinity) ? { ...newest, begun } : newest;
  });
}

interface History extends Pick<Versions, "cut"> {
  /** The working tree first, which has no time. */
  steps: (Pick<Commit, "changes"> & { at?: number })[];
  /** A version's plain words, by its blob id or by `onDisk` of its path. */
  wordsIn(version?: string): string;
}

function onDisk(path: string): string {
  return `./${path}`;
}

function historyOf({ commits, texts, cut }: Versions, paths: string[], checkout: string): History {
  const committed = new Map(
    commits.toReversed().flatMap(({ changes }) => changes.map(({ path, after }) => [path, after])),
  );
  const changes = [...new Set([...paths, ...committed.keys()])].map((path) => {
    return { path, before: committed.get(path), after: onDisk(path) };
  });
  const words = new Map<string, string>();
  const wordsIn = (version = ""): string => {
    const known = words.get(version);
    if (known !== undefined) return known;
    const text = version.startsWith("./") ? readFileText(join(checkout, version))?.text : texts.get(version);
    // The Markdown parser would take too long over hundreds of versions.
    const plain = plainWords(text?.replace(/^ {0,3}<!--[\s\S]{0,20000}?-->/gm, "") ?? "");
    words.set(version, plain);
    return plain;
  };
  return { steps: [{ changes }, ...commits], wordsIn, cut };
}

/** Going back, a file that loses the words is where they were moved from. They began where the last such file gained them. */
function dateOf(words: string, path: string, { steps, wordsIn, cut }: History): RuleDate {
  if (!words.trim() || !wordsIn(onDisk(path)).includes(words)) return { status: "not-found" };
  const holders = new Set([path]);
  const isCommitted = steps[0]?.changes.some((change) => change.path === path && change.before);
  if (cut === "unread" && !isCommitted) return { status: "unread" };
  for (const { at, changes } of steps) {
    for (const { path: changed, before, after } of changes) {
      const [had, has] = [before, after].map((version) => wordsIn(version).includes(words));
      if (had && !has) holders.add(changed);
      if (has && !had) holders.delete(changed);
    }
    if (holders.size === 0) return at === undefined ? { status: "uncommitted" } : { status: "committed", since: at };
  }
  return { status: cut ?? "unread", since: steps.at(-1)?.at };
}

function newness({ status, since }: RuleDate): number {
  return status === "not-found" ? Infinity : (since ?? Number.MAX_VALUE);
}
