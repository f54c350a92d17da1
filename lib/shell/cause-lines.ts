// The lines in which tools say what went wrong. Each row is matched against a trimmed line without its task's label.
import { COLON, dotnetSummary, ERROR, errorCount, FATAL } from "./languages.ts";

export type LineKind =
  | "noise"
  /** A compiler's, linter's, shell's or program's own account of one fault. */
  | "diagnostic"
  | "failed-test"
  /** A count or a closing line, which says that something failed but not why. */
  | "summary"
  /** An exception or assertion. Passing tests log these too. */
  | "exception"
  | "trouble"
  /** A sentence that denies something, with no word for failure in it: "There is no such thing". */
  | "objection"
  | "passed-tests";

const TRANSLATED_LABEL = `(?:${FATAL}|${ERROR})${COLON}`;
/** How programs say "not found", "cannot" and "failed" in other languages. */
const TROUBLE_TRANSLATED =
  /nicht (?:gefunden|möglich|öffnen)|fehlgeschlagen|verweigert|keine berechtigung|introuvable|impossible d|aucun fichier|échec|refusé|no se (?:pud|pued|encontr|reconoce)|no existe|denegado|não (?:foi|é|encontrad)|impossibile|не (?:найден|удалось|является)|нет такого|отказано|找不到|未找到|没有那个|无法|失败|失敗|見つかりません|ありません|できません|없습니다|실패/i;

