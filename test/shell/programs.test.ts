import { describe, expect, it } from "vitest";
import { argumentsOf } from "../../lib/shell/arguments.ts";
import { PROGRAM_TABLE } from "../../lib/shell/program-table.ts";
import { type Dialect, segmentsOf } from "../../lib/shell/segments.ts";
import { foldersOf, startFolderOf } from "../../lib/shell/writes.ts";

describe("the table of programs", () => {
  const rows = PROGRAM_TABLE.flatMap(({ rows }) => Object.entries(rows));
  const spellings = rows.flatMap(([names, { aliases, variants }]) =>
    [names, aliases, variants].flatMap((list) => list?.split(", ") ?? []),
  );

  it("gives each name one row", () => {
    expect(spellings.filter((name, at) => spellings.indexOf(name) !== at)).toEqual([]);
  });

  it("gives aliases only to a row of one name", () => {
    expect(rows.filter(([names, row]) => names.includes(",") && (row.aliases ?? row.variants))).toEqual([]);
  });

  it("reaches each row by its name and its aliases", () => {
    const read = (name: string) => {
      const [program = "", ...args] = name.split(" ");
      return argumentsOf({ program, args });
    };
    const unreached = rows.flatMap(([names, { aliases, variants, ...columns }]) =>
      names.split(", ").flatMap((name) => {
        // A row of nothing but aliases may name a task.
        const rowName = aliases && Object.keys(columns).length === 0 ? read(name).row.name : name;
        const all = [name, aliases, variants].flatMap((list) => list?.split(", ") ?? []);
        return all.filter((spelling) => read(spelling).row.name !== rowName);
      }),
    );
    expect(unreached).toEqual([]);
  });

  it("says what a program prints, or is called, only where it makes a check", () => {
    expect(rows.filter(([, row]) => (row.fails ?? row.passes ?? row.called) && !row.check)).toEqual([]);
  });
});

describe("the scope of a cd", () => {
  const folderOfMake = (command: string, dialect?: Dialect) =>
    [...foldersOf(segmentsOf(command, dialect), "/shop")].find(([{ program }]) => program === "make")?.[1];

  it.each([
    ["cd api && make", "/shop/api"],
    ["{ cd api; }; make", "/shop/api"],
    ["eval 'cd api'; make", "/shop/api"],
    ["cd api; (cd db && make)", "/shop/api/db"],
    ["cd api; bash -c 'cd db; make'", "/shop/api/db"],
    ["pushd api; pushd db; popd; make", "/shop/api"],
    ["pushd api; pushd; make", "/shop"],
    ["cd -P api; cd db; cd -; make", "/shop/api"],
    ["(cd api); make", "/shop"],
    ["(cd api) && (make)", "/shop"],
    ["echo $(cd api && pwd); make", "/shop"],
    ["cd api | cat; make", "/shop"],
    ["cd api && npm start & make", "/shop"],
    ["bash -c 'cd api'; make", "/shop"],
    ["f() { cd api; }; make", "/shop"],
    ["CD api; make", "/shop"],
  ])("in Bash, %s runs in %s", (command, folder) => expect(folderOfMake(command)).toBe(folder));

  it.each([
    ["(cd api); make", "/shop/api"],
    ["CD api\\db; make", "/shop/api/db"],
    ["Set-Location -Path api -ErrorAction Stop; make", "/shop/api"],
    ["Push-Location api; sl db; Pop-Location; make", "/shop"],
    ["pwsh -c 'cd api'; make", "/shop"],
    ['cmd /c "cd /d api && make"', "/shop/api"],
  ])("in PowerShell, %s runs in %s", (command, folder) => expect(folderOfMake(command, "powershell")).toBe(folder));

  it("is not undone for a subshell when the start is worked out from the end", () => {
    expect(startFolderOf(segmentsOf("(cd api && make)"), "/shop/api")).toBe("/shop/api");
  });
});
