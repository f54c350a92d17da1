// `npm run eval`. The prompts call `afteraction`, and no one way of setting PATH in an npm script suits every shell.
import { spawnSync } from "node:child_process";
import { delimiter, resolve } from "node:path";

process.env.PATH = `${resolve("bin")}${delimiter}${process.env.PATH}`;
const args = ["plugin", "eval", ".", "--scaffold", "--allow-tools", "Bash", "--no-publish", ...process.argv.slice(2)];
// On Windows `claude` may be a .cmd file, which only a shell starts.
const { status, error } = spawnSync("claude", args, { stdio: "inherit", shell: process.platform === "win32" });
if (error) console.error(`Claude Code could not be started: ${error.message}`);
process.exitCode = status ?? 1;
