// Every hook, on any system: `node hook.cjs JOB` sees what there is to do, and runs a script of scripts/hooks for it.
// It needs no package, and loads none where there is nothing to do.
const fs = require("node:fs");
const { dirname, isAbsolute, join, resolve } = require("node:path");

const LESSONS = ".claude/afteraction/lessons";
const MAX_LESSON_BYTES = 1_000_000;
/** Read byte by byte: a guard's line, fields that only a parser can tell apart, or the mark of UTF-16. */
const MAY_HOLD_A_GUARD = /^["']?guard["']? *:|^[ {]+["']?format["']? *:|^\{|^\xff\xfe|^\xfe\xff/m;
/** Quotes, escapes and continued lines can split a word for the eye and not for the shell. */
const SPLITS_A_WORD = /[\\`]\r?\n|["'\\`]/g;
const GUARDS_ARE_OFF =
  "afteraction: this project's guards are off, because the plugin's packages or Node 20 are missing. Any afteraction command says more.";

const JOBS = { gate, guards, start, end };

/** Should it fail, nobody is asked, and `apply` and `undo` refuse to write. */
async function gate() {
  const text = fs.readFileSync(0, "utf8");
  const payload = payloadIn(text);
  // The session has moved on, so the gate's last question to it is answered and may not serve this call.
  attempt(() => fs.unlinkSync(join(stateFolder(), "asked", sessionOf(payload))));
  const words = Object.values(payload.tool_input ?? {}).join(" ");
  if (/afteraction|apply\.ts|undo\.ts/i.test(words.replace(SPLITS_A_WORD, ""))) await run("gate", text);
}

async function guards() {
  // A worktree also obeys its main checkout, whose lessons may not be committed yet.
  const checkouts = projectRoots().flatMap((root) => [root, ...mainCheckoutOf(root)]);
  const guarded = [...new Set(checkouts)].filter(mayHaveGuards);
  if (guarded.length > 0) await run("guards", guarded.join("\n")).catch(sayGuardsAreOff);
}

async function start() {
  const hasNews = namesIn(join(stateFolder(), "news")).some((name) => name.endsWith(".waiting"));
  if (hasNews) await run("news", projectRoots().at(-1));
  end();
}

/** Has the sessions summarised by a process that outlives the client and its terminal. */
function end() {
  const root = projectRoots().at(-1);
  const options = { detached: true, stdio: "ignore", windowsHide: true };
  const child = require("node:child_process").spawn(process.execPath, [__filename, "history", root], options);
  child.on("error", () => {}).unref();
  const os = require("node:os");
  if (child.pid) os.setPriority(child.pid, Math.max(os.getPriority(), os.constants.priority.PRIORITY_BELOW_NORMAL));
}

function run(script, ...args) {
  process.argv.splice(2, Infinity, ...args);
  return require("../bin/launch.js").launch(join(__dirname, "..", "scripts", "hooks", `${script}.ts`));
}

/** The roots around the folder that the agent is in and the one that the session started in, in that order. */
function projectRoots() {
  const started = process.env.CLAUDE_PROJECT_DIR;
  // Git Bash spells `C:\shop` as `/c/shop`.
  const native = process.platform === "win32" ? started?.replace(/^\/([a-z])(?:\/|$)/i, "$1:/") : started;
  // The agent may have removed the folder that it is in.
  const folders = [attempt(process.cwd), native].filter(Boolean);
  return folders.map((folder) => rootAround(resolve(folder)));
}

function rootAround(start) {
  for (let folder = start; ; folder = dirname(folder)) {
    if ([".git", LESSONS].some((mark) => fs.existsSync(join(folder, mark)))) return folder;
    if (folder === dirname(folder)) return start;
  }
}

function mainCheckoutOf(root) {
  const marker = join(root, ".git");
  const pointer = attempt(() => fs.statSync(marker).isFile() && fs.readFileSync(marker, "utf8"));
  const main = /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/]/.exec(pointer || "")?.[1];
  return main ? [resolve(root, main)] : [];
}

function mayHaveGuards(checkout) {
  const folder = join(checkout, LESSONS);
  return namesIn(folder).some((name) => {
    const stats = name.endsWith(".md") && attempt(() => fs.lstatSync(join(folder, name)));
    if (!stats) return false;
    // A pipe or a device would hang a read. The guards say what is wrong with it.
    if (!stats.isFile() || stats.size > MAX_LESSON_BYTES) return true;
    return MAY_HOLD_A_GUARD.test(attempt(() => fs.readFileSync(join(folder, name), "latin1")) ?? "");
  });
}

/** The guards fail open, and the person is told once in a session. */
function sayGuardsAreOff() {
  const session = sessionOf(payloadIn(fs.readFileSync(0, "utf8")));
  const told = join(userFolder(".cache", process.env.XDG_CACHE_HOME), "guards", session, "off");
  if (fs.existsSync(told)) return;
  attempt(() => fs.mkdirSync(told, { recursive: true, mode: 0o700 }));
  process.stdout.write(JSON.stringify({ systemMessage: GUARDS_ARE_OFF }));
}

function payloadIn(text) {
  return attempt(() => JSON.parse(text)) ?? {};
}

function sessionOf(payload) {
  return String(payload.session_id || "unknown").replace(/[^\w-]/g, "_");
}

function stateFolder() {
  return userFolder(".local/state", process.env.XDG_STATE_HOME);
}

function userFolder(usual, setting = "") {
  return join(isAbsolute(setting) ? setting : join(require("node:os").homedir(), usual), "afteraction");
}

function namesIn(folder) {
  return (fs.existsSync(folder) && attempt(() => fs.readdirSync(folder))) || [];
}

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

async function main([job, ...args]) {
  await (JOBS[job] ? JOBS[job]() : run(job, ...args));
}

main(process.argv.slice(2)).catch(() => {
  process.exitCode = 1;
});
