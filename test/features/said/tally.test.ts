import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { projectOf } from "../../../lib/clients/project.ts";
import { forget } from "../../../lib/features/forget/forget.ts";
import { themeMarkdown } from "../../../lib/features/said/markdown.ts";
import { unsortedSessions } from "../../../lib/features/said/messages.ts";
import { parseTally } from "../../../lib/features/said/tally.ts";
import { userStateFolder } from "../../../lib/util/private-files.ts";
import { talkativeProject, tokenOf } from "./support.ts";

function sortedProject() {
  const shop = talkativeProject();
  const sessions = [
    shop.types("Add a coupon", "Tag the build"),
    shop.types("tag the build."),
    shop.types("Fix the logo"),
  ];
  const [theme] = shop.sort({ name: "Tagging", kind: "chore", messages: `${shop.ids("Tag the")[0]}+` });
  const folder = join(userStateFolder(shop.host), "themes");
  return { shop, sessions, theme, folder, file: join(folder, readdirSync(folder)[0]) };
}

describe("a tally", () => {
  it("counts sessions, times and the turns that were opened, and names the fix", () => {
    const { theme, sessions } = sortedProject();
    expect(theme).toMatchObject({
      sessions: [sessions[0].id, sessions[1].id],
      outOf: 3,
      unchecked: 0,
      status: "ongoing",
      fix: "command",
      spend: { tokens: { output: 800 } },
      quote: { session: sessions[1].id, cite: "#1", text: "tag the build." },
    });
  });

  it("takes an id without its + for that message alone", () => {
    const { shop } = sortedProject();
    const themes = shop.tally({ themes: { name: "One", messages: shop.ids("Tag the") } });
    expect(themes[1]).toMatchObject({ name: "One", occurrences: [{ cite: "#2" }], unchecked: 2 });
  });

  it("refuses every id that does not exist at once, and keeps nothing", () => {
    const { shop } = sortedProject();
    const themes = [{ name: "Logo", messages: [...shop.ids("logo"), "zzzzz"], patterns: ["abc123"] }];
    expect(() => shop.tally({ read: "p000000", themes })).toThrow(/p000000[\s\S]*zzzzz[\s\S]*abc123/);
    expect(shop.themes()).toHaveLength(1);
  });

  it("gives merged rows one count, and counts no time twice", () => {
    const { shop, sessions } = sortedProject();
    const incident = (at: number, cite: string) => ({ session: sessions[at], incident: { cite, at: 1, lostMs: 500 } });
    const rows = [{ id: "abc123", occurrences: [incident(1, "#1.1"), incident(2, "#1.1")] }];
    const [theme] = shop.tally({ themes: { name: "tagging", patterns: "abc123" } }, rows);
    expect([theme.sessions.length, theme.occurrences.length, theme.lostMs]).toEqual([3, 4, 500]);
  });

  it("renames, merges, takes out and drops", () => {
    const { shop } = sortedProject();
    shop.tally({ themes: { name: "Logo", messages: shop.ids("logo") } });
    const merged = shop.tally({
      themes: { name: "Tagging", merge: "Logo", rename: "Chores", remove: shop.ids("Tag the") },
    });
    expect(merged).toMatchObject([{ name: "Chores", kind: "chore", sessions: ["00000002-aaaa", "00000003-aaaa"] }]);
    expect(() => shop.tally({ themes: { name: "Chores", remove: shop.ids("coupon") } })).toThrow("does not hold");
    expect(shop.tally({ themes: { name: "Logo", drop: true } })).toEqual([]);
  });

  it("calls a theme stopped only once the sessions since are sorted", () => {
    const { shop } = sortedProject();
    for (const task of ["Add a footer", "Add a header", "Add a menu", "Add a form"]) shop.types(task);
    expect(shop.themes()).toMatchObject([{ status: "unclear", unchecked: 4 }]);
    expect(shop.sort()).toMatchObject([{ status: "stopped", sessionsSince: 5 }]);
  });

  it("reads YAML with a byte order mark and CRLF, and names a misspelt key", () => {
    const request = parseTally(
      Buffer.from("\ufeffthemes:\r\n  - name: A\r\n    kind: sent-back\r\n    messages: 23456, b\r\n"),
    );
    expect(request?.themes).toMatchObject([{ kind: "sent back", messages: ["23456", "b"] }]);
    expect(() => parseTally(Buffer.from("themes:\n  - name: A\n    mesages: b"))).toThrow("mesages");
  });
});

