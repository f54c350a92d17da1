import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readLesson } from "../../../lib/features/lessons/lesson-file.ts";
import { homePattern, withoutHome } from "../../../lib/features/lessons/privacy.ts";
import { story } from "../../support/story.ts";
import { finding, GUIDE, proposalOf, RULE, YARN_GUARD, yarnProject } from "../../support/yarn-project.ts";

const TOKEN = `ghp_${"Zq7".repeat(12)}`;

function repository(files?: Record<string, string>) {
  const shop = yarnProject(files);
  const git = (...args: string[]) => execFileSync("git", args, { cwd: shop.project, env: shop.env, encoding: "utf8" });
  git("init", "--quiet");
  /** Everything that `git add -A` would put in a commit, names included. */
  const staged = () => git("add", "-A") + git("diff", "--cached");
  return { ...shop, git, staged };
}

describe("a receipt", () => {
  function customerProject() {
    const shop = repository();
    const session = story({ id: "c0ffee00-0000-4000-8000-000000000002", cwd: shop.project })
      .prompt("Jane Roe called about her divorce. Fix the import, and never read data files.")
      .bash("cat customers.csv", "Jane Roe,4111111111111111")
      .fails("node import.js", "row 2: Jane Roe,4111111111111111\nTypeError: row.card is not a function\n    at run")
      .say("Jane Roe's row breaks it.");
    shop.add(session);
    const cite = (at: string, quote?: string) => ({ session: "c0ffee00", at, quote });
    return { shop, cite };
  }

  test("keeps the quote, the failed call and its cause, and nothing around them", () => {
    const { shop, cite } = customerProject();
    const lesson = shop.land({ evidence: [cite("#1-1.3", "never read data files"), cite("#1.1")], change: RULE });
    expect(readLesson(shop.project, lesson).receipts.map(({ exchange }) => exchange)).toEqual([
      [
        { cite: "#1", role: "person", text: "never read data files" },
        {
          cite: "#1.2",
          role: "call",
          tool: "Bash",
          outcome: "failed",
          text: "node import.js",
          output: "TypeError: row.card is not a function",
        },
      ],
      [{ cite: "#1.1", role: "call", tool: "Bash", outcome: "ok", text: "cat customers.csv" }],
    ]);
    expect(shop.staged()).not.toMatch(/Jane|4111/);
  });

  test("is shown whole in the preview, as are the summary and the watch", () => {
    const { shop, cite } = customerProject();
    const summary = `${"Read far too much. ".repeat(20)}The end`;
    const watch = { on: "failure", contains: "row.card is not" };
    const input = proposalOf(
      finding({ summary, watch, evidence: ["#1", "#1.1", "#1.2", "#1.3"].map((at) => cite(at)), change: RULE }),
    );
    const previews = [[], ["--json"]].map((flags) => shop.run(["propose", ...flags], { input }).stdout);
    const [lesson] = shop.apply(JSON.parse(previews[1]).proposal).lessons;
    const texts = lesson.receipts.flatMap(({ exchange }) =>
      exchange.flatMap(({ text, output }) => [text, output ?? []].flat()),
    );
    expect(texts).toHaveLength(5);
    for (const text of [...texts, summary, watch.contains])
      for (const preview of previews) expect(preview).toContain(text);
  });

  test("that no preview could show is refused", () => {
    const many = Array.from({ length: 30 }, (_, n) => finding({ summary: `${n}${" words".repeat(80)}` }));
    expect(() => yarnProject().propose(...many)).toThrow("more text than one preview can show");
  });
});

describe("a secret", () => {
  test.each([
    { guard: { ...YARN_GUARD, message: `Use ${TOKEN}` } },
    { watch: { on: "failure", contains: TOKEN } },
    { change: { file: `.claude/rules/${TOKEN}.md`, create: "Use npm." } },
    { change: { file: "CLAUDE.md", replace: "Deploy with", with: "Release with" } },
  ])("is refused in %j", (fields) => {
    const shop = yarnProject({ "CLAUDE.md": `${GUIDE}- Deploy with GITHUB_TOKEN=${TOKEN}\n` });
    expect(() => shop.propose(finding(fields))).toThrow(/seems? to hold a secret/);
  });

  test("is masked in a summary and a gap, and so is the home folder everywhere", () => {
    const shop = repository();
    const words = `Sent ${TOKEN} from ${shop.home}`;
    shop.land({
      summary: `${shop.home} ${words}`,
      gap: { name: "leak", type: "PROMPT_GAP", severity: "LOW", description: words, solution: words },
      guard: { ...YARN_GUARD, message: `See ${shop.home}/notes.` },
      change: { ...RULE, add: `Run ${shop.home}/bin/setup first.` },
    });
    expect(shop.staged()).toContain("Run ~/bin/setup first.");
    expect(shop.staged()).toContain("Sent [REDACTED] from ~");
    expect(shop.staged()).not.toMatch(new RegExp(`Zq7|${shop.home.split("/").at(-1)}`, "i"));
  });
});

