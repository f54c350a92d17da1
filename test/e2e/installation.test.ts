// Each way in, tried as a new user would: outside the checkout, in an empty home folder, under a path with a space.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { slugOf } from "../../lib/clients/claude/transcripts.ts";
import { freshCheckout } from "../support/checkout.ts";
import { story } from "../support/story.ts";
import { ROOT, scratchFolder } from "../support/workspace.ts";
import { bash, call, claude, converse } from "./support/client.ts";
import { serving } from "./support/loopback.ts";
import { execute } from "./support/process.ts";
import { checkoutOf, gitServer, publish, publishedRepository, registryAccess } from "./support/publishing.ts";

const MAX_ALWAYS_ON_TOKENS = 400;
const REPORT = "Backtrack Analysis: 5e551011";
const SUCCEEDED = { status: 0 };

const registry = registryAccess();
if (!registry) console.warn("The npm registry cannot be reached, so the tests that install packages are skipped.");

const firstRelease = checkoutOf("fb34184");
if (!firstRelease) console.warn("This clone lacks version 0.1.0, so the test of an update is skipped.");

/** Someone with one rough session behind them, and nothing installed. */
function newUser() {
  const home = join(scratchFolder(), "Ada Lovelace");
  const project = join(home, "my shop");
  const prefix = join(home, "npm global");
  const sessions = join(home, ".claude", "projects", slugOf(project));
  mkdirSync(project, { recursive: true });
  const rough = story({ cwd: project }).prompt("Fix the total").fails("npm test", "1 failing");
  rough
    .edit("cart.js", "-", "+")
    .bash("npm test")
    .save(join(sessions, `${rough.id}.jsonl`));
  const env = {
    ...registry,
    npm_config_prefix: prefix,
    PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter),
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    CODEX_HOME: join(home, ".codex"),
    XDG_CACHE_HOME: join(home, ".cache"),
  };
  const run = (program: string, ...args: string[]) => execute(program, args, { cwd: project, env });
  return { home, project, sessions, env, run };
}

const mainJob = (user, plugin: string | false) =>
  converse(user, "/backtrack --last", { plugin, replies: [bash("afteraction backtrack --last")] });

test.each([".", ".claude-plugin/plugin.json"])("%s passes strict validation", async (path) => {
  expect(await claude(newUser(), ["plugin", "validate", "--strict", join(ROOT, path)])).toMatchObject(SUCCEEDED);
});

test("the plugin adds little to every session's context", async () => {
  const { stdout } = await claude(newUser(), ["--plugin-dir", ROOT, "plugin", "details", "afteraction"]);
  const tokens = Number(/Always-on:\s+~(\d+) tok/.exec(stdout)?.[1]);
  expect(tokens, stdout).toBeGreaterThan(0);
  expect(tokens, stdout).toBeLessThanOrEqual(MAX_ALWAYS_ON_TOKENS);
});

describe.skipIf(!registry)("the main job works after", () => {
  test("installing the plugin from a git URL", async () => {
    const user = newUser();
    await serving(gitServer(publishedRepository()), async (url) => {
      expect(await claude(user, ["plugin", "marketplace", "add", `${url}/afteraction.git`])).toMatchObject(SUCCEEDED);
      expect(await claude(user, ["plugin", "install", "afteraction@afteraction"])).toMatchObject(SUCCEEDED);
    });

    const run = await mainJob(user, false);
    expect(run.questions).toEqual([]);
    expect(run.results).toEqual([{ isError: false, text: expect.stringContaining(REPORT) }]);
  });

  test("npm install -g from the packed tarball", async () => {
    const user = newUser();
    const packed = await user.run("npm", "pack", freshCheckout(), "--pack-destination", user.home);
    const tarball = join(user.home, packed.stdout.trim());
    expect(await user.run("npm", "install", "-g", tarball)).toMatchObject(SUCCEEDED);

    expect((await user.run("afteraction", "backtrack", "--last")).stdout).toContain(REPORT);
    expect(await user.run("afteraction", "report")).toMatchObject(SUCCEEDED);
  });

  test("npm install -g from a git URL", async () => {
    const user = newUser();
    await serving(gitServer(publishedRepository()), async (url) => {
      expect(await user.run("npm", "install", "-g", `git+${url}/afteraction.git`)).toMatchObject(SUCCEEDED);
    });
    expect((await user.run("afteraction", "backtrack", "--last")).stdout).toContain(REPORT);
  });

  test("following the one instruction of a plugin whose packages are missing", async () => {
    const user = newUser();
    const plugin = freshCheckout();
    const [refusal] = (await mainJob(user, plugin)).results;
    const instruction = /^Exit code 1\nafteraction: Its packages are not installed\..*\n\n {2}(npm .*)\s*$/.exec(
      refusal.text,
    );
    expect(instruction, refusal.text).not.toBeNull();

    expect(await user.run("sh", "-c", instruction![1])).toMatchObject(SUCCEEDED);
    const again = await converse(user, "/backtrack 5e55", { plugin, replies: [bash("afteraction backtrack 5e55")] });
    expect(again.results[0].text).toContain(REPORT);
  });
});