describe("what is remembered", () => {
  it("leaves only new messages to read, those of a session that grew included", () => {
    const { shop, sessions } = sortedProject();
    const unsorted = () => unsortedSessions(projectOf(shop.project), shop.host);
    expect([unsorted(), tokenOf(shop.page())]).toEqual([0, undefined]);
    shop.add(sessions[2].told.prompt("Make it blue"));
    const page = shop.page();
    expect(unsorted()).toBe(1);
    expect(page).toMatch(/1 message in 1 session to sort[\s\S]*`Tagging`[\s\S]*Make it blue/);
    expect(page).not.toContain("logo");
    expect(shop.page({ sorted: true })).toContain("logo");
  });

  it("does not sort what was typed after the page was shown", () => {
    const shop = talkativeProject();
    const { told } = shop.types("Add a coupon");
    const read = tokenOf(shop.page());
    shop.add(told.prompt("Make it blue"));
    shop.tally({ read });
    expect(shop.page()).toContain("Make it blue");
  });

  it("holds none of the person's words, and outlives transcripts and summaries", () => {
    const { shop, sessions, theme, file } = sortedProject();
    expect(readFileSync(file, "utf8")).not.toMatch(/the build|coupon/);
    const { sessions: ids, outOf, ms, spend } = theme;
    const counts = [{ sessions: ids, outOf, ms, spend, unchecked: 0, quote: undefined }];
    for (const session of sessions) rmSync(session.file);
    expect(shop.themes()).toMatchObject(counts);
    rmSync(join(userStateFolder(shop.host), "history"), { recursive: true });
    expect(shop.themes()).toMatchObject(counts);
  });

  it("is kept in the checkout while the state folder cannot be written, and moves back", () => {
    const { shop, folder } = sortedProject();
    const state = userStateFolder(shop.host);
    renameSync(state, `${state}-away`);
    writeFileSync(state, "a file, where nothing can be written");
    shop.sort({ name: "Logo", messages: shop.ids("logo") });
    shop.tally({ themes: { name: "Logo", kind: "correction" } });
    rmSync(state);
    renameSync(`${state}-away`, state);
    expect(shop.tally({})).toMatchObject([{ name: "Logo", fix: "rule" }]);
    expect(readFileSync(join(folder, readdirSync(folder)[0]), "utf8")).toContain("Logo");
  });

  it("is not overwritten when it cannot be read, and forget removes it", () => {
    const { shop, sessions, folder, file } = sortedProject();
    forget({ session: sessions[0].id }, shop.host);
    expect(shop.themes()).toMatchObject([{ sessions: [sessions[1].id], unchecked: 1 }]);
    writeFileSync(file, "{");
    expect(() => shop.tally({})).toThrow("cannot be read");
    forget({}, shop.host);
    expect(readdirSync(folder)).toEqual([]);
  });
});

it("quotes the message that makes sense alone, and drafts no guard that the messages do not call for", () => {
  const shop = talkativeProject();
  shop.types("yes, and do it the usual way", "Write the changelog entry before you open it", "is it in the changelog?");
  const messages = shop.messages().map(({ id }) => id);
  const [theme] = shop.sort({ name: "Write a changelog entry", kind: "reminder", messages });
  const draft = themeMarkdown(shop.said(), theme!, []);
  expect(draft).toContain("quote: Write the changelog entry before you open it");
  expect(draft).toContain("fix: rule or guard");
  expect(draft).not.toContain("guard:");
});
