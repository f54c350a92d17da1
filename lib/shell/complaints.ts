// Lines in which the shell or a program says that it could not do as asked. An output may quote any error, so a
// complaint counts only if it names something in the command line.
import { actionOf } from "./action.ts";
import { COLON, FATAL } from "./languages.ts";
import type { Segment } from "./segment.ts";

export interface Complaint {
  segment: Segment;
  /** `no-program` and `missing`: the program or a file is not there. `usage`: the command was not understood. */
  kind: "no-program" | "missing" | "usage" | "error";
}

/** How a shell signs its own complaints: `bash: line 1: `, `zsh:1: `, `(eval):cd:1: `. */
export const BY_THE_SHELL =
  /^(?:[\w/]{0,30}sh|\(eval\)|env)(?::\w+)?:( ?(?:(?:line|Zeile|ligne|línea|linha|строка|行) )?\d+ ?:| -c:| eval:| cd:){0,3} /;

/** A row's first group is the word of the command line that is at fault. */
type Row = [RegExp, Complaint["kind"]];

/** What follows a shell's signature. */
const OF_THE_SHELL: Row[] = [
  [/^(?:command not found|no such file or directory): (.+)/, "missing"],
  [/^['‘]?(.+?)['’]?:? (?:(?:command )?not found|No such file or directory)$/, "missing"],
  [
    /^(.+?) ?[:：] ?(?:(?:Befehl|Kommando) nicht gefunden\.?|commande introuvable|orden no encontrada|no se encontró la orden|comando não encontrado|команда не найдена|コマンドが見つかりません|未找到命令)$/,
    "missing",
  ],
  [/^no matches found: ([^-*][^*]*\*.*)/, "missing"],
  [/^(?:no matches found|permission denied|read-only variable|bad pattern): (.+)/, "usage"],
  [/^(.+?): (?:Permission denied|bad substitution|Is a directory)/, "usage"],
];

const OF_A_PROGRAM: Row[] = [
  [/'([^']+)' is not recognized as /, "missing"],
  [/^\S*python[\d.]*(?:\.exe)?: No module named (\S+)/, "missing"],
  [
    /^(?:[\w .-]{1,30}: ){0,2}(?:unknown|unrecognized|unexpected|invalid|no such) (?:sub)?(?:command|flag|option|arguments?|choice|JSON field):? ['"`‘]?([\w-][^\s'"`’=]*)/i,
    "usage",
  ],
  [/^flag provided but not defined: (\S+)/, "usage"],
  [/^FAILED: (.+)/, "error"],
];

/** `cat: …`, and PowerShell's `Get-Content : …`. */
const SIGNED = /^(?:\S*[\\/])?([\w.+-]+?)(?:\.exe)? ?: (.+)/;
/** What a program may say on its way to succeeding. */
const ASIDE = /^(?:warning|note|downloading)|Operation not permitted|Is a directory|binary file matches/i;
const SIGNED_TROUBLE: [RegExp, Complaint["kind"]][] = [
  [
    /(?:illegal|invalid|unrecognized|unknown) (?:option|primary|predicate)|^\d+: "|^-e expression|command expected|unterminated|unmatched|parse error|syntax error|invalid command/i,
    "usage",
  ],
  [/no such file|cannot (?:access|stat|find)|does not exist/i, "missing"],
  [
    /\b(?:cannot|can't|could not|couldn't|unable to|failed|error|not found|refused|is denied|timed out)\b|^\(\d+\) |^line \d+: /i,
    "error",
  ],
];

