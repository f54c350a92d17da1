import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { projectWithALesson, roughSession } from "../features/picture/stories.ts";
import { story } from "../support/story.ts";
import { ROOT, type Workspace, workspace } from "../support/workspace.ts";
import { findBrowser, startBrowser } from "./support/browser.ts";

const skipped = !findBrowser() && !process.env.CI;
if (skipped) console.warn("No Chromium was found on PATH or in CHROME_PATH, so the browser tests are skipped.");

const HOSTILE = `</pre></template></script></title>"><img src="http://127.0.0.1:1/x" onerror="document.title='owned'">`;
const SECRET = `ghp_${"a1B2".repeat(9)}`;

let browser: Browser;
/** Requests, script errors and breaches of the page's policy. No test may leave any. */
let mishaps: string[] = [];

async function open(args: string[], { space = workspace() as Workspace, hash = "", dark = false } = {}) {
  const { stdout, stderr } = space.run(["report", ...args, "--json"]);
  expect(stderr).toBe("");
  const { file } = JSON.parse(stdout);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ colorScheme: dark ? "dark" : "light" });
  page.on("request", (request) => request.url() !== url && mishaps.push(request.url()));
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => mishaps.push(message.text()));
  await page.goto(url + hash);
  return Object.assign(page, { source: readFileSync(file, "utf8") });
}

const chosen = (page: Page) =>
  page.$$eval("#exchange [aria-current]", (articles) => articles.map(({ dataset }) => dataset.cite).join(" "));
const expectChosen = (page: Page, cites: string) => expect.poll(() => chosen(page), { timeout: 30_000 }).toBe(cites);
const boxOf = (page: Page, selector: string) => page.$eval(selector, (mark) => mark.getBoundingClientRect().toJSON());

