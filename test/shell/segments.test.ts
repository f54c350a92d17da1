import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { actionOf } from "../../lib/shell/action.ts";
import { launcherArgs, runsAfteraction } from "../../lib/shell/own.ts";
import { type Dialect, segmentsOf } from "../../lib/shell/segments.ts";

const words = (command: string, dialect?: Dialect) =>
  segmentsOf(command, dialect).map(({ program, args }) => [program, ...args].join(" "));

describe("Bash", () => {
  it("finds each command and what joins it to the next", () => {
    const segments = segmentsOf("cd web && npm test 2>&1 | tail -5; git status || true");
    expect(segments.map(({ program, after }) => [program, after])).toEqual([
      ["cd", "&&"],
      ["npm", "|"],
      ["tail", ";"],
      ["git", "||"],
      ["true", undefined],
    ]);
  });

  it("takes quoted text and here-documents for data", () => {
    expect(words(`echo "yarn install && rm -rf /"`)).toEqual(["echo yarn install && rm -rf /"]);
    expect(segmentsOf("cat > notes <<'EOF'\nyarn install\nEOF")).toMatchObject([
      { program: "cat", writesTo: "notes", input: "yarn install\n" },
    ]);
  });

  it("keeps a substitution out of the chain around it", () => {
    expect(segmentsOf(`git commit -m "$(cat msg)" && git push`)).toMatchObject([
      { program: "git", after: "&&" },
      { program: "cat", captured: true },
      { program: "git", before: "&&" },
    ]);
  });

  it.each([
    "env -u CI A=1 pytest -q",
    "sudo -u ci pytest -q",
    "time pytest -q",
    "timeout -k 5 60 pytest -q",
    "bash -lc 'pytest -q'",
    "bash <<'EOF'\npytest -q\nEOF",
    "uv run --with rich pytest -q",
    "poetry run pytest -q",
    "mise exec python@3 -- pytest -q",
    "nohup nice -n 5 .venv/bin/pytest -q",
    "npx --yes pytest@8 -q",
    'pwsh -NoProfile -Command "pytest -q"',
  ])("sees through %s", (command) => {
    expect(words(command)).toEqual(["pytest -q"]);
  });

  it("keeps the wrappers and the variables that are set", () => {
    expect(segmentsOf("HUSKY=0 sudo env CI=1 git commit")).toMatchObject([
      { env: ["HUSKY=0", "CI=1"], wrappers: [{ program: "sudo" }, { program: "env" }] },
    ]);
  });

  it.each(["command -v pnpm", "uv sync", "npm install exec", "env"])("finds nothing wrapped in %s", (command) => {
    expect(words(command)).toEqual([command]);
  });
});

describe("PowerShell", () => {
  it.each([
    ["cd web; npm test 2>&1 | Select-Object -Last 5", ["cd web", "npm test", "Select-Object -Last 5"]],
    ["& 'C:\\Program Files\\Git\\git.exe' commit -m 'it''s; done'", ["git commit -m it's; done"]],
    [".\\gradlew.bat test `\n  --info # all", ["gradlew test --info"]],
    ["if (Test-Path dist) { Remove-Item dist }", ["Test-Path dist", "Remove-Item dist"]],
    ["$out = dotnet build > $null", ["dotnet build"]],
    ["@'\nyarn install\n'@ | Set-Content notes", ["Set-Content notes"]],
  ])("reads %s", (command, expected) => {
    expect(words(command, "powershell")).toEqual(expected);
  });

  it("reads the setting of a variable", () => {
    expect(segmentsOf("$env:HUSKY = '0'; git commit", "powershell")[0]?.env).toEqual(["HUSKY=0"]);
  });
});

it("never throws", () => {
  const pieces = fc.constantFrom(..."$(){}[]<>|&;'\"`\\#@\n ", "bash -c ", "if ", "<<E\n", "env ", "x");
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 40 }), fc.constantFrom<Dialect>("bash", "powershell"), (parts, dialect) =>
      Array.isArray(segmentsOf(parts.join(""), dialect)),
    ),
    { seed: 1, numRuns: 1000 },
  );
});

it("still finds a command that is nested beyond reason", () => {
  expect(words(`${"$(".repeat(100_000)}yarn install`)).toEqual(["yarn install"]);
});

it.each([
  ["python3.12 -m pytest -k total", "pytest"],
  ["git -C web commit -m fix", "git commit"],
  ["pnpm --filter web run lint", "pnpm lint"],
  ["node --run lint", "npm lint"],
  ["gh pr create --draft", "gh pr create"],
  ["python tools/seed.py --all", "python seed.py"],
  ["python -c 'print(1)'", "python"],
])("names the action of %s", (command, name) => {
  expect(actionOf(segmentsOf(command)[0]!).name).toBe(name);
});

describe("calls to afteraction", () => {
  it.each([
    "afteraction apply 1a",
    "/opt/plugin/bin/afteraction apply 1a",
    "'after'\"action\" apply 1a",
    "node --no-warnings -r ./hook.js bin/afteraction apply 1a",
    "npx afteraction@latest apply 1a",
    "pnpm afteraction apply 1a",
    "env A=1 bash -c 'afteraction apply 1a'",
    "echo $(afteraction apply 1a)",
    "eval afteraction apply 1a",
  ])("sees the launcher in %s", (command) => {
    expect(segmentsOf(command).map(launcherArgs)).toContainEqual(["apply", "1a"]);
  });

  it.each([
    ["cd shop && afteraction trace | head -50", true],
    ["cat <<'EOF' | afteraction propose\nsession: 1a\nEOF", true],
    ["afteraction trace && npm test", false],
    ["grep -r afteraction README.md", false],
  ])("takes %s for its own: %s", (command, own) => {
    expect(runsAfteraction(command)).toBe(own);
  });
});