/** Git does not sign its complaints. */
const OF_GIT =
  /^(?:fatal: |error: (?:failed to push|pathspec|Your local changes|could not apply|cannot)|The following paths are ignored|husky - \S+ \S+ (?:failed|exited)|CONFLICT \()/;
const OF_GIT_TRANSLATED = new RegExp(
  `^(?:${FATAL}${COLON}|(?:KONFLIKT|CONFLITO?|CONFLICTO|КОНФЛИКТ|冲突|충돌) ?[(（])`,
);
const GIT_VERB_OF_COMPLAINT: [RegExp, RegExp][] = [
  [/ignored by|pathspec|Unable to create/, /^(?:add|rm|mv|checkout|restore)$/],
  [/pre-push|push|upstream/, /^push$/],
  [/husky/, /^commit$/],
  [/CONFLICT|could not apply|local changes|unstaged/, /^(?:merge|rebase|cherry-pick|pull|stash|checkout|switch)$/],
];

/** Only these lines are looked at more closely. */
const CANDIDATE = /^(?=[^\s+-])(?=.{0,200}(?:: |：|nknown |ignored by|husky - |not recognized)).{1,600}$/gm;
const MAX_CANDIDATES = 300;
/** A command line with more segments than this is a script, in which a word no longer points to one of them. */
const MAX_SEGMENTS = 200;

export function complaintsIn(segments: Segment[], text: string): Complaint[] {
  const suspects = segments.slice(-MAX_SEGMENTS);
  const complaints: Complaint[] = [];
  for (const line of text.match(CANDIDATE)?.slice(0, MAX_CANDIDATES) ?? []) {
    const complaint =
      ofTheShell(line, suspects) ??
      aboutAWord(OF_A_PROGRAM, line, suspects) ??
      signed(line, suspects) ??
      ofGit(line, suspects);
    if (complaint) complaints.push(complaint);
  }
  return complaints;
}

function ofTheShell(line: string, segments: Segment[]): Complaint | undefined {
  const signature = BY_THE_SHELL.exec(line)?.[0];
  return signature ? aboutAWord(OF_THE_SHELL, line.slice(signature.length), segments) : undefined;
}

function aboutAWord(rows: Row[], line: string, segments: Segment[]): Complaint | undefined {
  for (const [pattern, kind] of rows) {
    const word = pattern.exec(line)?.[1];
    if (!word) continue;
    const named = segments.find(
      ({ path, wrappers }) => path === word || wrappers.some(({ program }) => program === word),
    );
    if (named) return { segment: named, kind: kind === "missing" ? "no-program" : kind };
    const segment =
      segments.find((other) => other.args.includes(word) || actionOf(other).name === word) ??
      segments.find(({ args }) =>
        args.some((arg) => arg.startsWith(word) || (kind === "missing" && arg.includes(word))),
      );
    if (segment) return { segment, kind };
  }
  return undefined;
}

function signed(line: string, segments: Segment[]): Complaint | undefined {
  const [, name, message = ""] = SIGNED.exec(line) ?? [];
  const signers = segments.filter(({ program }) => program.toLowerCase() === name?.toLowerCase());
  const segment = signers.find(({ args }) => args.some((arg) => arg.length > 3 && message.includes(arg))) ?? signers[0];
  if (!segment || ASIDE.test(message)) return undefined;
  const kind = SIGNED_TROUBLE.find(([pattern]) => pattern.test(message))?.[1];
  return kind && { segment, kind };
}

function ofGit(line: string, segments: Segment[]): Complaint | undefined {
  if (!OF_GIT.test(line) && !OF_GIT_TRANSLATED.test(line)) return undefined;
  const gits = segments.filter(({ program }) => program === "git");
  const verb = GIT_VERB_OF_COMPLAINT.find(([pattern]) => pattern.test(line))?.[1];
  // The first name in quotes is what git could not act on, and a later one is why.
  const [named] = [...line.matchAll(/'([^'\s]{4,})'/g)].flatMap(
    ([, name = ""]) => gits.findLast(({ args }) => args.includes(name)) ?? [],
  );
  const segment = gits.find((git) => verb?.test(actionOf(git).verb ?? "")) ?? named ?? gits.at(-1);
  return segment && { segment, kind: "error" };
}
