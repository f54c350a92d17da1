import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { homeOf, projectOf } from "../../../lib/clients/project.ts";
import { backtrackReportOf } from "../../../lib/features/backtrack/report.ts";
import type { Markup } from "../../../lib/features/picture/html.ts";
import { SIGNATURE } from "../../../lib/features/picture/page.ts";
import { evidenceFor } from "../../../lib/features/picture/project/evidence.ts";
import { rulesSection } from "../../../lib/features/picture/project/rules.ts";
import { saveReport } from "../../../lib/features/picture/report-file.ts";
import { sessionPage } from "../../../lib/features/picture/session-page.ts";
import { scaleOf } from "../../../lib/features/picture/time-scale.ts";
import { checksumOf } from "../../../lib/util/hash.ts";
import { stateFolders } from "../../../lib/util/private-files.ts";
import { recording, scenariosOf } from "../../support/recordings.ts";
import { story } from "../../support/story.ts";
import { scratchFolder, workspace } from "../../support/workspace.ts";
import { projectWithHabits, roughSession } from "./stories.ts";

function withSession() {
  const space = workspace();
  space.add(roughSession({ cwd: space.project }));
  return space;
}

describe("the file", () => {
  test("goes to the cache, for the user alone, and the output names it and its session", () => {
    const space = withSession();
    const { kind, file } = JSON.parse(space.run(["report", "--json"]).stdout);
    const { stdout } = space.run(["report"]);

    expect(kind).toBe("afteraction.report/1");
    expect(dirname(file)).toBe(join(space.env.XDG_CACHE_HOME, "afteraction", "reports"));
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(stdout).toMatch(/^Session `5e551011[\s\S]*\nCoverage: 1 file/);
    expect(stdout).toContain(pathToFileURL(file).href);
    expect(readdirSync(space.project)).toEqual([".git"]);
  });

  test("is drawn without the themes and the audit when their files are damaged, and says so", () => {
    const space = withSession();
    const name = `${checksumOf(homeOf(projectOf(space.project)))}.json`;
    for (const kind of ["themes", "audits"]) {
      const folder = join(stateFolders(space.host)[0], kind);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, name), "{ cut");
    }
    const page = () => readFileSync(join(space.project, "a.html"), "utf8");

    expect(space.run(["report", "--out", "a.html"]).stdout).toContain("Left out: the themes of messages.");
    expect(page()).toContain("Left out: the themes of messages.");
    const { stdout } = space.run(["report", "--project", "--out", "a.html"]);
    expect(stdout).toMatch(/Left out: what you keep saying\..*Left out: the rules\./);
    expect(page()).toMatch(/themes file cannot be read.*audit file cannot be read/s);
    expect(page()).not.toContain("No audit has been made");
  });

  test("goes where --out says, and replaces an earlier report there", () => {
    const space = withSession();
    const other = story().prompt("Another task").bash("ls").save();
    space.run(["report", "--out", "docs/picture.html"]);
    expect(space.read("docs/picture.html")).toContain("Fix the total");
    space.run(["report", other, "--out", "docs/picture.html"]);
    expect(space.read("docs/picture.html")).toContain("Another task");
  });

  test.each([
    ["index.html", "is not an afteraction report"],
    ["link.html", "is not an afteraction report"],
    ["dangling.html", "is not an afteraction report"],
    ["site", "is a folder"],
    ["index.html/inside.html", "cannot be written"],
  ])("is not written to %s", (out, reason) => {
    const space = withSession();
    const mine = space.write("index.html", "<!doctype html>\n<html>afteraction.report/1</html>");
    symlinkSync(mine, join(space.project, "link.html"));
    symlinkSync("nowhere", join(space.project, "dangling.html"));
    mkdirSync(join(space.project, "site"));

    expect(space.run(["report", "--out", out])).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
    expect(readFileSync(mine, "utf8")).toBe("<!doctype html>\n<html>afteraction.report/1</html>");
  });

  test("cannot be steered out of the cache by a session's id, and old ones make way", () => {
    const cache = scratchFolder();
    const host = { ...workspace().host, env: { XDG_CACHE_HOME: cache } };
    const files = Array.from({ length: 22 }, (_, index) => {
      const file = saveReport({ text: SIGNATURE, name: `../../${index}`, transcripts: [] }, undefined, host);
      utimesSync(file, index, index);
      return file;
    });
    expect(new Set(files.map(dirname))).toEqual(new Set([join(cache, "afteraction", "reports")]));
    expect(files.filter((file) => existsSync(file))).toEqual(files.slice(2));
  });
});

test("--project takes no session", () => {
  expect(withSession().run(["report", "5e55", "--project"]).stderr).toContain("either --project or a session");
});

test("active time is drawn to scale, and a night takes no more room than a break", () => {
  const [minute, hour] = [60_000, 3_600_000];
  const { x, timeAt, folds } = scaleOf([
    { from: 0, to: 10 * minute },
    { from: hour, to: hour + 20 * minute },
    { from: 12 * hour, to: 12 * hour + 10 * minute },
  ]);
  const width = ({ from, to }) => x(to) - x(from);

  expect([x(-1), x(0), x(12 * hour + 10 * minute), x(Infinity)]).toEqual([0, 0, 100, 100]);
  expect(width({ from: hour, to: hour + 20 * minute })).toBeCloseTo(2 * x(10 * minute));
  expect(width(folds[0])).toBeCloseTo(width(folds[1]));
  expect(width(folds[1])).toBeLessThan(2);
  expect(timeAt(x(hour + minute))).toBeCloseTo(hour + minute);
});

test("without a price the chart counts tokens, and never says $0", () => {
  const page = sessionPage(backtrackReportOf(roughSession({ model: "home-made-1" }).session()));
  expect(page).toContain("Tokens <small>92,700</small>");
  expect(page).toContain("93k tokens");
  expect(page).not.toContain("$0");
});

test("the chart's part for backtracks ends at their cost, which leaves out a rebuild of the cache", () => {
  const session = roughSession();
  const usages = (session.records as any[]).flatMap(({ message }) => message?.usage ?? []);
  for (const usage of usages) usage.cache_read_input_tokens = 80_000;
  Object.assign(usages[3], { cache_read_input_tokens: 0, cache_creation_input_tokens: 80_000 });
  const report = backtrackReportOf(session.session());
  const [, top] = /class="wasted" d="[^"]*V([\d.]+)H101/.exec(sessionPage(report))!;

  expect(report.waste.spend!.usd).toBeLessThan(0.3);
  expect(1 - Number(top) / 100).toBeCloseTo(report.waste.spend!.usd! / report.totals.spend.usd!, 4);
});

test("a message that was sorted into a theme is marked with it on its session's page", () => {
  const space = workspace();
  const [id] = projectWithHabits(space);
  space.run(["report", id, "--out", "s.html"]);
  expect(space.read("s.html").match(/correction: Wants cents/g)).toHaveLength(1);
});

test("a project's page keeps what it knows of a deleted session, and says that the exchange is gone", () => {
  const space = workspace();
  projectWithHabits(space);
  rmSync(JSON.parse(space.run(["report", "d10b", "--json"]).stdout).session.file);
  space.run(["report", "--project", "--out", "p.html"]);
  const page = space.read("p.html");
  expect(page).toMatch(/not on this machine[^<]*<\/p><pre class="output">[^<]*No rule to make target/);
  expect(page).not.toContain("as on day 10");
  expect(page).toContain("as on day 12");
});

test("of an audit's candidates, only one that was read as a breach is shown as broken", () => {
  const place = { cite: "#1.2", at: 1 };
  const ruleWith = (...readings): any => ({
    ...{ key: "k", file: "CLAUDE.md", line: 3, text: "Use npm", since: 0, loaded: true, unjudged: [], stopped: [] },
    chances: readings.map((_, index) => `s${index}`),
    candidates: readings.map((reading, index) => ({ ...place, id: "c", session: `s${index}`, reading })),
  });
  const { topics } = rulesSection({ at: 1, rules: [ruleWith(undefined, "unclear", "excused"), ruleWith("broken")] });
  const shown = topics.map(({ state, examples }) => [(state as Markup).source, examples.map(({ tone }) => tone)]);
  expect(shown).toEqual([
    [expect.stringContaining(">broken<"), ["failed"]],
    [expect.stringContaining(">not read yet<"), ["run", "run"]],
  ]);
});

test("in a long history every row gets its first exchanges, and the rest say how to open them", () => {
  const session = roughSession().session();
  const topics = ["a", "b"].map((id) => ({
    ...{ id, name: id, facts: "", about: "" },
    examples: Array.from({ length: 100 }, (_, at) => ({
      session: id + at,
      cite: "#1.2",
      at,
      says: "",
      tone: "run" as const,
    })),
  }));
  const opened: string[] = [];
  const { leftOut, template } = evidenceFor(topics, (id) => (opened.push(id) ? session : undefined));

  expect([opened.length, leftOut]).toEqual([120, 80]);
  expect(opened).toEqual(expect.arrayContaining(["a59", "b59"]));
  expect((template as Markup).source).toContain("afteraction view b99 --at 1.2");
});

test("without times there is no timeline, but there is the exchange", () => {
  const timeless = roughSession();
  for (const record of timeless.records as any[]) record.timestamp = undefined;
  const page = sessionPage(backtrackReportOf(timeless.session()));
  expect(page).toContain("No times were recorded");
  expect(page).toContain("expected 30 but got 10");
});

test.each(["claude", "codex"] as const)("in every %s recording, each mark and link leads to an article", (client) => {
  for (const scenario of scenariosOf(client)) {
    const page = sessionPage(backtrackReportOf(recording(client, scenario).session()));
    const found = (pattern) => [...page.matchAll(pattern)].map(([, cite]) => cite);
    const articles = found(/<article [^>]*data-cite="([^"]+)"/g);
    const pointers = found(/(?:href|data-cite|data-first)="(#[^"]+?)(?:-\d+\.[^"]*)?"/g);

    expect(articles, scenario).toEqual(expect.arrayContaining(pointers));
    expect(pointers.length, scenario).toBeGreaterThan(articles.length);
    expect(page, scenario).not.toMatch(/="[^"]*(?:NaN|Infinity|undefined)[^"]*"/);
  }
});
