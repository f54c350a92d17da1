// What an instruction would have to say to bear on a pattern's cause. That it names the command which failed is not
// enough: most instructions name the test command, whatever goes wrong in it.
import { commonest, flatMap } from "../../util/collections.ts";
import { isGenericWord, splitFinding } from "./cause-key.ts";
import type { Incident } from "./facts.ts";
import type { Occurrence, Pattern } from "./find.ts";

const MAX_WORDS = 6;
const MAX_OF_A_KIND = 2;
const PHRASE_WORDS = 3;
/** What a cause line singles out: a quoted name with more than letters in it, a variable, or a rule's code. */
const NAME_IN_CAUSE =
  /(?<=['"`])(?=[a-z]{0,40}[^a-z'"`])[\w@][\w@/.:-]{3,60}(?=['"`])|\b[A-Z]{2,20}(?:_[A-Z]{2,20}){1,5}\b|\b[A-Z]{1,4}\d{3,5}\b/g;
/** The fault is in the command as it was typed. */
const ABOUT_THE_COMMAND =
  /(?:unknown|unrecogni[sz]ed|unexpected|illegal|invalid|no such) (?:sub)?(?:command|flag|option|argument|task)|command not found|: not found|not recognized as|missing script|script not found|no rule to make/i;
/** The fault is in where a file lies. */
const ABOUT_A_PATH = /ignored|permission|not permitted|read-only|no such file|cannot find|not found|not exist/i;
const BYPASS_TERMS: Record<string, string[]> = { "bypass hooks": ["--no-verify", "pre-commit"] };

export interface Term {
  /** Ways to write one thing, the most exact first. The first that the instructions use is the one reported. */
  spellings: string[];
  /** What the line must name too, as the program that an option belongs to. */
  beside?: string;
}

/** What to look for in the instructions, the most telling first. */
export function termsOf(pattern: Pattern): Term[] {
  return allTermsOf(pattern).filter(({ spellings }) => spellings.length > 0);
}

function allTermsOf({ kind, key, cause, occurrences }: Pattern): Term[] {
  if (kind === "missing-path")
    return [{ spellings: pathEndings(cause).map((ending) => (/[./]/.test(ending) ? ending : `${ending}/`)) }];
  if (kind === "bypass") return (BYPASS_TERMS[key] ?? []).map(exactly);
  if (kind === "claim" || kind === "slip") return [];
  const commands = occurrences.map(({ incident }) => incident).filter(({ wrappers }) => wrappers);
  if (kind === "refused" || kind === "interrupted") return commands.length ? [exactly(cause)] : [];
  // A command that is stopped without a reason is itself the cause.
  if (occurrences[0]?.symptom.vague || !cause) {
    const isOnlyTheCommand = commands.some(({ signs }) => signs.every(({ vague, shown }) => vague || !shown));
    return isOnlyTheCommand ? [cause ? exactly(cause) : { spellings: commandStarts(commands[0]?.subject) }] : [];
  }
  const { message } = splitFinding(cause);
  const names = (message.match(NAME_IN_CAUSE) ?? []).filter((name) => !/\/.*\.\w+$/.test(name));
  return [
    ...(ABOUT_THE_COMMAND.test(message) ? mistypedIn(message, commands) : names.slice(0, MAX_OF_A_KIND).map(exactly)),
    ...(ABOUT_A_PATH.test(message) ? [{ spellings: pathEndings(sharedPath(occurrences)) }] : []),
    { spellings: phrasesOf(message) },
    ...remediesOf(occurrences),
  ];
}

function exactly(text: string): Term {
  return { spellings: [text] };
}

/** The word of the command that the error objects to, with the program that was given it. */
function mistypedIn(message: string, commands: Incident[]): Term[] {
  const complaint = message.replace(/^([\w.-]+): (?!command not found|not found)/, "").replace(/ -- (\w)$/, " -$1");
  const named = new Set(complaint.split(/[\s'"`‘’]+|[:.,](?!\w)/));
  const terms = new Map<string, Term>();
  for (const { subject, aim, wrappers = [] } of commands) {
    const word = subject.split(" ").findLast((typed) => named.has(typed));
    if (!word) continue;
    const [program = ""] = aim.split(" ");
    const isMissing = /not found|not recognized/.test(message) && (word === program || wrappers.includes(word));
    // A wrapper that does not know the program is at fault for whatever it is put before.
    const wrapper = word === program ? wrappers.at(-1) : undefined;
    const term = isMissing ? exactly(word) : wrapper ? exactly(wrapper) : { spellings: [word], beside: program };
    terms.set(JSON.stringify(term), term);
  }
  return [...terms.values()].slice(0, MAX_OF_A_KIND);
}

