import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { projectWithALesson, projectWithHabits, roughSession } from "../features/picture/stories.ts";
import { story } from "../support/story.ts";
import { ROOT, type Workspace, workspace } from "../support/workspace.ts";
import { BROWSER_NAMES, findBrowser, newPage, startBrowser } from "./support/browser.ts";

const HOSTILE = `</pre></template></script></title>"><img src="http://127.0.0.1:1/x" onerror="document.title='owned'">`;
const SECRET = `ghp_${"a1B2".repeat(9)}`;
const INTERRUPT = "[Request interrupted by user]";
const PATIENCE = { timeout: 30_000 };
const LAPTOP = { width: 1280, height: 720 };
const PHONE = { width: 400, height: 800 };
/** What is left of a laptop's screen at 150% zoom. */
const ZOOMED = { width: 910, height: 480 };

let browser: Browser;
/** Requests, script errors and breaches of the page's policy. No test may leave any. */
let mishaps: string[] = [];

async function open(
  args: string[],
  { space = workspace() as Workspace, hash = "", size = LAPTOP, via = browser } = {},
) {
  const { stdout, stderr } = space.run(["report", ...args, "--json"]);
  expect(stderr).toBe("");
  const { file } = JSON.parse(stdout);
  const url = pathToFileURL(file).href;
  const page = await newPage(via, size);
  page.on("request", (request) => request.url() !== url && mishaps.push(request.url()));
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => mishaps.push(message.text()));
  await page.goto(url + hash);
  return Object.assign(page, { source: readFileSync(file, "utf8") });
}

const chosen = (page: Page) =>
  page.$$eval("#exchange [aria-current]", (articles) => articles.map(({ dataset }) => dataset.cite).join(" "));
const expectChosen = (page: Page, cites: string) => expect.poll(() => chosen(page), PATIENCE).toBe(cites);
const boxOf = (page: Page, selector: string) => page.$eval(selector, (mark) => mark.getBoundingClientRect().toJSON());

/** Whether the first line of the text can be seen: no pane and no edge of the window hides it. */
const isInView = (page: Page, selector: string) =>
  page.locator(selector).evaluate((node) => {
    const { left, top } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(left + 4, top + 8));
  });
const expectInView = (page: Page, selector: string) => expect.poll(() => isInView(page, selector), PATIENCE).toBe(true);

/** How many of the visible labels run into the next. */
const overprinted = (page: Page, selector: string) =>
  page.$$eval(selector, (labels) => {
    const boxes = labels
      .filter((label) => !label.closest("[data-needs]:not(.fits)"))
      .map((label) => label.getBoundingClientRect());
    const shown = boxes.filter(({ width }) => width > 0);
    return {
      shown: shown.length,
      over: shown.filter(({ right }, index) => right > (shown[index + 1]?.left ?? Infinity)).length,
    };
  });

const rowWith = (page: Page, text: string) => page.locator(".topic", { has: page.locator(".name", { hasText: text }) });

const lines = (text: string, times: number) => `${text}\n`.repeat(times);

function manySteps(count: number) {
  const session = story().prompt("Tidy up");
  for (let step = 1; step <= count; step++) session.bash(`cat part-${step}.txt`, lines("text", 9));
  return session;
}

const browsers = BROWSER_NAMES.filter((name) => process.env.CI || findBrowser(name));
for (const name of BROWSER_NAMES) if (!browsers.includes(name)) test.skip(`in ${name}, which was not found`);

