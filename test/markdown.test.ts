// Holds the Markdown that the agent and the user read to the commands that exist.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { remark } from "remark";
import { describe, expect, it } from "vitest";
import { frontMatterOf } from "../lib/instructions/front-matter.ts";
import { nodesIn } from "../lib/instructions/markdown.ts";
import { ROOT, workspace } from "./support/workspace.ts";

const MAX_PROMPT_BYTES = 8500;

const markdownIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".md"))
    .map((file) => join(folder, file));
const prompts = [...markdownIn("commands"), ...markdownIn("skills")];
const read = (file: string) => readFileSync(join(ROOT, file), "utf8");

const place = workspace();
const helps = new Map<string, string | undefined>();

function flagsOf(subcommand: string) {
  if (!helps.has(subcommand)) {
    const { status, stdout } = place.run([subcommand, "--help"]);
    helps.set(subcommand, status === 0 ? stdout : undefined);
  }
  return (
    helps
      .get(subcommand)
      ?.match(/--[a-z-]+/g)
      ?.concat("--help") ?? (helps.get(subcommand) ? ["--help"] : undefined)
  );
}

/** The subcommands and flags that a text's code names and that do not exist. */
function unknownIn(text: string) {
  const { data, bodyStart } = frontMatterOf(text);
  const code = [...nodesIn(remark().parse(text.slice(bodyStart)))].flatMap((node) =>
    node.type === "code" || node.type === "inlineCode" ? node.value : [],
  );
  const uses = [data["allowed-tools"], ...code]
    .join("\n")
    .matchAll(/(?:^|Bash\(|[$|&] )afteraction ([a-z][a-z-]*)([^\n)]*)/gm);
  return [...uses].flatMap(([, subcommand = "", rest = ""]) => {
    const known = flagsOf(subcommand);
    if (!known) return [subcommand];
    const flags =
      rest
        .replace(/'[^']*'|"[^"]*"/g, "")
        .split(/ [|>] /)[0]
        ?.match(/--[a-z-]+/g) ?? [];
    return flags.filter((flag) => !known.includes(flag)).map((flag) => `${subcommand} ${flag}`);
  });
}

it("notices a subcommand or a flag that does not exist", () => {
  expect(unknownIn("Run `afteraction rewind`, then\n\n    afteraction backtrack --last --fast")).toEqual([
    "rewind",
    "backtrack --fast",
  ]);
});

describe.each([...prompts, ...markdownIn("docs"), "README.md", "CONTRIBUTING.md", "CHANGELOG.md"])("%s", (file) => {
  it("names only subcommands and flags that exist", () => expect(unknownIn(read(file))).toEqual([]));

  it("links only to files that exist", () => {
    const targets = [...read(file).matchAll(/\]\((?!https?:|#)([^)#\s]+)[^)]*\)/g)].map(([, target = ""]) => target);
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(file), target)))).toEqual([]);
  });
});

describe.each(prompts)("the prompt %s", (file) => {
  const text = read(file);
  const { data } = frontMatterOf(text);

  it("has the name that makes its bare form resolve", () => {
    expect(data.name).toBe(/([\w-]+)(?:[\\/]SKILL)?\.md$/.exec(file)?.[1]);
  });

  it("is short enough to follow", () => expect(Buffer.byteLength(text)).toBeLessThan(MAX_PROMPT_BYTES));

  it("runs nothing before the agent reads it, so typed arguments cannot become shell code", () => {
    expect(text).not.toMatch(/(?:^|\s)!`|```!/);
  });

  it("allows no write in advance", () => {
    expect(String(data["allowed-tools"])).not.toMatch(/afteraction (?:\*|apply|undo)|Write|Edit/);
  });

  it("names bare flags only where some subcommand has them", () => {
    const all = readdirSync(join(ROOT, "scripts")).flatMap((name) => flagsOf(name.replace(/\.ts$/, "")) ?? []);
    const named = [...text.matchAll(/`(--[a-z-]+)/g)].map(([, flag = ""]) => flag);
    expect(named.filter((flag) => !all.includes(flag) && flag !== "--no-verify")).toEqual([]);
  });
});

it("lets the agent load session-analysis without asking the user", () => {
  expect(frontMatterOf(read("skills/session-analysis/SKILL.md")).data).not.toHaveProperty("allowed-tools");
});
