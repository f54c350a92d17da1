import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { backtrackReportOf } from "../../../lib/features/backtrack/report.ts";
import { SIGNATURE } from "../../../lib/features/picture/page.ts";
import { saveReport } from "../../../lib/features/picture/report-file.ts";
import { sessionPage } from "../../../lib/features/picture/session-page.ts";
import { scaleOf } from "../../../lib/features/picture/time-scale.ts";
import { recording, scenariosOf } from "../../support/recordings.ts";
import { story } from "../../support/story.ts";
import { scratchFolder, workspace } from "../../support/workspace.ts";
import { roughSession } from "./stories.ts";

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
  expect(page).toContain("unpriced");
  expect(page).not.toContain("$0");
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
