import { expect, it } from "vitest";
import { type Story, story } from "../../../support/story.ts";
import { found, GREEN, RED, working } from "./support.ts";

const VERSIONS = [
  "return net;",
  "return net * 1.2;",
  "return round(net * 1.2);",
  "return round(net) * 1.2;",
  "return gross(net);",
];

/** Four edits, each of which replaces what the last one wrote. */
function reworked(file: string, between: (told: Story) => void = () => {}, versions = VERSIONS) {
  const told = story().prompt("Add the tax");
  for (const [at, after] of versions.slice(1).entries()) {
    if (at > 0) between(told);
    told.edit(file, versions[at]!, after);
  }
  return told;
}

it("finds edits that keep replacing each other", () => {
  expect(found(reworked("cart.js"))).toEqual(["iteration_struggle 1,2,3,4 → none"]);
});

it("takes the last edit for the end of it once a check has passed", () => {
  expect(found(reworked("cart.js").bash("npm test", "# pass 1"))).toEqual(["iteration_struggle 1,2,3,4 → 4"]);
});

it("finds a value that is changed back and forth within a line", () => {
  const told = story().prompt("Centre it").edit("a.css", "margin: 0", "margin: 4px auto").edit("a.css", "4px", "8px");
  expect(found(told.edit("a.css", "8px", "6px").edit("a.css", "6px", "4px"))).toEqual([
    "iteration_struggle 1,2,3,4 → none",
  ]);
});

it("finds a file that is written over and over", () => {
  const told = story().prompt("Add the tax");
  for (const version of VERSIONS) told.write("cart.js", `function total(net) {\n${version}\n}`);
  expect(found(told)).toEqual(["iteration_struggle 1,2,3,4,5 → none"]);
});

it("leaves planned edits to different parts to the classic rules", () => {
  const told = story().prompt("Rename them");
  for (const name of ["net", "tax", "rate", "total", "sku"]) told.edit("cart.js", `let ${name};`, `const ${name} = 0;`);
  expect(found(told)).toEqual([]);
  expect(found(told, true)).toEqual(["iteration_struggle 1,2,3,4,5 → 5"]);
});

it("does not take the moving of repeated lines into a helper for rework", () => {
  const told = story().prompt("Tidy it").edit("a.js", "// helpers", "function setUp() {\nopen();\nseed();\n}");
  for (const name of ["a", "b", "c", "d"])
    told.edit("a.js", `test(${name})\nopen();\nseed();`, `test(${name})\nsetUp();`);
  expect(found(told)).toEqual([]);
});

it("needs four edits within five minutes", () => {
  expect(found(reworked("cart.js", undefined, VERSIONS.slice(1)))).toEqual([]);
  expect(found(reworked("cart.js", (told) => told.wait(150)))).toEqual([]);
});

it("does not count rework that the user asked for", () => {
  expect(found(reworked("cart.js", (told) => told.prompt("Try it another way")))).toEqual([]);
});

it("does not count the redrafting of prose", () => {
  expect(found(reworked("PLAN.md"))).toEqual([]);
});

it("leaves the edits of a debugging loop to that loop", () => {
  const told = reworked("cart.js", (next) => next.fails("npm test", RED)).bash("npm test", GREEN);
  expect(found(told)).toEqual(["debugging_loop 2,4,6 → 8"]);
});

it("takes touching up a first draft in several places for no struggle", () => {
  const told = working().write("tax.js", "one()\ntwo()\nthree()");
  for (const name of ["one", "two", "three"]) told.edit("tax.js", `${name}()`, `${name}(rate)`);
  expect(found(told)).toEqual([]);
});
