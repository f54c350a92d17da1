// Which of the lines that hold a phrase say most about it: a rule before a remark, and a remark before an example.
import { allBlocksIn } from "./markdown.ts";
import { holdsWholeWords, type Match, type Searchable } from "./search.ts";

const FIRM =
  /\b(?:always|never|must|do not|don['’]t|important|critical|required|forbidden)\b|必ず|禁止|必须|不要|始终/i;
const ADVISING = /\b(?:use|run|prefer|avoid|should|only|before|after|instead)\b|ください|使用/i;
const HEADING_OR_ROW = /^(?:#{1,6} |\|)/;

/** The most telling first; lines that tell as much keep their order. */
export function mostTellingFirst<Found extends Match>(matches: Found[], files: Searchable[], phrase: string): Found[] {
  const matched = new Set(matches.map(({ file }) => file));
  const examples = new Map(
    files.filter(({ file }) => matched.has(file)).map(({ file, text }) => [file, codeLinesIn(text)]),
  );
  const weightOf = ({ file, line, text }: Match): number => {
    if (examples.get(file)?.has(line)) return 0;
    if (FIRM.test(text)) return 4;
    return HEADING_OR_ROW.test(text) ? 1 : ADVISING.test(text) ? 3 : 2;
  };
  return matches
    .map((match) => ({ match, whole: Number(holdsWholeWords(match.text, phrase)), weight: weightOf(match) }))
    .sort((a, b) => b.whole - a.whole || b.weight - a.weight)
    .map(({ match }) => match);
}

function codeLinesIn(text: string): Set<number> {
  const lines = new Set<number>();
  for (const { type, position } of allBlocksIn(text)) {
    if (type !== "code" || !position) continue;
    for (let line = position.start.line; line <= position.end.line; line++) lines.add(line);
  }
  return lines;
}