describe.skipIf(skipped)("in Chromium", () => {
  beforeAll(async () => {
    browser = await startBrowser();
  });
  afterAll(() => browser.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    const seen = mishaps;
    mishaps = [];
    expect(seen).toEqual([]);
  });

  test("the timeline shows turns, the backtrack, the refusal, the claim, the folded wait and the cost", async () => {
    const page = await open([roughSession().save()]);
    const tooltips = (selector) => page.locator(`#chart ${selector} > title`).allTextContents();

    expect(await tooltips(".turn")).toEqual(["#1 Fix the total", "#2 Round it too"]);
    expect(await tooltips(".band")).toEqual([expect.stringContaining("Debugging loop: 3 attempts")]);
    expect(await tooltips(".person")).toEqual(["#1.7 Refused by the person"]);
    expect(await tooltips(".claim")).toEqual(["#2.2 Unsupported claim about the tests"]);
    expect(await tooltips(".fold")).toEqual(["Idle for 2h 0m"]);
    expect((await boxOf(page, "#chart .fold")).width).toBeLessThan(20);
    expect((await boxOf(page, ".band rect")).left).toBeCloseTo((await boxOf(page, '.step[data-cite="#1.2"]')).left, 0);
    // Nine responses of 100 input, 200 output and 10,000 cached tokens, at $5, $25 and $0.50 a million.
    expect(await page.textContent(".cost .name")).toContain("$0.09");
    expect(await page.textContent("#findings")).toContain("never force-push");
  });

  test("a click on a step, a band or a finding shows the exchange, and Back returns", async () => {
    const page = await open([roughSession().save()]);
    await page.click('.step[data-cite="#1.4"]');
    await expectChosen(page, "#1.4");
    expect(await page.innerText("#exchange [aria-current]")).toContain("expected 30 but got 200");
    expect(page.url()).toMatch(/#1\.4$/);

    await page.click(".band text");
    await expectChosen(page, "#1.2 #1.3 #1.4 #1.5 #1.6");
    await page.click("#findings >> text=Unsupported claim about the tests");
    await expectChosen(page, "#2.2");
    await page.goBack();
    await expectChosen(page, "#1.2 #1.3 #1.4 #1.5 #1.6");
  });

  test("the address opens a step, and says so when there is no such step", async () => {
    const page = await open([roughSession().save()], { hash: "#1.5" });
    await expectChosen(page, "#1.5");
    expect(await page.innerText("#exchange [aria-current]")).toMatch(/-a \* b\s+\+a \+ b/);
    await page.goto(page.url().replace("#1.5", "#9.9"));
    await page.waitForSelector("text=This session has no #9.9.");
  });

  test("the keyboard alone walks steps, lanes and findings, and zooms", async () => {
    const page = await open([join(ROOT, "sample", "session.jsonl")], { hash: "#1.1" });
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      return chosen(page);
    };
    expect(await press("ArrowRight", "ArrowRight", "ArrowLeft")).toBe("#1.2");
    const [first, second] = await page.$$eval(".finding", (items) => items.map(({ dataset }) => dataset.cite));
    await press("n", "n");
    expect(page.url().endsWith(second)).toBe(true);
    await press("p");
    expect(page.url().endsWith(first)).toBe(true);

    await press("Tab", "Tab", "Tab", "Tab");
    expect(await page.evaluate("document.activeElement.id")).toBe("chart");
    expect(await press("ArrowDown")).toMatch(/^#1\.\d+\/[\w-]+\.\d+$/);
    expect(await press("ArrowUp", "ArrowUp")).toBe("#1");

    const { width } = await boxOf(page, "#rows");
    await press("+", "+", "-");
    expect((await boxOf(page, "#rows")).width).toBeCloseTo(2 * width, 0);
  });

  test("transcript text stays text, and a secret is nowhere in the file", async () => {
    const nasty = `${HOSTILE} ${SECRET}`;
    const session = story()
      .prompt(nasty)
      .think(nasty)
      .fails(`./deploy '${nasty}'`, `Error: ${nasty}`)
      .bash(`./deploy '${nasty}' --force`)
      .call(nasty, { [nasty]: nasty }, nasty)
      .edit(`${SECRET}<b>.js`, "", nasty)
      .refused("ls", `[link](http://127.0.0.1:1/) ${nasty}`)
      .say(`All tests pass. ${nasty}`);
    const page = await open([session.save()]);

    expect(await page.innerText("#exchange")).toContain(`${HOSTILE} [REDACTED]`);
    expect(await page.locator('img, a:not([href^="#"])').count()).toBe(0);
    expect(await page.locator("script").count()).toBe(1);
    expect(page.source).not.toContain(SECRET.slice(0, 12));
  });

  test("the page's policy refuses a request even from script", async () => {
    const page = await open([roughSession().save()]);
    const refused = await page.evaluate(`new Promise((resolve) => {
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      fetch("data:,x").then(() => resolve("allowed"), () => {});
    })`);
    expect(refused).toBe("connect-src");
    await page.close();
    mishaps = [];
  });

  test("it is dark on light, or light on dark, as the system is", async () => {
    const file = roughSession().save();
    const redsOf = (page: Page) =>
      page.$eval("body", (body) =>
        ["color", "backgroundColor"].map((part) => Number(/\d+/.exec(getComputedStyle(body)[part])) > 128),
      );
    expect(await redsOf(await open([file]))).toEqual([false, true]);
    expect(await redsOf(await open([file], { dark: true }))).toEqual([true, false]);
  });

  test("with 5,000 calls every step is drawn and opens, and only those near it are laid out", async () => {
    const long = story();
    for (let call = 0; call < 5000; call++) {
      if (call % 100 === 0) long.wait(600).prompt(`Task ${call / 100}`);
      if (call % 50 === 10) long.fails("npm test", "1 failing");
      else long.bash(call % 50 === 12 ? "npm test" : `cat part-${call}.txt`, `line of part ${call}\n`.repeat(40));
    }
    const page = await open([long.save()], { hash: "#50.100" });

    expect(await page.locator(".step[data-cite]").count()).toBe(5000);
    expect(await page.innerText("#exchange [aria-current]")).toContain("line of part 4999");
    expect(await page.locator("#exchange article").count()).toBeLessThan(100);
    const { x, y } = await boxOf(page, '.step[data-cite="#26.70"]');
    await page.mouse.click(x, y + 5);
    await expect.poll(() => chosen(page)).toMatch(/^#26\.[67]\d$/);
  });

  test("a project shows its problems over time, and each lesson's day and verdict", async () => {
    const space = workspace();
    projectWithALesson(space, `Use npm ${HOSTILE}`);
    const page = await open(["--project"], { space });
    const rowWith = (text) => page.locator("details", { has: page.locator("summary", { hasText: text }) });
    const [lesson, yarn, docs] = ["Use npm", "command not found", "No rule to make"].map(rowWith);
    const landed = (await lesson.locator(".marker").boundingBox())!.x;
    const dotsAfter = (row) =>
      row.locator(".dot").evaluateAll((dots, x) => dots.map((dot) => dot.getBoundingClientRect().x > x), landed);

    expect(await lesson.innerText()).toContain(HOSTILE);
    expect(await lesson.innerText()).toMatch(/Landed 2026-03-15 · 6 of 6 before, 0 of 6 since.*\sworking$/s);
    expect(await dotsAfter(yarn)).toEqual(Array(6).fill(false));
    expect(await dotsAfter(docs)).toEqual([...Array(6).fill(false), ...Array(6).fill(true)]);
    expect(await docs.innerText()).toContain("still happening");

    await yarn.locator("summary").press("Enter");
    expect(await yarn.innerText()).toContain("d15a0000 #1.1");
  });
});
