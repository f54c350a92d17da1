import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readConfig } from "../../lib/util/config.ts";
import { scratchFolder } from "../support/workspace.ts";

function hostWith(files: Record<string, string>) {
  const home = scratchFolder();
  mkdirSync(join(home, ".config/afteraction"), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home, ".config/afteraction", name), text);
  return { home, cwd: home, env: {}, now: 0 };
}

const prices = { "homemade-1": { input: 1, output: 5, cache_read: 0.1 } };
const YAML = "prices:\n  homemade-1:\n    input: 1\n    output: 5\n    cache_read: 0.1\n";

it.each([
  ["config.yaml", YAML],
  ["config.yaml", `\uFEFF${YAML.replaceAll("\n", "\r\n")}`],
  ["config.json", JSON.stringify({ prices }, null, "\t")],
])("reads %s, also the second time", (name, text) => {
  const host = hostWith({ [name]: text });
  expect([readConfig(host), readConfig(host)]).toEqual([{ prices }, { prices }]);
});

it("takes no file, or one with only comments, for no settings", () => {
  expect(readConfig(hostWith({}))).toEqual({});
  expect(readConfig(hostWith({ "config.yaml": "# later\n" }))).toEqual({});
});

it.each([
  [YAML.replace("input: 1", "input: $1"), "prices > homemade-1 > input must be a number of dollars"],
  [YAML.replace("5", "-5"), "output cannot be negative"],
  [YAML.replace("cache_read", "cached"), '"cached" is not known'],
  [YAML.replace("prices", "price"), '"price" is not known'],
  ["prices: [", "config.yaml cannot be read"],
])("names what is wrong", (text, message) => {
  expect(() => readConfig(hostWith({ "config.yaml": text }))).toThrow(message);
});

it("refuses to choose between two files", () => {
  expect(() => readConfig(hostWith({ "config.yaml": "", "config.json": "{}" }))).toThrow("Keep your settings in one");
});