/** Stretches of the error's own words, as an instruction that warns of it would quote them. */
function phrasesOf(message: string): string[] {
  const words = message.replace(/[.:,]$/, "").split(" ");
  return words
    .map((_, at) => words.slice(at, at + PHRASE_WORDS))
    .filter((phrase) => phrase.length === PHRASE_WORDS && phrase.every((word) => /^\p{L}+$/u.test(word)))
    .filter((phrase) => phrase.filter((word) => word.length > 4 && !isGenericWord(word)).length > 1)
    .map((phrase) => phrase.join(" "));
}

/** The commands that got past it in more than one session, as far as they differ from what failed. */
function remediesOf(occurrences: Occurrence[]): Term[] {
  const tried = occurrences.map(({ incident }) => `${incident.subject} `);
  const sessions = new Map<string, Set<string>>();
  const remedies = flatMap(occurrences, ({ session, incident: { fix, wrappers } }) => {
    const commands = !wrappers || !fix ? [] : fix.instead ? [fix.instead] : fix.ran;
    for (const start of commands.flatMap(commandStarts))
      sessions.set(start, (sessions.get(start) ?? new Set<string>()).add(session.id));
    return commands;
  });
  const isTelling = (start: string): boolean =>
    (sessions.get(start)?.size ?? 0) > 1 &&
    !/^git (?:add|commit|push|status)$/.test(start) &&
    !tried.some((subject) => subject.includes(`${start} `));
  return commonest(remedies)
    .map(({ text }) => ({ spellings: commandStarts(text).filter(isTelling) }))
    .filter(({ spellings }) => spellings.length > 0)
    .slice(0, MAX_OF_A_KIND);
}

/** `npm run e2e -- --ui`, then `npm run e2e`: never so short as to name only the tool. */
function commandStarts(command = ""): string[] {
  const words = command
    .replace(/^(?:\w+=\S* )+/, "")
    .split(" ")
    .slice(0, MAX_WORDS);
  const starts = words.map((_, index) => words.slice(0, words.length - index));
  return starts
    .filter((start) => start.length > 1 && !/^(?:run|exec|--?)$/.test(start.at(-1) ?? ""))
    .filter((start) => start.length > 2 || !start[1]?.startsWith("-"))
    .map((start) => start.join(" "));
}

/** Instructions often write a path from a folder further down, so its last two parts are enough. */
function pathEndings(path: string): string[] {
  const parts = path.split("/").filter(Boolean);
  return parts
    .map((_, index) => parts.slice(index).join("/"))
    .filter((ending, index) => index === 0 || ending.includes("/"));
}

/** What the last paths of the cause lines have in common, if it is at least two deep. */
function sharedPath(occurrences: Occurrence[]): string {
  const [first = [], ...others] = [...new Set(occurrences.map(({ symptom }) => symptom.shown))].map((line) => {
    const words = splitFinding(line).message.split(/[\s"'`():]+/);
    return (words.findLast((word) => word.includes("/")) ?? "").split("/");
  });
  const end = first.findIndex((part, index) => others.some((other) => other[index] !== part));
  const shared = end < 0 ? first : first.slice(0, end);
  return shared.filter(Boolean).length > 1 ? shared.join("/") : "";
}
