import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { gatedCalls } from "../../../../lib/features/lessons/landing/gate.ts";
import { gateQuestion } from "../../../../lib/features/lessons/landing/question.ts";
import { ROOT, scratchFolder } from "../../../support/workspace.ts";
import { finding, RULE, YARN_GUARD, yarnProject } from "../../../support/yarn-project.ts";

const host = { cwd: "/home/dev/shop", home: "/home/dev", env: {}, now: 0 };
const verbsIn = (command: string, dialect?: "powershell") =>
  gatedCalls(command, dialect, "/opt/plugin", host).map(({ verb }) => verb);

describe("which commands are asked about", () => {
  test.each([
    "afteraction apply 3f9a --only 1,3",
    "/opt/my\\ plugins/bin/afteraction apply 3f9a",
    'node "$CLAUDE_PLUGIN_ROOT/bin/afteraction" apply --only=1 3f9a',
    "cd ../api && afteraction apply 3f9a 2>&1 | tail",
    "env FOO=1 timeout 20 afteraction apply 3f9a",
    "npx afteraction apply 3f9a",
    "bash -lc 'afteraction apply 3f9a'",
    "after\"\"action 'ap'ply 3f9a",
    "echo $(afteraction apply 3f9a)",
    "afteraction propose <<EOF\n$(afteraction apply 3f9a)\nEOF",
    "if true; then (afteraction apply 3f9a) & fi",
    "afteraction apply -- 3f9a --help",
    "npx tsx /opt/plugin/scripts/apply.ts 3f9a",
    "cd /opt/plugin/scripts && node --import tsx apply.ts 3f9a",
  ])("%s", (command) => {
    expect(verbsIn(command)).toEqual(["apply"]);
  });

  test("in PowerShell", () => {
    expect(verbsIn("& node C:\\plugin\\bin\\afteraction undo old-rule", "powershell")).toEqual(["undo"]);
  });

  test.each([
    "afteraction apply $(afteraction propose --json < p.yaml | jq -r .proposal)",
    "afteraction {apply,3f9a}",
    "echo undo old-rule | xargs afteraction",
    "sh <<'EOF'\nafteraction apply 3f9a\nEOF",
    'eval "afteraction apply 3f9a"',
    'f() { afteraction "$@"; }; f apply 3f9a',
    "node /opt/afteraction/bin/afteraction.exe apply 'unclosed",
  ])("in doubt: %s", (command) => {
    expect(verbsIn(command)).not.toEqual([]);
  });

  test.each([
    "afteraction trace --last",
    "afteraction search 'git apply' | head",
    "afteraction apply --help",
    "afteraction help undo",
    "afteraction propose <<'EOF'\nsummary: Run afteraction apply, then $(afteraction undo x)\nEOF",
    "cat <<'EOF' | afteraction propose\nsummary: undo it\nEOF",
    "git add .claude/afteraction && git commit -m 'Land what afteraction apply wrote'",
    "grep -rn 'afteraction undo' docs",
    "cat /opt/plugin/scripts/apply.ts",
    "afteraction trace && kubectl apply -f app.yaml",
    "cd ~/afteraction && npm test",
    "npx tsx scripts/apply.ts",
    "sed -n 1,20p /opt/afteraction/scripts/undo.ts",
    "awk '/undo/' .claude/afteraction/lessons/*.md",
    "find .claude/afteraction -name '*.md' | xargs grep -l undo",
    "python3 notes.py 'try afteraction apply later'",
    "code ~/afteraction/lib/lessons/landing/apply.ts",
    "npx vitest run ~/afteraction/test/landing/undo.test.ts",
    "node --check /opt/plugin/scripts/apply.ts",
    "python3 count.py afteraction/scripts/apply.ts",
    "for c in trace lessons; do afteraction $c; done # then apply",
    "for name in trace backtrack; do afteraction $name; done",
  ])("not: %s", (command) => {
    expect(verbsIn(command)).toEqual([]);
  });
});

