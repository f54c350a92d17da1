import { expect, it } from "vitest";
import { matchesSegment, mayRun, runsCommand } from "../../lib/match/command.ts";
import { PROGRAM_TABLE } from "../../lib/shell/program-table.ts";
import { segmentsOf } from "../../lib/shell/segments.ts";

it("never rules out a line that the matcher accepts, for any two spellings in the table", () => {
  const rows = PROGRAM_TABLE.flatMap(({ rows }) => Object.entries(rows));
  const spellings = rows.flatMap(([names, row]) =>
    [names, row.aliases, row.variants].flatMap((list) => list?.split(", ") ?? []),
  );
  const commands = [...spellings, "nodejs --run lint", "npm run lint", "python3.12 -m pip install", "pip3 install"];
  const missed = commands.flatMap((written) => {
    const [program = "", ...args] = written.split(" ");
    const pattern = { program, args, exact: false };
    const ruledOut = commands.filter((command) => !runsCommand(pattern, { command }));
    const accepted = ruledOut.filter((line) => segmentsOf(line).some((segment) => matchesSegment(pattern, segment)));
    return accepted.map((line) => `${written} / ${line}`);
  });
  expect(missed).toEqual([]);
});

it.each([
  ['g"i"t pu\\sh', true],
  ["gi\\\nt push", true],
  ["$'\\x67it' push", true],
  ["git status", false],
  ["docker push", false],
])("says of %j whether it may run git push", (command, may) => {
  expect(mayRun([{ program: "git", args: ["push"] }], { command })).toBe(may);
});
