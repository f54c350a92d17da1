// How a pattern's cause is put, when its occurrences word it differently.
import { commonest } from "../../util/collections.ts";
import { PANIC_HEADING, SHELL_SIGNATURE, splitFinding } from "./cause-key.ts";

/** What fewer sessions than this share would misdescribe the rest. */
const MOST = 0.75;
/** A path, a number, a pattern or a quoted name, with the punctuation around it. */
const NAMING_WORD = /^(?=.*(?:[\d/*_'"`]|\w[.-]\w))(['"`(]?).*?(['"`)]?[.:,]?)$/;

/**
 * The commonest of the lines, each given once for each session. One of several files or names would read as the
 * culprit, so a place that varies is left out, and a name that most sessions did not have becomes `…`.
 */
export function sharedWording(lines: string[]): string {
  const findings = lines.map((line) => ({ line, ...splitFinding(line) }));
  const isInSeveralFiles = new Set(findings.flatMap(({ file }) => file ?? [])).size > 1;
  const texts = findings.map(({ line, message }) => (isInSeveralFiles ? message : line).replace(PANIC_HEADING, ""));
  const [{ text = "", times = 0 } = {}] = commonest(texts);
  if (times >= MOST * texts.length) return text;
  const { file } = splitFinding(text);
  const isShared = (word: string): boolean => {
    const bare = word.replace(/^['"`(]|['"`).:,]+$/g, "");
    return texts.filter((other) => other.includes(bare)).length >= MOST * texts.length;
  };
  return text
    .replace(SHELL_SIGNATURE, "")
    .replace(/\S+/g, (word) =>
      isShared(word) || (file && word.startsWith(file)) ? word : word.replace(NAMING_WORD, "$1…$2"),
    )
    .replace(/…(?: …)+/g, "…");
}
