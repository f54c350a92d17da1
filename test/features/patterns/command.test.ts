import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { watchSchema } from "../../../lib/features/lessons/verdict/watch.ts";
import { projectHistory } from "../../support/history.ts";
import { recording } from "../../support/recordings.ts";
import type { Story } from "../../support/story.ts";
import { scratchFolder } from "../../support/workspace.ts";

const wrongScript = (session: Story) =>
  session.fails("npm run test:unit", 'npm error Missing script: "test:unit"').bash("npm test", "# pass 3\n# fail 0");

function shop() {
  const project = projectHistory();
  project.write(
    "CLAUDE.md",
    "# Shop\n\nRun the unit converter first.\n\n## Commands\n\n- Always run `npm run test:unit`.\n",
  );
  project.sessions(3, wrongScript);
  return project;
}
const jsonOf = ({ stdout }: { stdout: string }) => JSON.parse(stdout);

describe("afteraction patterns", () => {
  it("names the cause, the fix, the instruction behind it and examples that open", () => {
    const project = shop();
    const { stdout, stderr, status } = project.run(["patterns"]);
    expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
    expect(stdout).toContain('### 1. Fails with `npm error Missing script: "test:unit"`');
    expect(stdout).toMatch(/\| 3 \| 3 \| .* \| 2026-03-03 \| still happening \|/);
    expect(stdout).toContain("used `npm test` instead ×3");
    expect(stdout).toContain("`CLAUDE.md:7`");
    expect(stdout).not.toContain("CLAUDE.md:3");
    expect(stdout.trim().split("\n").at(-1)).toMatch(/^Coverage: 3 files/);
    const [, session, cite] = /- `(\w{8}) (#[\d.]+)`/.exec(stdout)!;
    expect(project.run(["view", session!, "--at", cite!]).stdout).toContain("Missing script");
  });

  it("gives sessions and instruction lines as JSON", () => {
    const project = shop();
    const { kind, patterns } = jsonOf(project.run(["patterns", "--json"]));
    expect(kind).toBe("afteraction.patterns/1");
    expect(patterns[0].sessions).toHaveLength(3);
    expect(patterns[0].instructions).toMatchObject([
      { file: join(project.project, "CLAUDE.md"), line: 7, section: "Commands" },
    ]);
  });

  it("masks a secret that only the rest of its pipeline gives away", () => {
    const project = projectHistory();
    project.sessions(3, (session) => session.refused("echo -n Zq7hunter2Xy | base64"));
    const { stdout } = project.run(["patterns", "--json"]);
    expect(stdout).toContain("echo -n [REDACTED]");
    expect(stdout).not.toContain("Zq7hunter2Xy");
  });

  it("blames no one part of a command line where the output does not tell", () => {
    const project = projectHistory();
    const [seed, migrate] = ["./seed.sh", "./migrate.sh"];
    project.sessions(3, (session) =>
      session.fails(`${seed} && ${migrate}`, "error: the database is locked").bash(`${migrate} && ${seed}`, "Done."),
    );
    const { stdout } = project.run(["patterns"]);
    expect(stdout).toContain(`2026-03-03 \`${seed} && ${migrate}\``);
    expect(stdout).toContain(`used \`${migrate} && ${seed}\` instead`);
  });

  it("blames the git command whose argument the error names first", () => {
    const project = projectHistory();
    const error = "error: cannot delete branch 'rates' used by worktree at '../rates'";
    project.sessions(3, (session) => session.fails("git branch -d rates && git worktree remove ../rates", error));
    expect(project.run(["patterns"]).stdout).toContain("2026-03-03 `git branch -d rates`");
  });

  it("prints watches that a proposal accepts", () => {
    const project = projectHistory();
    project.sessions(2, (session) =>
      wrongScript(session)
        .fails("ls app/jobs", "ls: cannot access 'app/jobs': No such file or directory", 2)
        .edit("a.js", "a", "b")
        .bash("git commit --no-verify -m x")
        .say("All tests pass.")
        .refused("git push"),
    );
    const watches = [...project.run(["patterns"]).stdout.matchAll(/To watch it: `(.*)`/g)].map(([, keys]) =>
      parse(keys!.replaceAll("`, `", "\n")),
    );
    expect(watches).toHaveLength(5);
    expect(watches.map((watch) => watchSchema.parse(watch))).toEqual(watches);
  });

  it("shows every occurrence of one pattern", () => {
    const project = shop();
    project.sessions(3, wrongScript);
    const [{ id }] = jsonOf(project.run(["patterns", "--json"])).patterns;
    expect(project.run(["patterns", id]).stdout.match(/ #1\.1`/g)).toHaveLength(6);
    expect(project.run(["patterns", "nothing"]).stderr).toContain('No pattern has the id "nothing"');
  });

  it("keeps short messages that follow trouble in its JSON", () => {
    const project = projectHistory();
    project.sessions(2, (session) =>
      session.refused("yarn add a").prompt("Use npm, not yarn!").bash("ls").prompt("Now the checkout page"),
    );
    project.session((session) =>
      session
        .refused("rm -r a")
        .prompt(`Read this: ${"a long paste ".repeat(40)}`)
        .refused("rm b", "leave that file alone"),
    );
    expect(jsonOf(project.run(["patterns", "--json"])).messages).toMatchObject([
      { cite: "#2.1", after: "refused", text: "leave that file alone" },
      { cite: "#2", text: "Use npm, not yarn!" },
      { cite: "#2", text: "Use npm, not yarn!" },
    ]);
  });

  it("stays within its budget and says what it cut", () => {
    const project = projectHistory();
    const word = (index: number) => `tool${index}`.padEnd(150, "x");
    project.sessions(3, (session) => {
      for (let index = 0; index < 60; index++) {
        session
          .fails(word(index), `bash: ${word(index)}: command not found`, 127)
          .prompt(`${word(index)} is not installed here`);
      }
      return session;
    });
    const { stdout } = project.run(["patterns"]);
    expect(stdout.length).toBeLessThan(25_000);
    expect(stdout).toContain("45 lesser patterns left out");
  });
});

describe("which sessions it reads", () => {
  it("takes only what happened --since", () => {
    const project = shop();
    expect(jsonOf(project.run(["patterns", "--json", "--since", "2026-03-02"])).patterns[0].sessions).toHaveLength(2);
    expect(project.run(["patterns", "--since", "2026-03-03"]).stdout).toContain("at least two sessions");
    expect(project.run(["patterns", "--since", "soon"]).stderr).toContain("--since takes an age");
  });

  it("takes other projects with --all, without mixing up their paths", () => {
    const project = shop();
    const missing = (session: Story) => session.fails("cat NOTES.md", "cat: NOTES.md: No such file or directory");
    const cwd = scratchFolder();
    project.session(missing);
    project.add(missing(wrongScript(project.next({ cwd }))), cwd);
    expect(jsonOf(project.run(["patterns", "--json"])).patterns).toMatchObject([{ sessions: { length: 3 } }]);
    expect(jsonOf(project.run(["patterns", "--json", "--all"])).patterns).toMatchObject([{ sessions: { length: 4 } }]);
  });

  it("takes a folder of other people's transcripts with --from, citing them by path", () => {
    const project = shop();
    const team = join(project.project, "team");
    for (const name of ["ana", "ben"])
      wrongScript(project.next({ cwd: `/home/${name}/shop` })).save(join(team, name, "one.jsonl"));
    project.write("team/data.jsonl", '{"price":3}\n');
    const { stdout } = project.run(["patterns", "--from", "team"]);
    expect(stdout).toContain("2 of 2 sessions");
    expect(stdout).toContain("`team/ana/one.jsonl #1.1`");
    expect(stdout).toContain("`CLAUDE.md:7`");
  });

  it.each([
    ["claude", "k2-fork"],
    ["claude", "i1-subagent-foreground"],
  ] as const)("counts each call of %s's %s once", (client, scenario) => {
    const { folder, truth } = recording(client, scenario);
    expect(jsonOf(projectHistory().run(["patterns", "--json", "--from", folder])).stats.calls).toBe(
      truth().calls.length,
    );
  });

  it.each([
    [[], "No session of"],
    [["--from", "nowhere"], "There is no folder"],
    [["--from", "."], "holds no transcripts"],
    [["--from", ".", "--all"], "not both"],
  ])("explains %j with nothing to read", (args, message) => {
    const { status, stderr } = projectHistory().run(["patterns", ...args]);
    expect(status).toBe(1);
    expect(stderr).toContain(message);
  });
});
