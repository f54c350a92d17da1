import { describe, expect, it } from "vitest";
import { argumentsOf } from "../../lib/shell/arguments.ts";
import { checkResults } from "../../lib/shell/checks.ts";

const results = (command: string, output: string) =>
  checkResults({ command, output, exitedNonZero: false })
    .map(({ kind, status }) => `${kind} ${status}`)
    .join(", ");

describe("behind a pipe", () => {
  it.each([
    ["npm run build 2>&1 | tail -5", "dist/app.js  31 kB", "build passed"],
    ["npm run build | tail -5", "dist/app.js  31 kB", "build unknown"],
    ["npm run build 2>&1 | head -2", "bundling\nstill bundling", "build unknown"],
    ["timeout 9 npm run build 2>&1 | tail -5", "bundling", "build unknown"],
    ["npm run lint 2>&1 | tail -5", "a.md:3:1 passive voice", "lint unknown"],
    ["npx tsc 2>&1 | grep cart.ts", "", "types unknown"],
    ["npx tsc 2>&1 | grep -E 'cart|error'", "", "types passed"],
    ["npx tsc 2>&1 | grep -v node_modules", "", "types passed"],
    ["pytest -qq | tail -3", "....s...     [100%]\n", "tests passed"],
    ["pytest -qq | head -1", "..F.....     [100%]\n", "tests unknown"],
    ["xcodebuild -scheme Shop clean test | xcpretty", "** TEST FAILED **", "tests failed"],
    ["xcodebuild build-for-testing -scheme Shop | tail", "** TEST BUILD SUCCEEDED **", "build passed"],
    ["xcodebuild -scheme Test", "", "build passed"],
    ["xcodebuild -list", "", ""],
  ])("%s", (command, output, expected) => expect(results(command, output)).toBe(expected));
});

describe("in another language", () => {
  it.each([
    [
      "dotnet test",
      "Fehler!      : Fehler:     1, erfolgreich:     4, übersprungen:     0, gesamt:     5",
      "tests failed",
    ],
    [
      "dotnet test",
      "Bestanden!   : Fehler:     0, erfolgreich:     5, übersprungen:     0, gesamt:     5",
      "tests passed",
    ],
    ["dotnet test", "失敗!   -失敗:     2、合格:     3、スキップ:     0、合計:     5", "tests failed"],
    ["dotnet test", "已通过! - 失败:     0，通过:     5，已跳过:     0，总计:     5", "tests passed"],
    ["msbuild", "    0 Avertissement(s)\r\n    2 Erreur(s)\r\n", "build failed"],
    ["dotnet build", "    Предупреждений: 0\n    Ошибок: 0", "build passed"],
    ["gcc a.c", "a.c:3:5: Fehler: »x« nicht deklariert", "build failed"],
    ["gcc a.c", "a.c:3:5: 错误：‘x’未声明", "build failed"],
    ["javac A.java", "A.java:3: エラー: シンボルを見つけられません\nエラー1個", "build failed"],
    ["make", "make : *** [Makefile:2 : all] Erreur 1", "build failed"],
  ])("%s: %s", (command, output, expected) => expect(results(`${command} | tail`, output)).toBe(expected));
});

it.each([
  ["git commit -uno", "-u"],
  ["git commit -aSkey", "-a -S"],
  ["git commit -un", "-u"],
  ["git commit -nu", "-n -u"],
  ["git checkout -bfix", "-b"],
  ["git clean -edist", "-e"],
  ["curl -sokey", "-s -o"],
  ["mysql -uroot", "-u"],
])("the rest of a word is the value of a short option in %s", (command, names) => {
  const [program = "", ...args] = command.split(" ");
  expect(argumentsOf({ program, args }).options.map(({ name }) => name)).toEqual(names.split(" "));
});