test("a watch that names the home folder is refused, since masking it would change what it matches", () => {
  const shop = yarnProject();
  expect(() => shop.propose(finding({ watch: { on: "failure", contains: `${shop.home}/x` } }))).toThrow("home folder");
});

test.each([
  ["/home/al", "HOME=/home/al\n'/home/al' /home/al. file:///home/al/x", "HOME=~\n'~' ~. file://~/x"],
  ["/home/al", "/home/alice /home/al.bak", "/home/alice /home/al.bak"],
  ["/home/al", "-I/home/al/x a\\n/home/al ../../home/al/x", "-I~/x a\\n~ ../..~/x"],
  ["/root", "cc -I/root/x 'a\\n/root'", "cc -I~/x 'a\\n~'"],
  ["/home/al", "projects/-home-al-shop/a.jsonl", "projects/~-shop/a.jsonl"],
  ["/root", "/root/x, /rooted, src/root/x, a-root-cause", "~/x, /rooted, src/root/x, a-root-cause"],
  ["C:\\Users\\Zoë (work)", "c:/users/zoë (work)/x C:\\\\Users\\\\Zoë (work) /c/Users/Zoë (work)", "~/x ~ ~"],
  ["/", "/etc/hosts", "/etc/hosts"],
])("the home folder %s is written as ~", (home, text, expected) => {
  expect(withoutHome(text, homePattern(home))).toBe(expected);
});

describe("git decides what is private", () => {
  const isCommitted = (shop: ReturnType<typeof repository>, fields: object) => {
    const lesson = shop.land(fields);
    return shop.staged().includes(lesson);
  };

  test("an ignored CLAUDE.md is, and a lesson that follows its lesson", () => {
    const shop = repository({ "CLAUDE.md": GUIDE, ".gitignore": "CLAUDE.md\n" });
    const first = shop.land({ change: RULE });
    shop.write("CLAUDE.md", GUIDE);
    shop.land({ retire: first });
    expect(shop.staged()).not.toMatch(/yarn/i);
  });

  test("a CLAUDE.local.md is, until git tracks it", () => {
    const shop = repository({ "CLAUDE.local.md": GUIDE });
    expect(isCommitted(shop, { change: { ...RULE, file: "CLAUDE.local.md" } })).toBe(false);
    expect(isCommitted(shop, { summary: "Second", change: { file: "CLAUDE.local.md", add: "Be terse." } })).toBe(true);
  });

  test("a lesson whose lines for undo name the home folder is, and is undone exactly", () => {
    const shop = repository();
    appendFileSync(join(shop.project, "CLAUDE.md"), `- Notes are in ${shop.home}/notes.\n`);
    const before = shop.read("CLAUDE.md");
    const lesson = shop.land({ change: { file: "CLAUDE.md", remove: `Notes are in ${shop.home}/notes.` } });
    expect(shop.staged()).not.toContain(shop.home);
    shop.undo(lesson);
    expect(shop.read("CLAUDE.md")).toBe(before);
  });

  test("a private lesson cannot take over from a shared one, whose guard the team would lose", () => {
    const shop = repository();
    const shared = shop.land({ change: RULE, guard: YARN_GUARD });
    const change = { file: "~/.claude/CLAUDE.md", add: "Never mention my job hunt." };
    expect(() => shop.land({ strengthen: shared, change })).toThrow("a finding of its own");
  });

  test("a list that the project tracks itself gets none of a private lesson's words", () => {
    const shop = repository({ ".claude/afteraction/lessons/.gitignore": "*.bak\n" });
    const lesson = shop.land({ summary: "My job hunt", change: { file: "~/.claude/CLAUDE.md", add: "Be discreet." } });
    expect(shop.staged()).not.toMatch(/hunt|discreet/);
    shop.undo(lesson);
    expect(shop.read(".claude/afteraction/lessons/.gitignore")).toBe("*.bak\n");
  });
});
