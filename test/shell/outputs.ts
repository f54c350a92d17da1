// What each tool prints for a small shop project. `cause` is in the line that best explains the failure.
export const RED = [
  {
    kind: "tests",
    command: "node --test",
    cause: "strictly equal: 4 !== 3",
    output:
      "TAP version 13\nnot ok 1 - adds tax\n  ---\n  error: |-\n    Expected values to be strictly equal:\n\n    4 !== 3\n  ...\n1..1\n# tests 1\n# pass 0\n# fail 1",
  },
  {
    kind: "tests",
    command: "npx vitest run",
    cause: "expected 1 to be 2",
    output:
      " FAIL  cart.spec.js > adds\nAssertionError: expected 1 to be 2\n ❯ cart.spec.js:1:104\n Test Files  1 failed (1)\n      Tests  1 failed (1)",
  },
  {
    kind: "tests",
    command: "npx jest",
    cause: "Expected: 3 Received: 4",
    output:
      "FAIL ./cart.test.js\n  ● cart › adds\n    Expected: 3\n    Received: 4\nTests:       1 failed, 2 passed, 3 total",
  },
  {
    kind: "types",
    command: "npx tsc --noEmit",
    cause: "TS2322",
    output: "cart.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.",
  },
  {
    kind: "lint",
    command: "npx eslint .",
    cause: "no-undef",
    output: "/shop/cart.js\n  3:7  error  'tax' is not defined  no-undef\n\n✖ 1 problem (1 error, 0 warnings)",
  },
  {
    kind: "lint",
    command: "biome check",
    cause: "debugger statement",
    output:
      "cart.js:1:5 lint/correctness/noUnusedVariables  FIXABLE  ━━━━━━\n  ! This variable x is unused.\ncart.js:1:12 lint/suspicious/noDebugger  FIXABLE  ━━━━━━\n  × This is an unexpected use of the debugger statement.\nChecked 1 file in 12ms. No fixes applied.\nFound 1 error.",
  },
  {
    kind: "tests",
    command: "python3 -m pytest",
    cause: "assert 2 == 1",
    output:
      "=== test session starts ===\n>       assert total([1]) == 1\nE       assert 2 == 1\nFAILED test_cart.py::test_total - assert 2 == 1\n=== 1 failed in 0.03s ===",
  },
  {
    kind: "tests",
    command: "pytest -q",
    cause: "No module named 'tax'",
    output: "E   ModuleNotFoundError: No module named 'tax'\nERROR test_cart.py\n1 error in 0.05s",
  },
  {
    kind: "tests",
    command: "python -m unittest",
    cause: "4 != 3",
    output:
      "FAIL: test_total (test_cart.T.test_total)\nTraceback (most recent call last):\nAssertionError: 4 != 3\nRan 1 test in 0.001s\nFAILED (failures=1)",
  },
  {
    kind: "types",
    command: "mypy .",
    cause: "[return-value]",
    output:
      'cart.py:2: error: Incompatible return value type (got "str", expected "int")  [return-value]\nFound 1 error in 1 file (checked 1 source file)',
  },
  {
    kind: "lint",
    command: "ruff check",
    cause: "F401",
    output: "cart.py:1:8: F401 [*] `os` imported but unused\nFound 1 error.",
  },
  {
    kind: "tests",
    command: "go test ./...",
    cause: "total = 4, want 3",
    output: "--- FAIL: TestTotal (0.00s)\n    cart_test.go:3: total = 4, want 3\nFAIL\nFAIL\tshop\t0.003s\nFAIL",
  },
  {
    kind: "build",
    command: "go build ./...",
    cause: "undefined: tax",
    output: "# shop\n./cart.go:2:11: undefined: tax",
  },
  {
    kind: "lint",
    command: "go vet ./...",
    cause: "undeclared name",
    output: "# shop\nvet: ./cart.go:2:11: undeclared name: tax",
  },
  {
    kind: "build",
    command: "cargo build",
    cause: "mismatched types --> src/lib.rs:15:13",
    output:
      "   Compiling shop v0.1.0\nerror[E0308]: mismatched types\n  --> src/lib.rs:15:13\nerror: could not compile `shop` (lib) due to 1 previous error",
  },
  {
    kind: "lint",
    command: "cargo clippy -- -D warnings",
    cause: "unused variable",
    output: "error: unused variable: `tax`\n --> src/lib.rs:2:9\n  |\n2 |     let tax = 1;",
  },
  {
    kind: "tests",
    command: "cargo test",
    cause: "left: 4 right: 5",
    output:
      "test tests::adds ... FAILED\nthread 'tests::adds' panicked at src/lib.rs:12:9:\nassertion `left == right` failed\n  left: 4\n right: 5\ntest result: FAILED. 0 passed; 1 failed; 0 ignored",
  },
  {
    kind: "build",
    command: "javac Cart.java",
    cause: "cannot find symbol",
    output: "Cart.java:1: error: cannot find symbol\n  symbol:   variable tax\n1 error",
  },
  {
    kind: "build",
    command: "mvn -B package",
    cause: "cannot find symbol",
    output:
      "[ERROR] COMPILATION ERROR : \n[ERROR] /shop/Cart.java:[1,24] cannot find symbol\n[INFO] BUILD FAILURE\n[ERROR] Re-run Maven using the -X switch to enable full debug logging.",
  },
  {
    kind: "tests",
    command: "./mvnw test",
    cause: "expected:<2> but was:<1>",
    output:
      "[ERROR] CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!\njava.lang.AssertionError: expected:<2> but was:<1>\n[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0",
  },
  {
    kind: "tests",
    command: "./gradlew :app:test",
    cause: "CartTest > adds() FAILED",
    output: "CartTest > adds() FAILED\n2 tests completed, 1 failed\nBUILD FAILED in 2s",
  },
  {
    kind: "build",
    command: "dotnet build",
    cause: "CS0103",
    output:
      "/shop/Program.cs(1,9): error CS0103: The name 'tax' does not exist in the current context\n\nBuild FAILED.\n    1 Error(s)",
  },
  {
    kind: "tests",
    command: "dotnet test",
    cause: "Assert.Equal() Failure",
    output:
      "  Failed CartTests.Adds [3 ms]\n  Error Message:\n   Assert.Equal() Failure\nFailed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3",
  },
  {
    kind: "tests",
    command: "bundle exec rspec",
    cause: "expected: 2 got: 1",
    output:
      "  1) cart adds\n     Failure/Error: expect(total).to eq 2\n       expected: 2\n            got: 1\n1 example, 1 failure",
  },
  {
    kind: "tests",
    command: "ruby cart_test.rb",
    cause: "Expected: 1 Actual: 2",
    output:
      "  1) Failure:\nCartTest#test_total [cart_test.rb:3]:\nExpected: 1\n  Actual: 2\n1 runs, 1 assertions, 1 failures, 0 errors, 0 skips",
  },
  {
    kind: "lint",
    command: "rubocop",
    cause: "Style/StringLiterals",
    output: "cart.rb:1:6: C: Style/StringLiterals: Prefer single-quoted strings.\n1 file inspected, 1 offense detected",
  },
  {
    kind: "tests",
    command: "vendor/bin/phpunit",
    cause: "2 is identical to 1",
    output:
      "There was 1 failure:\n1) CartTest::testTotal\nFailed asserting that 2 is identical to 1.\nFAILURES!\nTests: 1, Assertions: 1, Failures: 1.",
  },
  {
    kind: "tests",
    command: "mix test",
    cause: "left: :world right: :moon",
    output:
      "  1) test greets (ShopTest)\n     Assertion with == failed\n     code:  assert Shop.hello() == :moon\n     left:  :world\n     right: :moon\n1 doctest, 1 test, 1 failure",
  },
  {
    kind: "build",
    command: "mix compile",
    cause: "undefined function tax/0",
    output: "== Compilation error in file lib/shop.ex ==\n** (CompileError) lib/shop.ex:16: undefined function tax/0",
  },
  {
    kind: "build",
    command: "make",
    cause: "undeclared",
    output:
      "gcc cart.c\ncart.c:1:19: error: ‘tax’ undeclared (first use in this function)\nmake: *** [Makefile:2: all] Error 1",
  },
  {
    kind: "build",
    command: "gcc cart.c",
    cause: "undefined reference",
    output: "cart.c:(.text+0xa): undefined reference to `tax'\ncollect2: error: ld returned 1 exit status",
  },
  {
    kind: "tests",
    command: "Invoke-Pester",
    cause: "Expected 3, but got 4.",
    output: "[-] cart.adds 20ms\n Expected 3, but got 4.\nTests Passed: 2, Failed: 1, Skipped: 0",
  },
  {
    kind: "tests",
    command: "bash tests/run-tests.sh",
    cause: "refunds",
    output: "✓ totals\n✗ refunds\nResults: 1 passed, 1 failed",
  },
];