test.skipIf(!registry || !firstRelease)(
  "an installed 0.1.0 updates, and its lesson stays in force",
  async () => {
    const user = newUser();
    const repository = publishedRepository(firstRelease);
    const finding = {
      summary: "Ran the slow tests",
      evidence: [{ session: "5e551011", at: "#1.1" }],
      change: { file: "CLAUDE.md", add: "Test with make." },
      guard: { on: "command", program: "npm", args: ["test"], action: "deny", message: "Use make here." },
    };
    await serving(gitServer(repository), async (url) => {
      await claude(user, ["plugin", "marketplace", "add", `${url}/afteraction.git`]);
      expect(await claude(user, ["plugin", "install", "afteraction@afteraction"])).toMatchObject(SUCCEEDED);
      const old = join(user.home, ".claude/plugins/cache/afteraction/afteraction/0.1.0/bin/afteraction");
      const input = JSON.stringify({ findings: [finding] });
      const proposed = await user.run("sh", "-c", `echo "$1" | "$0" propose --json`, old, input);
      const { proposal } = JSON.parse(proposed.stdout);
      expect(await user.run(old, "apply", proposal)).toMatchObject(SUCCEEDED);

      publish(repository, freshCheckout());
      expect(await claude(user, ["plugin", "marketplace", "update", "afteraction"])).toMatchObject(SUCCEEDED);
      expect(await claude(user, ["plugin", "update", "afteraction@afteraction"])).toMatchObject(SUCCEEDED);
    });

    const replies = ["afteraction --version", "afteraction lessons", "npm test"].map((command) => bash(command));
    const { results } = await converse(user, "/lessons", { plugin: false, answer: "yes", replies });
    const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    expect(version).not.toBe("0.1.0");
    expect(results).toEqual([
      { isError: false, text: expect.stringContaining(version) },
      { isError: false, text: expect.stringContaining("Ran the slow tests") },
      { isError: true, text: expect.stringContaining("Use make here.") },
    ]);
  },
  300_000,
);

test("with its packages missing, the plugin's hooks disturb nothing", async () => {
  const user = newUser();
  // A guard, and a command that names afteraction, make both hooks go as far as starting the launcher.
  const lessons = join(user.project, ".claude", "afteraction", "lessons");
  const guard = { on: "command", program: "ls", action: "deny", message: "Do not list." };
  mkdirSync(lessons, { recursive: true });
  writeFileSync(join(lessons, "no-ls.md"), `---\nguard: ${JSON.stringify(guard)}\n---\n`);
  const file = join(user.project, "notes.txt");
  const replies = [bash("echo afteraction"), bash("ls missing"), call("Write", { file_path: file, content: "notes" })];
  const run = await converse(user, "Take notes", { plugin: freshCheckout(), mode: "acceptEdits", replies });

  expect(run.results.map(({ isError }) => isError)).toEqual([false, true, false]);
  expect(run.results[1].text).toContain("No such file");
  expect([run.questions, run.requests.length, run.stderr]).toEqual([[], replies.length + 1, ""]);
  expect(existsSync(file)).toBe(true);
  expect(readFileSync(join(user.sessions, `${run.sessionId}.jsonl`), "utf8")).not.toMatch(
    /"hook_(?:non_)?blocking_error"/,
  );
});