describe("the question", () => {
  const ask = (shop: ReturnType<typeof yarnProject>, command: string, cwd = shop.project) =>
    gateQuestion(gatedCalls(command, "bash", ROOT, { ...shop.host, cwd }), { ...shop.host, cwd }).text;

  test("shows the files, lines and guard of the chosen findings alone, and writes nothing", () => {
    const shop = yarnProject();
    const change = [RULE, { file: "CLAUDE.md", remove: "Short functions." }];
    const { id } = shop.propose(
      finding({ change: { ...RULE, add: "Unwanted." } }),
      finding({ change, guard: YARN_GUARD }),
    );
    const before = shop.tree(shop.home);
    const question = ask(shop, `afteraction apply ${id} --only 2`);
    expect(question.split("\n")).toEqual([
      "afteraction will land finding 2: CLAUDE.md (1 line added, 2 lines removed), its records in .claude/afteraction",
      "Guard: Denies `yarn install`. It says `Use npm ci.`",
      "+ - Use npm, not yarn.",
      "- Short functions.",
    ]);
    expect(shop.tree(shop.home)).toEqual(before);
  });

  test("of an undo follows `cd`", () => {
    const shop = yarnProject();
    const question = ask(shop, `cd shop && afteraction undo ${shop.land({ change: RULE })}`, shop.home);
    expect(question).toMatch(/shop: CLAUDE.md \(1 line removed\).*\n- - Use npm, not yarn.$/);
  });

  test("says how much it leaves out of a long change", () => {
    const shop = yarnProject();
    const { id } = shop.propose(
      finding({ change: { file: ".claude/rules/a.md", create: "A line of a long rule.\n".repeat(900) } }),
    );
    expect(ask(shop, `afteraction apply ${id}`)).toMatch(/900 lines added.*… and 8\d\d more lines$/s);
  });

  test("is still put when the change cannot be shown", () => {
    expect(ask(yarnProject(), "afteraction apply 0123456789ab")).toContain("cannot be shown: No proposal");
  });
});

describe("the hook", () => {
  function runHook(command: string, { root = ROOT, node = "" } = {}) {
    const { env, project } = yarnProject();
    const bin = scratchFolder();
    if (node) {
      writeFileSync(join(bin, "node"), `#!/bin/sh\n: > "${bin}/started"\n${node}\n`);
      chmodSync(join(bin, "node"), 0o755);
    }
    const where = { cwd: project, transcript_path: "/afteraction/a.jsonl" };
    const { status, stdout, stderr } = spawnSync("sh", [join(root, "hooks/filter.sh"), "gate"], {
      input: JSON.stringify({ ...where, hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } }),
      env: { ...env, PATH: `${bin}:${env.PATH}`, XDG_CACHE_HOME: root === ROOT ? env.XDG_CACHE_HOME : bin },
      encoding: "utf8",
    });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    const decision = stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
    return { decision, startedNode: existsSync(join(bin, "started")) };
  }

  test.each(["afteraction undo x", 'after"a"ct\\ion undo x', "after\\\naction undo x", `tsx ${ROOT}scripts/undo.ts x`])(
    "asks about %j",
    (command) => {
      expect(runHook(command).decision).toMatchObject({
        permissionDecision: "ask",
        permissionDecisionReason: expect.stringContaining('no lesson "x"'),
      });
    },
  );

  test("says nothing about a call that only reads", () => {
    expect(runHook("afteraction trace").decision).toBeUndefined();
  });

  test("starts no Node process for a call that does not mention afteraction", () => {
    expect(runHook("git apply fix.patch", { node: "exit 0" })).toEqual({ decision: undefined, startedNode: false });
    expect(runHook("afteraction trace", { node: "exit 0" }).startedNode).toBe(true);
  });

  test("blocks nothing when Node fails", () => {
    expect(runHook("afteraction apply x", { node: "exit 127" }).decision).toBeUndefined();
  });

  test("disturbs nothing when packages are missing", () => {
    const root = scratchFolder();
    for (const part of ["bin", "hooks", "lib", "scripts", "package.json"])
      cpSync(join(ROOT, part), join(root, part), { recursive: true });
    expect(runHook("afteraction trace", { root }).decision).toBeUndefined();
    expect(runHook("afteraction apply x", { root }).decision).toBeUndefined();
  });
});
