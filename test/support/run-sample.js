// `npm run sample`. A report compares its session with the project's others, so the user's history is put out of reach.
import { spawnSync } from "node:child_process";

const env = { ...process.env, CLAUDE_CONFIG_DIR: "sample", CODEX_HOME: "sample" };
const args = ["bin/afteraction", "backtrack", "sample/session.jsonl", ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { env, stdio: "inherit" }).status ?? 1;
