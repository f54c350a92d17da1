// The part that a segment plays in its command line. PowerShell ignores case, so programs are listed in lower case.
import { actionOf } from "./action.ts";
import { type Segment, wordSet } from "./segment.ts";
import { segmentsOf } from "./segments.ts";

/** They prepare or announce the real work. */
const SETTING = wordSet(`
  cd pushd popd export unset set source . echo printf true : sleep wait exit pwd date clear trap local read continue
  break disown set-location push-location pop-location write-host write-output start-sleep`);

/** They trim or reshape what is piped into them. */
const FILTERS = wordSet(`
  head tail grep egrep fgrep rg sed awk cut sort uniq wc tr tee cat less more column nl jq yq fold paste tac findstr
  base64 select-object select-string select where-object where foreach-object sort-object measure-object out-string
  out-null out-host format-table format-list tee-object convertfrom-json`);

/** With the filters, they show what is there and change nothing. An error in what they print is not theirs. */
const VIEWERS = wordSet(`
  ls find fd tree file stat du df diff cmp comm xxd od strings ps basename dirname realpath readlink printenv journalctl dmesg
  get-content gc get-childitem gci dir get-item`);
const VIEWING_ACTIONS =
  /^(?:git (?:status|diff|log|show|blame|grep|ls-files|ls-tree|reflog|(?:stash|worktree) list)|(?:gh|glab) \S+ (?:view|list|diff)|\S+ logs\b)/;

/** Their exit status is their answer. */
const QUESTIONS = wordSet(`
  grep egrep fgrep rg ag findstr test [ [[ diff cmp which whereis where type hash command ls stat pgrep pkill killall lsof
  ping nc nslookup pg_isready printenv get-command get-process get-service test-path`);
const ASKING_ACTIONS =
  /^(?:git (?:grep|check-ignore|fsck|check-ref-format|rev-parse|show-ref|merge-base|ls-remote|cat-file|describe)|gh (?:pr (?:view|checks)|auth status|run watch)|(?:npm|pnpm|yarn) (?:ls|list|outdated|audit)|pip show|brew list|systemctl (?:is-\w+|status)|kubectl (?:rollout status|wait\b.*))$/;
const ASKING_OPTIONS = /^(?:--version|--exit-code|--no-index|--error-unmatch|--collect-only|--get)$/;
const HIDES_ERRORS = /(?:2|&)> ?(?:\/dev\/null|nul\b|\$null)|SilentlyContinue/i;

export function isFilter({ program, args, before, wrappers }: Segment): boolean {
  const filters = FILTERS.has(program.toLowerCase()) || args.includes("json.tool");
  return before === "|" && filters && wrappers[0]?.program !== "xargs";
}

/** Whether a segment only serves the others: `cd`, `echo`, `| tail`. */
export function isPlumbing(segment: Segment): boolean {
  const program = segment.program.toLowerCase();
  return program === "" || (SETTING.has(program) && !writesFile(segment)) || isFilter(segment);
}

export function writesFile({ writesTo }: Segment): boolean {
  return writesTo !== undefined && !writesTo.startsWith("/dev/");
}

/** Whether a segment only looks at files or history, as `cat`, `grep` and `git diff` do. */
export function isLook(segment: Segment): boolean {
  const program = segment.program.toLowerCase();
  if (writesFile(segment) || (program === "sed" && segment.args.some((arg) => /^-[a-zE]?i/.test(arg)))) return false;
  if (program === "ssh") return onlyLooks(segment.args.at(-1) ?? "");
  return (
    FILTERS.has(program) ||
    VIEWERS.has(program) ||
    QUESTIONS.has(program) ||
    VIEWING_ACTIONS.test(actionOf(segment).name)
  );
}

/** Of a command that is sent to another machine, as to read its log. */
function onlyLooks(command: string): boolean {
  const work = workIn(segmentsOf(command));
  return work.length > 0 && work.every((segment) => segment.program !== "ssh" && isLook(segment));
}

/** Whether a segment is run to learn if something is so, which makes a non-zero exit an answer. */
export function isQuestion(segment: Segment): boolean {
  const { program, args, text, asked } = segment;
  if (asked || QUESTIONS.has(program.toLowerCase()) || args.some((arg) => ASKING_OPTIONS.test(arg))) return true;
  const { name, operands } = actionOf(segment);
  if (name === "git config" && operands.length <= 1) return true;
  if (ASKING_ACTIONS.test(name) || (name === "git diff" && args.includes("--quiet"))) return true;
  if (args.at(-1) === "status" && args.length <= 2 && name === program) return true;
  return HIDES_ERRORS.test(text) && (program === "kill" || isLook(segment));
}

/** The segments that a command line is run for. */
export function workIn(segments: Segment[]): Segment[] {
  return segments.filter((segment) => !segment.captured && !isPlumbing(segment));
}
