// The compiled copies on disk: a folder for each installation and Node version, and in it one file for each script.
// A file holds a checksum, a line of JSON, the source and the bytecode. Being one file, it is replaced in one step, so
// runs at the same moment never pair one's source with another's bytecode.
const fs = require("node:fs");
const { basename, dirname, isAbsolute, join } = require("node:path");

const MAX_FOLDERS = 6;
const CHECKSUM_BYTES = 4;
const WRITABLE_BY_OTHERS = 0o022;

function copyFileOf(script, { json }) {
  // A relative setting would run code from whatever repository the user is in.
  const setting = process.env.XDG_CACHE_HOME ?? "";
  const cache = isAbsolute(setting) ? setting : join(require("node:os").homedir(), ".cache");
  const tag = (text) => checksum(Buffer.from(text)).toString(36);
  const folder = `node-${process.versions.node}-${process.arch}-${tag(__dirname)}`;
  return join(
    cache,
    "afteraction",
    "compiled",
    folder,
    `${basename(script, ".ts")}${json ? "-json" : ""}-${tag(script)}`,
  );
}

function stampOf(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.size}:${stats.ctimeMs}` : "absent";
}

// FNV-1a over words. V8 does not check bytecode, and loading node:crypto takes longer than this does.
function checksum(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const tail = bytes.length - (bytes.length % 4);
  let sum = bytes.length;
  for (let at = 0; at < tail; at += 4) sum = Math.imul(sum ^ view.getInt32(at, true), 0x01000193);
  for (let at = tail; at < bytes.length; at++) sum = Math.imul(sum ^ bytes[at], 0x01000193);
  return sum >>> 0;
}

/** Undefined unless the file is whole and only this user can have written it. */
function readCopy(file) {
  try {
    const { uid, mode } = fs.statSync(file);
    if (process.getuid && (uid !== process.getuid() || mode & WRITABLE_BY_OTHERS)) return undefined;
    const bytes = fs.readFileSync(file);
    if (bytes.readUInt32LE() !== checksum(bytes.subarray(CHECKSUM_BYTES))) return undefined;
    const start = bytes.indexOf("\n", CHECKSUM_BYTES) + 1;
    const { stamps, sourceBytes } = JSON.parse(bytes.toString("utf8", CHECKSUM_BYTES, start));
    const end = start + sourceBytes;
    const bytecode = end < bytes.length ? bytes.subarray(end) : undefined;
    return { stamps, source: bytes.toString("latin1", start, end), bytecode };
  } catch {
    return undefined;
  }
}

function writeCopy(file, { stamps, source, bytecode = Buffer.alloc(0) }) {
  const header = JSON.stringify({ stamps, sourceBytes: Buffer.byteLength(source) });
  const bytes = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), Buffer.from(`${header}\n${source}`), bytecode]);
  bytes.writeUInt32LE(checksum(bytes.subarray(CHECKSUM_BYTES)));
  const draft = `${file}.${Math.random().toString(36).slice(2)}`;
  try {
    fs.writeFileSync(draft, bytes, { mode: 0o600, flag: "wx" });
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