/** The first row that fits decides. */
const LINE_KINDS: [LineKind, RegExp][] = [
  [
    "passed-tests",
    /^(?:0 fail$|[#ℹ] fail 0|Tests:? +\d+ passed|=+ \d+ passed|(?:\d+ \w+, )+0 failures$|test result: ok)/,
  ],
  ["diagnostic", /^(?:at )?\S+ (?:lint\/\S+|assist\/\S+|format|parse) .{0,12}━/], // Biome's heading
  [
    "noise",
    /^(?:Exit code:? \d+$|std(?:out|err):$|at \S|File "|from \S+:\d|#\d+ |\d+: \S+::|hint: |note: |help: |= |\$ |> |[+-] |\.\.\.|---(?: std\w+)?$)/,
  ],
  [
    "noise",
    /^(?:\d+ +){0,2}[│|]|^throw |^\w+: \|-$|^# \S+(?: \[\S+\])?$|^=+ test session|^(?:✓|✔|ok |PASS|--- PASS|=== RUN|\(pass\))|\bPASSED\b|\.\.\. ok$|^<\/?[\w-]+>$/,
  ],
  [
    "noise",
    /^(?:npm |\[\w+\] )?warn(?:ing)?\b(?!\] \S+$)|^Traceback|^\[ERROR\](?:$| (?:To see|Re-run|For more|-> |\[Help))|^For more information|^Shell cwd|^npm (?:error|ERR!)(?:$| (?:code|A complete|path|Did you|To see|syscall|errno|workspace|location|command sh))/i,
  ],
  ["noise", /^[#ℹ] (?:tests|suites|pass|cancelled|skipped|todo|duration_ms) [\d.]+$/], // node --test
  // Progress, a tool's banner, a heading that the command echoed, and a log line of a level below error.
  [
    "noise",
    /^(?:(?:Finished|Compiling|Checking|Checked|Running|Building|Downloading|Downloaded|Resolved) (?!.*\b(?:fail|error))|(?:[a-z]+ ){1,2}v\d+\.\d\S*(?: \(\w+\))?$|RUN +v\d|={3} [^=]+ ={3}$|Output too large|Preview \(first)/,
  ],
  ["noise", /^(?:<\d>|[\d/:.,TZ+ -]{8,35})?\[?(?:INFO|DEBUG|TRACE|NOTICE|WARN(?:ING)?)\b|\blevel=(?:info|debug|warn)/],

  ["summary", new RegExp(`^(?:${errorCount("\\d+")}|${dotnetSummary("\\d+")})`)],
  // A wrapper's verdict on what it ran.
  ["summary", /^\S.{0,100}\.{3}Failed$/], // pre-commit
  [
    "summary",
    /^(?!E |\w*Assert|\S+:\d).{0,200}\b(?:exited|failed) with (?:exit )?(?:code|status):? \d+\.?$|^(?:\S+ ){0,2}(?:Command failed with exit|command failed$|Lifecycle script )|^ERR_PNPM_RECURSIVE_(?:RUN|EXEC)_FIRST_FAIL(?!.*not found)|^Exit status \d+$/,
  ],
  [
    "summary",
    /^(?:\S+ ){0,2}(?:build|compilation|tests?|checks?|validation|lint(?:ing)?) failed(?:[.:!]?$| in \d)|^error: failed to push some refs|^(?:Hook \S+ denied this tool|BLOCKED by \S+)$/i,
  ],

  [
    "summary",
    /^error: (?:script "|could not compile|aborting|test failed|'test failed'|Recipe )|^error Command failed|ELIFECYCLE/,
  ],
  [
    "summary",
    /^(?:FAIL(?:ED|URES!)?$|FAIL\t|FAIL +\S+ +(?:\d|\[)|FAILED \(|FAILED: |test result: |exit status |collect2: |g?make\S*: \*\*\* \[)/,
  ],
  [
    "summary",
    /^(?:=+ |\[\w+\] )?(?:[\w#ℹ]+:? +){0,2}(?:\d+ \w+, )*[1-9]\d* (?:fail\w*|errors?|issues?|problems?)\b|^[#ℹ] fail [1-9]/,
  ],
  [
    "summary",
    /^(?:ERROR task failed|husky - |. Some (?:errors|warnings) were|✖ (?:\d+ problem|failing tests)|(?:\[\w+\] )?(?:BUILD FAIL|Tests run: |COMPILATION ERROR)|== Compilation error|Total errors: [1-9])/,
  ],

  [
    "diagnostic",
    /^\S+(?::\d+){1,2}:? (?:- )?(?:fatal )?error\b|^\S.{0,200}\berror [A-Z]{1,6}\d{3,5}:|^\d+:\d+ +error /,
  ], // gcc, javac, mypy, tsc, ESLint
  [
    "diagnostic",
    /^(?:vet: )?\S+\.(?:go|pyi?|rb):\d+:\d+: |^\S+\.exs?:\d+(?::\d+)?:[a-z_]+\b|^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?\S+ \S/,
  ], // Go, Ruff, RuboCop, Dialyzer
  [
    "diagnostic",
    /^error\[[\w-]+\]: |^\[ERROR\] \S+:\[\d+|^e: \S+\.kt|undefined reference to |^\[[CDFRW]\] [↑↗→↘↓] |^(?:PHP )?(?:Parse|Fatal) error: /,
  ], // rustc, Maven, Credo
  ["diagnostic", new RegExp(`^\\S+:\\d+${COLON} ?${TRANSLATED_LABEL}`)],
  [
    "diagnostic",
    /^\[warn\] \S+$|^.{0,40}\bis not formatted|^[Ww]ould reformat|^Diff in \S+|^(?:Code style|Format) issues found|^\*\* \((?:Mix|CompileError)\) /,
  ], // formatters
  [
    "diagnostic",
    /^(?:[\w/]{0,30}sh|\(eval\)|env)(?::\w+)?:|^\S+: line \d+: |(?:command not found|is not recognized as|: \d+: "|No module named \w)/,
  ],
  [
    "diagnostic",
    /^(?:fatal: |(?:CONFLICTO?|CONFLITO?|KONFLIKT|КОНФЛИКТ|冲突|충돌) ?[(（]|! \[(?:remote )?rejected\]|The following paths are ignored|npm (?:error|ERR!) (?:[A-Z\d]|e[a-z]+ [A-Z])|\[?ERR_PNPM_)/,
  ],
  [
    "diagnostic",
    /^([\w .-]{1,30}: ){0,2}(?:unknown|unrecognized|unexpected|illegal|invalid) (sub)?(?:command|flag|option|argument)/i,
  ],

  [
    "failed-test",
    /^(?:--- FAIL: |FAIL(?:ED)?:? +\S|ERROR:? \S+(?:\.py| \()|\(fail\) |not ok \d|[✖✗×●] \S|test \S+ \.\.\. FAILED|\[ +FAILED +\] )/,
  ],
  ["failed-test", /^\d+\) \S|^Failed \S+ \[|^\[ERROR\] +\S+ .{0,80}<<< |^\S+ > .{1,200} FAILED$|^\[-\] \S/],

  [
    "exception",
    /^(?:E +|\[)?(?:Uncaught |Caused by: |Unhandled exception\. |Exception in thread "[^"]*" )?[\w.:\\]{0,120}(?:Error|Exception)(?: \[\w+\])?:(?: |$)/,
  ],
  [
    "exception",
    /^(?:E {2,}\w|error: |panic: |thread '.{0,200}panicked|\*\* \(|Failure\/Error: |\S+\.rb:\d+:in .{1,300}\)$|\S+_test\.go:\d+: )/,
  ],
  [
    "exception",
    /^(?:Assert(?:ion)?\b.{0,60}(?:fail|Failure)|Failed asserting|[Ee]xpected\b|match \(=\) failed|Error Message:)/,
  ],
  // A log line of the gravest levels, a bundler's heading, and what a hook gives as its reason.
  [
    "exception",
    /^(?:<\d>|[\d/:.,TZ+ -]{8,35})?\[?(?:CRITICAL|CRIT|FATAL|PANIC)\b|^ERROR: \S|^error during \w+:$|^Reason: |^\S+ hook error: /,
  ],
  ["exception", new RegExp(`^${TRANSLATED_LABEL}`)],

  // `git status` says these too, so any other complaint comes first.
  ["objection", /^(?:nothing (?:added )?to commit|no changes added to commit)/],

  [
    "trouble",
    /(?<![\w/.-])(?:error|fatal|panic|failed|failure|not found|no such|cannot|can't|could not|couldn't|unable to|denied|not permitted|refused|missing|invalid|timed out|does not exist|already exists|not formatted)(?![\w/-])|^[❌✗✘]/i,
  ],
  ["trouble", TROUBLE_TRANSLATED],
  [
    "objection",
    /^(?:No (?!\w+ (?:applied|needed)|errors|issues|problems|changes)\w|no .{1,100} found$|There (?:is|are) no |Unknown \w)|\b(?:(?:did|does|do) not match|(?:is|are) (?:not (?:set|supported|allowed|installed|running|valid)|required|locked)|unsupported|too (?:many|long|large)|already in use|out of memory|no space left)\b/,
  ],
];

export function kindOf(line: string): LineKind | undefined {
  // `for … of` is slow until V8 has optimised it, and taking each row apart would take as long as testing it.
  for (let at = 0, row = LINE_KINDS[0]; row; row = LINE_KINDS[++at]) if (row[1].test(line)) return row[0];
  return undefined;
}

/** The lines that finish what the line before them began: a place, a message under its heading, the values compared. */
export const CONTINUES =
  /^(?:--> |[×!] |Caused by:$|(?:expected|received|actual|got|left|right|code|but was)\b[^:]{0,12}: |\S+\.exs?:\d+\S* #\()/i;

/** A line that a part of the program signed with its name, after the time or not: `[Mailer] …`. */
export const LOGGED = /^(?:\[[\d:.T -]+Z?\] )?\[(?!ERROR|FAIL)[A-Z][\w -]{1,40}\] /;

/** A count of tests. */
export const TESTS_RAN = /^(?:\d+ (?:pass|fail)|Ran \d+ tests|Tests:? +\d|\d+ (?:tests|examples|runs),)/;

/** An exception that stops a test file from loading, which no passing test logs. */
export const STOPS_LOADING = /module|import|syntax|\w: expected\b|undefined|not defined/i;

/** What a task runner, a CI job or a linter's frame puts before each line. */
export const LABEL = /^(?:\[[a-z][\w:.-]{0,40}\] |\[[\w/ -]{1,40}\] +\| |┃|# (?=\w*Error))\s*/;
