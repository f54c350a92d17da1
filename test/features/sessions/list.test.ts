import { expect, it } from "vitest";
import { story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";

function history() {
  const place = workspace();
  const cwd = place.project;
  place.add(
    story({ id: "bbbb2222", cwd, start: "2026-03-05T08:00:00Z" }).prompt("Ship it").fails("git push", "fatal: no", 128),
  );
  place.add(story({ id: "aaaa1111", cwd }).prompt("Fix the total").bash("ls").bash("pwd"));
  place.add(story({ id: "cccc3333", cwd: "/elsewhere/blog" }).prompt("Write a post").bash("ls"), "/elsewhere/blog");
  return place;
}

it("lists the project's sessions by their last activity, with title, time, size and failures", () => {
  expect(
    history()
      .run(["sessions"])
      .stdout.match(/^\| `.*/gm),
  ).toEqual([
    "| `bbbb2222` | 2026-03-05 08:00 | `Ship it` | 4s | 1 kB | 1 | 1 |",
    "| `aaaa1111` | 2026-03-02 10:00 | `Fix the total` | 8s | 2 kB | 2 | 0 |",
  ]);
});

it("lists every project's with --all", () => {
  const { sessions } = JSON.parse(history().run(["sessions", "--all", "--json"]).stdout);
  expect(sessions.map(({ id }: { id: string }) => id)).toEqual(["bbbb2222", "aaaa1111", "cccc3333"]);
});

it("says what a limit left out", () => {
  expect(history().run(["sessions", "--limit", "1"]).stdout).toContain("Not listed: 1 older one");
});

it("says where it looked when there is nothing", () => {
  const place = workspace();
  const { status, stderr } = place.run(["sessions"]);
  expect(status).toBe(1);
  expect(stderr).toContain(`${place.config}/projects`);
  expect(stderr).toContain("--all");
});