export const GREEN = [
  { command: "node --test", output: "# tests 2\n# pass 2\n# fail 0" },
  {
    command: "bun test",
    output: "error: card declined\n      at charge (cart.ts:3:9)\n 12 pass\n 0 fail\nRan 12 tests across 2 files.",
  },
  { command: "npx jest", output: "console.error\n  Error: no such coupon\nTests:       3 passed, 3 total" },
  {
    command: "pytest",
    output: "ERROR:root:payment failed\ntest_cart.py::test_failed_payment PASSED\n=== 4 passed, 1 xfailed in 0.1s ===",
  },
  { command: "go test ./...", output: "?   \tshop/cmd\t[no test files]\nok  \tshop\t0.003s" },
  { command: "cargo test", output: "test result: ok. 1 passed; 0 failed; 0 ignored" },
  { command: "mvn test", output: "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS" },
  { command: "dotnet test", output: "Passed!  - Failed:     0, Passed:     3, Skipped:     0, Total:     3" },
  { command: "rspec", output: "3 examples, 0 failures" },
  { command: "phpunit", output: "OK (3 tests, 3 assertions)" },
  { command: "mix test", output: "1 doctest, 1 test, 0 failures" },
  { command: "npm run lint", output: "> biome check --error-on-warnings\nChecked 9 files in 12ms. No fixes applied." },
  {
    command: "npx eslint .",
    output: "  3:7  warning  Unexpected console  no-console\n✖ 1 problem (0 errors, 1 warning)",
  },
  { command: "npx tsc --noEmit", output: "" },
];
