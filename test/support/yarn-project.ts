// A project with one session, in which the agent ran yarn and was told to use npm.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { stringify } from "yaml";
import { applyProposal } from "../../lib/features/lessons/landing/apply.ts";
import { undoLesson } from "../../lib/features/lessons/landing/undo.ts";
import { propose } from "../../lib/features/lessons/proposal/propose.ts";
import { story } from "./story.ts";
import { workspace } from "./workspace.ts";

export const SESSION = "19ce1f4c-0000-4000-8000-000000000001";
export const TAG = `(afteraction:${SESSION} #2)`;
export const GUIDE = "# Shop\n\n## Commands\n\n- Build with `make`.\n\n## Style\n\nShort functions.\n";
export const RULE = { file: "CLAUDE.md", section: "Commands", add: "Use npm, not yarn." };
export const YARN_GUARD = { on: "command", program: "yarn", args: ["install"], action: "deny", message: "Use npm ci." };

export function finding(fields: object = {}) {
  const evidence = [{ at: "#2", quote: "use npm, not yarn" }];
  return { kind: "drift", summary: "Used yarn in an npm project", evidence, ...fields };
}

export function proposalOf(...findings: object[]) {
  return stringify({ session: SESSION.slice(0, 8), findings });
}

export function yarnProject(files: Record<string, string | Uint8Array> = { "CLAUDE.md": GUIDE }) {
  const space = workspace();
  const transcript = space.add(
    story({ id: SESSION, cwd: space.project })
      .prompt("Install the packages")
      .fails("yarn install", "error This project is configured for npm\nAPI_TOKEN=hunter2hunter2")
      .prompt("No, use npm, not yarn. It’s in the README.")
      .bash("npm ci", `added 12 packages in ${space.project}`)
      .say("Installed with npm."),
  );
  for (const [path, content] of Object.entries(files)) space.write(path, content);
  const host = { ...space.host, env: { ...space.env, XDG_CACHE_HOME: join(space.home, ".cache") } };
  const self = {
    ...space,
    host,
    transcript,
    propose: (...findings: object[]) => propose(Buffer.from(proposalOf(...findings)), host),
    apply(id?: string, only?: number[]) {
      host.now += 1000;
      return applyProposal(id!, only, host);
    },
    /** Proposes and applies one finding, and gives its lesson's id. */
    land: (fields: object) => self.apply(self.propose(finding(fields)).id).lessons[0]!.id,
    undo: (lesson: string, options = {}) => undoLesson(lesson, host, options),
    bytes: (path: string) => readFileSync(join(space.project, path)),
    tree: (folder = space.project) => treeOf(folder),
  };
  return self;
}

/** Every file, folder and link under a folder, with what it holds. */
function treeOf(root: string, folder = root): Record<string, string> {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    const name = relative(root, path);
    if (entry.isSymbolicLink()) return [[name, `-> ${readlinkSync(path)}`]];
    if (entry.isDirectory()) return [[name, "folder"], ...Object.entries(treeOf(root, path))];
    return [[name, readFileSync(path, "latin1")]];
  });
  return Object.fromEntries(entries);
}