describe.each(browsers)("in %s", (name) => {
  beforeAll(async () => {
    browser = await startBrowser(name);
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
    expect(await tooltips(".wait")).toEqual(["Idle for 2h 0m"]);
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

    await page.focus('[data-key="+"]');
    await press("Tab");
    expect(await page.evaluate("document.activeElement.id")).toBe("chart");
    expect(await press("ArrowDown")).toMatch(/^#1\.\d+\/[\w-]+\.\d+$/);
    expect(await press("ArrowUp", "ArrowUp")).toBe("#1");

    const { width } = await boxOf(page, "#rows");
    await press("+", "+", "-");
    expect((await boxOf(page, "#rows")).width).toBeCloseTo(2 * width, 0);
  });

  test("the person's messages are a list, with those that corrected the agent marked", async () => {
    const session = story()
      .prompt("Add a footer to every page")
      .bash("ls")
      .user(INTERRUPT)
      .prompt("Only on the home page")
      .refused("rm -r pages")
      .prompt("Keep that folder")
      .bash("ls pages")
      .prompt("Thanks");
    const page = await open([session.save()]);
    expect(await page.locator(".finding").allInnerTexts()).toEqual([
      expect.stringMatching(/Interrupted.*Then said at #2: Only on the home page/s),
      expect.stringMatching(/Refused.*Then said at #3: Keep that folder/s),
    ]);

    await page.click("text=What the person said");
    expect(await page.locator(".message p").allInnerTexts()).toHaveLength(4);
    expect(await page.locator(".message.marked").allInnerTexts()).toEqual([
      expect.stringMatching(/after an interrupt\s+Only on the home page/),
      expect.stringMatching(/after a refusal\s+Keep that folder/),
    ]);
    await page.click(".message >> text=Keep that folder");
    await expectChosen(page, "#3");
    await page.keyboard.press("n");
    await expectChosen(page, "#4");
  });

  test("a turn too narrow for its number has no label until it is zoomed in on", async () => {
    const session = story();
    for (let turn = 1; turn <= 80; turn++) session.prompt(`Task ${turn}`).bash("ls");
    const page = await open([session.save()]);
    expect((await overprinted(page, ".turn .number")).shown).toBe(0);
    for (const key of "++") await page.keyboard.press(key);
    expect(await overprinted(page, ".turn .number")).toMatchObject({ shown: expect.toSatisfy((n) => n > 70), over: 0 });
  });

  test.each([PHONE, ZOOMED])("at $width by $height, a citation or a mark brings its step into view", async (size) => {
    const page = await open([roughSession().save()], { hash: "#1.4", size });
    await expectInView(page, "#exchange [aria-current] .output");
    await page.click('.step[data-cite="#2.2"]');
    await expectInView(page, "#exchange [aria-current] .said");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(size.width);
  });

  test("the error or the note is in view, however much comes before it in its step", async () => {
    const talk = { type: "text", text: lines("Some more of the plan.", 60) };
    const call = { type: "tool_use", id: "long", name: "Bash", input: { command: "npm test" } };
    const output = `Exit code 1\n${lines("  ✓ adds up", 60)}\nTypeError: total is not a function\n    at sum (cart.js:3:9)`;
    const session = story()
      .prompt("Fix it")
      .reply(talk, call)
      .user([{ type: "tool_result", tool_use_id: "long", content: output, is_error: true }])
      .record({
        type: "attachment",
        attachment: { type: "queued_command", prompt: "Migrate first", origin: { kind: "human" } },
      })
      .bash("./migrate")
      .bash("npm test", "3 passing");
    const page = await open([session.save()]);
    await expectInView(page, "#exchange .cause");
    expect(await page.innerText(".opening")).toContain("TypeError: total is not a function");
    expect(await page.innerText("#exchange .cause")).toContain("TypeError: total is not a function");

    await page.click("#findings >> text=Person, mid-turn");
    await expectInView(page, '#exchange .said:text-is("Migrate first")');
    await page.click("#findings >> text=2 attempts in >> nth=-1");
    await expectInView(page, "#exchange .cause");
  });

  test("Tab goes into the exchange at the chosen step", async () => {
    const page = await open([manySteps(60).save()], { hash: "#1.30" });
    const scrolled = () => page.$eval("#exchange", (pane) => pane.scrollTop);
    const before = await scrolled();
    await page.focus("#exchange");
    await page.keyboard.press("Tab");
    expect(await page.evaluate("document.activeElement.textContent")).toBe("#1.30");
    expect(await scrolled()).toBe(before);
  });

  test("Back after a walk by keys returns to the last click", async () => {
    const page = await open([roughSession().save()]);
    for (const cite of ["#1.1", "#1.3"]) await page.click(`.step[data-cite="${cite}"]`);
    for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    await expectChosen(page, "#1.5");
    for (const cite of ["#1.3", "#1.1"]) {
      await page.evaluate("history.back()");
      await expectChosen(page, cite);
    }
  });

  test("a zoom after a pan stays where the pan went", async () => {
    const page = await open([manySteps(60).save()], { hash: "#1.1" });
    const middle = () =>
      page.$eval("#chart", (chart) => {
        const [{ right: from }, { right: to }] = [chart.querySelector(".name")!, chart].map((box) =>
          box.getBoundingClientRect(),
        );
        const { left, width } = chart.querySelector(".plot")!.getBoundingClientRect();
        return ((from + to) / 2 - left) / width;
      });
    for (const key of "++") await page.keyboard.press(key);
    await page.$eval("#chart", (chart) => chart.scrollTo(2500, 0));
    const panned = await middle();
    await page.keyboard.press("+");
    expect(panned).toBeGreaterThan(0.5);
    expect(await middle()).toBeCloseTo(panned, 2);
  });

  test.each([LAPTOP, PHONE])("at $width wide, the times of several days do not overprint", async (size) => {
    const page = await open([manySteps(9).wait(200_000).prompt("Go on").bash("ls").save()], { size });
    for (const key of "0++") {
      await page.keyboard.press(key);
      expect(await overprinted(page, ".tick text")).toEqual({ shown: expect.toSatisfy((n) => n > 1), over: 0 });
    }
  });

  test("a reversed range is refused, and the keys go on after it and after a missing step", async () => {
    const page = await open([roughSession().save()], { hash: "#1.6-1.2" });
    expect(await page.innerText("#exchange")).toContain("#1.6-1.2 is not a range");
    await page.keyboard.press("ArrowRight");
    await expectChosen(page, "#1.3");
    await page.evaluate("location.hash = '#9.9'");
    await page.waitForSelector("text=This session has no #9.9.");
    await page.keyboard.press("ArrowRight");
    await expectChosen(page, "#1.4");
  });

  test("a step under a fold can be seen and clicked", async () => {
    const session = manySteps(5)
      .reply({ type: "tool_use", id: "slow", name: "AskUserQuestion", input: {} })
      .wait(7200)
      .user([{ type: "tool_result", tool_use_id: "slow", content: "Yes" }])
      .bash("ls");
    const page = await open([session.save()]);
    const [fold, step] = [await boxOf(page, ".behind .fold"), await boxOf(page, '.step[data-cite="#1.6"]')];
    const point = { x: fold.left + fold.width / 2, y: step.top + step.height / 2 };
    expect(await page.evaluate(({ x, y }) => document.elementFromPoint(x, y)?.getAttribute("data-cite"), point)).toBe(
      "#1.6",
    );
  });

  test("findings say how each backtrack ended, and show bypasses and loose ends", async () => {
    const session = roughSession()
      .fails("git commit -m round", "husky - pre-commit script failed (code 1)")
      .bash("git commit -m round --no-verify", "[main 1a2b3c4] round")
      .fails("./deploy", "Error: no credentials")
      .fails("./deploy", "Error: no credentials");
    const page = await open([session.save()]);
    expect(await page.locator(".finding .pill").allInnerTexts()).toEqual(["fixed", "sidestepped", "open"]);
    expect(await page.innerText("#findings ol")).toMatch(/Bypass: git hooks were skipped/);
  });

  test("a loose end and a blocked bypass are findings", async () => {
    const session = story()
      .prompt("Round the total")
      .bash("npm test", "12 passing")
      .edit("cart.js", "a + b", "Math.round(a + b)")
      .call("Bash", { command: "git commit -am round --no-verify" }, "PreToolUse:Bash hook error: [./no-skips]: no", {
        error: true,
      })
      .bash("git commit -am round", "[main 1a2b3c4] round");
    const page = await open([session.save()]);
    expect(await page.innerText("#findings ol")).toContain("An attempt to skip git hooks was blocked");
    await page.click(".marker.loose-end path");
    expect(await page.innerText(".finding[aria-current]")).toMatch(/no check on record since its last edit at #1\.2/);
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
    const dark = await startBrowser(name, { dark: true });
    onTestFinished(() => dark.close());
    expect(await redsOf(await open([file], { via: dark }))).toEqual([true, false]);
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
    const [lesson, yarn, docs] = ["Use npm", "command not found", "No rule to make"].map((text) => rowWith(page, text));
    const landed = (await boxOf(page, ".marker.lesson path")).x;
    const dotsAfter = (row) =>
      row.locator("circle").evaluateAll((dots, x) => dots.map((dot) => dot.getBoundingClientRect().x > x), landed);

    expect(await lesson.innerText()).toContain(HOSTILE);
    expect(await lesson.innerText()).toMatch(/Landed 2026-03-15 · 6 of 6 before, 0 of 6 since.*\sworking$/s);
    expect(await dotsAfter(yarn)).toEqual(Array(6).fill(false));
    expect(await dotsAfter(docs)).toEqual([...Array(6).fill(true), ...Array(6).fill(false)]);
    expect(await docs.innerText()).toContain("still happening");

    await yarn.locator("summary").press("Enter");
    await expectInView(page, ".topic[open] .cited .output");
    expect(await yarn.locator(".examples [aria-current]").innerText()).toContain("d15a0000 #1.1");
    expect(await yarn.locator(".cited .output").innerText()).toContain("yarn: command not found");
  });

  test.each([LAPTOP, PHONE])("at $width wide, a dot or an example opens its place, and Back returns", async (size) => {
    const space = workspace();
    projectWithHabits(space);
    const page = await open(["--project"], { space, size });
    const theme = rowWith(page, "Wants cents");
    const shown = () => theme.locator(".cited").innerText();

    await theme.locator("circle").last().click();
    await expectInView(page, ".cited .said");
    expect(await shown()).toContain("Keep prices in cents, as on day 10");
    expect(await theme.locator(".exchange").innerText()).toContain("The total is rounded now.");
    await theme.locator(".examples a", { hasText: "day 12" }).click();
    expect(await shown()).toContain("as on day 12");
    await page.evaluate("history.back()");
    await expect.poll(shown, PATIENCE).toContain("as on day 10");

    await page.reload();
    await expectInView(page, ".cited .said");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(size.width);
  });

  test("a project's page has every kind of finding, each of whose links shows an exchange", async () => {
    const space = workspace();
    projectWithHabits(space, `${HOSTILE} ${SECRET}`);
    const page = await open(["--project"], { space });
    const text = await page.innerText("main");
    expect(text).toContain("This page quotes your messages");
    expect(text).toMatch(/Most worth changing.*Wants cents.*No pass of the tests.*No rule to make.*week of Mar 9/s);

    const links = await page.$$eval("main a", (links) =>
      links.map((link) => {
        link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
        const row = document.getElementById(location.hash.slice(1).split("/")[0]);
        return row?.querySelector(".cited")?.checkVisibility() ? "shown" : location.hash;
      }),
    );
    expect(links.length).toBeGreaterThan(40);
    expect(new Set(links)).toEqual(new Set(["shown"]));
    expect(await page.locator("circle:not(a > *), img").count()).toBe(0);
    expect(await page.innerText("main")).toContain(`${HOSTILE} [REDACTED]`);
    expect(page.source).not.toContain(SECRET.slice(0, 12));
  });

  test("no row's title is cut", async () => {
    const space = workspace();
    projectWithALesson(space, `Use npm, ${"and not any of the other package managers, ".repeat(3)}ever`);
    const page = await open(["--project"], { space });
    const isCut = (titles: Element[]) => titles.map((title) => title.scrollWidth > title.clientWidth);
    expect(new Set(await page.$$eval(".name > span", isCut))).toEqual(new Set([false]));
  });
});
