// The compiled copies on disk: a folder for each installation and Node version, and in it one file for each script.
// A file holds a line of JSON, the source and the bytecode. Being one file, it is replaced in one step, so runs at the
// same moment never pair one's source with another's bytecode.
const fs = require("node:fs");
const { basename, dirname, isAbsolute, join } = require("node:path");

const MAX_FOLDERS = 6;
/** Every file system can store a multiple of this as a file's time. */
const TIME_STEP_MS = 2000;
const WRITABLE_BY_OTHERS = 0o022;
const OPEN_TO_OTHERS = 0o077;
/** V8 first copies bytecode that does not start at a multiple of this. */
const ALIGNMENT = 8;

function copyFileOf(script, sandboxed) {
  // Installations are told apart by their inode. Should one be reused, the stamps show that the copy is stale.
  const folder = `node-${process.versions.node}-${process.arch}-${fs.statSync(__dirname).ino}`;
  const name = `${basename(script, ".ts")}-${basename(dirname(script))}`;
  return join(sandboxed ? temporaryCache() : userCache(), "compiled", folder, name);
}

function userCache() {
  // A relative setting would run code from whatever repository the user is in.
  const setting = process.env.XDG_CACHE_HOME ?? "";
  return join(isAbsolute(setting) ? setting : join(require("node:os").homedir(), ".cache"), "afteraction");
}

/** The stand-in that lib/util/private-files.ts uses too. Throws unless it is this user's alone. */
function temporaryCache() {
  const folder = join(require("node:os").tmpdir(), `afteraction-${process.getuid?.() ?? "cache"}`);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = fs.lstatSync(folder);
  if (!stats.isDirectory() || (process.getuid && (stats.uid !== process.getuid() || stats.mode & OPEN_TO_OTHERS))) {
    throw new Error(`${folder} is open to others`);
  }
  return folder;
}

function stampOf(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.size}:${stats.ctimeMs}` : "absent";
}

/** Undefined unless the file is as `writeCopy` left it and only this user can have written it. */
function readCopy(file) {
  try {
    const { uid, mode, mtimeMs } = fs.statSync(file);
    if (process.getuid && (uid !== process.getuid() || mode & WRITABLE_BY_OTHERS)) return undefined;
    const bytes = fs.readFileSync(file);
    const start = bytes.indexOf("\n") + 1;
    const { stamps, sealedAt, sourceBytes, bytecodeBytes } = JSON.parse(bytes.toString("utf8", 0, start));
    const end = start + sourceBytes;
    if (mtimeMs !== sealedAt || bytes.length !== end + bytecodeBytes) return undefined;
    const bytecode = bytecodeBytes ? bytes.subarray(end) : undefined;
    return { stamps, source: bytes.toString("latin1", start, end), bytecode };
  } catch {
    return undefined;
  }
}

/**
 * V8 does not check bytecode, and a checksum would slow every start. So the file is flushed before it gets its name,
 * against a crash, and given a time just past, which any later write replaces.
 */
function writeCopy(file, { stamps, source, bytecode = Buffer.alloc(0) }) {
  const sealedAt = (Math.floor(Date.now() / TIME_STEP_MS) - 1) * TIME_STEP_MS;
  const sourceBytes = Buffer.byteLength(source);
  const header = JSON.stringify({ stamps, sealedAt, sourceBytes, bytecodeBytes: bytecode.length });
  const padding = " ".repeat(ALIGNMENT - ((Buffer.byteLength(header) + 1 + sourceBytes) % ALIGNMENT));
  const bytes = Buffer.concat([Buffer.from(`${header}${padding}\n${source}`), bytecode]);
  const draft = `${file}.${Math.random().toString(36).slice(2)}`;
  try {
    fs.writeFileSync(draft, bytes, { mode: 0o600, flag: "wx", flush: true });
    fs.utimesSync(draft, new Date(sealedAt), new Date(sealedAt));
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Throws if the folder cannot be written. Each plugin version adds one, so the longest unchanged make way. */
function prepareFolder(folder) {
  const isNew = fs.mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
  fs.accessSync(folder, fs.constants.W_OK);
  if (!isNew) return;
  const changedAt = (path) => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const others = fs
    .readdirSync(dirname(folder))
    .map((name) => join(dirname(folder), name))
    .filter((path) => path !== folder)
    .sort((a, b) => changedAt(b) - changedAt(a));
  for (const path of others.slice(MAX_FOLDERS - 1)) fs.rmSync(path, { recursive: true, force: true });
}

module.exports = { copyFileOf, prepareFolder, readCopy, stampOf, writeCopy };
