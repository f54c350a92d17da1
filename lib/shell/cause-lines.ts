// The lines in which tools say what went wrong. Each row is matched against a trimmed line without its task's label.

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
  | "passed-tests";

/** The first row that fits decides. */
const LINE_KINDS: [LineKind, RegExp][] = [
  [
    "passed-tests",
    /^(?:0 fail$|[#ℹ] fail 0|Tests:? +\d+ passed|=+ \d+ passed|(?:\d+ \w+, )+0 failures$|test result: ok)/,
  ],
  ["diagnostic", /^(?:at )?\S+ (?:lint\/\S+|assist\/\S+|format|parse) .{0,12}━/], // Biome's heading
  [
    "noise",
    /^(?:Exit code \d+$|at \S|File "|from \S+:\d|#\d+ |\d+: \S+::|hint: |note: |help: |= |\$ |> |[+-] |\.\.\.|---$)/,
  ],
  [
    "noise",
    /^(?:\d+ +){0,2}[│|]|^throw |^\w+: \|-$|^# \S+(?: \[\S+\])?$|^=+ test session|^(?:✓|✔|ok |PASS|--- PASS|=== RUN|\(pass\))|\bPASSED\b|\.\.\. ok$|^<\/?[\w-]+>$/,
  ],
  [
    "noise",
    /^(?:npm |\[\w+\] )?warn(?:ing)?\b(?!\] \S+$)|^Traceback|^\[ERROR\](?:$| (?:To see|Re-run|For more|-> |\[Help))|^For more information|^Shell cwd|^npm (?:error|ERR!)(?:$| (?:code|A complete|path|Did you|To see))/i,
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
    /^(?:=+ )?(?:[\w#ℹ]+:? +){0,2}(?:\d+ \w+, )*[1-9]\d* (?:fail\w*|errors?|issues?|problems?)\b|^[#ℹ] fail [1-9]/,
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
  ["diagnostic", /^\[warn\] \S+$|^.{0,40}\bis not formatted|^[Ww]ould reformat|^\*\* \((?:Mix|CompileError)\) /], // formatters
  [
    "diagnostic",
    /^(?:[\w/]{0,30}sh|\(eval\)|env)(?::\w+)?:|^\S+: line \d+: |(?:command not found|is not recognized as|: \d+: "|No module named \w)/,
  ],
  [
    "diagnostic",
    /^(?:fatal: |CONFLICT \(|! \[(?:remote )?rejected\]|The following paths are ignored|nothing to commit|no changes added to commit|npm (?:error|ERR!) [A-Z\d]|ERR_PNPM_)/,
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

  [
    "trouble",
    /(?<![\w/.-])(?:error|fatal|panic|failed|failure|not found|no such|cannot|can't|could not|couldn't|unable to|denied|not permitted|refused|missing|invalid|timed out|does not exist|already exists|not formatted)(?![\w/-])|^[❌✗✘]/i,
  ],
];

export function kindOf(line: string): LineKind | undefined {
  // `for … of` is slow until V8 has optimised it, and taking each row apart would take as long as testing it.
  for (let at = 0, row = LINE_KINDS[0]; row; row = LINE_KINDS[++at]) if (row[1].test(line)) return row[0];
  return undefined;
}

/** The lines that finish what the line before them began: a place, a message under its heading, the values compared. */
export const CONTINUES =
  /^(?:--> |[×!] |(?:expected|received|actual|got|left|right|code|but was)\b[^:]{0,12}: |\S+\.exs?:\d+\S* #\()/i;

/** A count of tests. */
export const TESTS_RAN = /^(?:\d+ (?:pass|fail)|Ran \d+ tests|Tests:? +\d|\d+ (?:tests|examples|runs),)/;

/** An exception that stops a test file from loading, which no passing test logs. */
export const STOPS_LOADING = /module|import|syntax|\bexpected\b|undefined|not defined/i;

/** What a task runner, a CI job or a linter's frame puts before each line. */
export const LABEL = /^(?:\[[a-z][\w:.-]{0,40}\] |\[[\w/ -]{1,40}\] +\| |┃|# (?=\w*Error))\s*/;
