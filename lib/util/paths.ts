// Compares paths as their file system does, be they this machine's or recorded on another. Must stay light to import.
import { statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { memoizeLatest } from "./memoize.ts";

/** On a drive or a share. */
const WINDOWS_PATH = /^(?:[A-Za-z]:|\\\\)/;
const LONG_PATH_MARK = /^\\\\\?\\/;
/** How Git Bash, Cygwin and WSL spell a drive. */
const MOUNTED_DRIVE = /^(?:\/cygdrive|\/mnt)?\/([A-Za-z])(?=\/|$)/;
const WSL_SHARE = /^\\\\wsl/i;
const MAX_FOLDERS = 200;

export function isWindowsPath(path: string): boolean {
  return WINDOWS_PATH.test(path);
}

/**
 * What follows the folder in a path, as the path spells it: empty for the folder itself, and undefined for a path
 * outside it. Neither `..` nor links are followed.
 */
export function pathBelow(folder: string, path: string): string | undefined {
  // `/c/shop` is a drive, and a backslash a separator, only beside a path that is Windows's.
  const onWindows = isWindowsPath(folder) || isWindowsPath(path);
  const spelt = onWindows ? withDrive(path) : path;
  const top = withoutLastSlash(onWindows ? withDrive(folder).replaceAll("\\", "/") : folder);
  const next = spelt.charAt(top.length);
  if (next !== "" && next !== "/" && !(onWindows && next === "\\")) return undefined;
  const start = onWindows ? spelt.slice(0, top.length).replaceAll("\\", "/") : spelt.slice(0, top.length);
  const isSame =
    start === top || (start.toLowerCase() === top.toLowerCase() && (isWindowsPath(top) || ignoresCase(folder)));
  return isSame ? spelt.slice(top.length + 1) : undefined;
}

/** Windows does, and macOS as it comes. Of a folder on this machine, the file system is asked. */
export const ignoresCase: (folder: string) => boolean = memoizeLatest(MAX_FOLDERS, (folder: string) => {
  if (isWindowsPath(folder)) return !WSL_SHARE.test(folder);
  if (!isAbsolute(folder) || folder === dirname(folder)) return false;
  const name = basename(folder);
  const otherName = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
  if (otherName === name) return ignoresCase(dirname(folder));
  try {
    return statSync(join(dirname(folder), otherName)).ino === statSync(folder).ino;
  } catch {
    return false;
  }
});

/** A path out of a command line as Node takes it, which on Windows knows no `/c/shop`. */
export function nativePath(path: string, platform = process.platform): string {
  return platform === "win32" ? path.replace(MOUNTED_DRIVE, "$1:").replace(/^\w:$/, "$&/") : path;
}

function withDrive(path: string): string {
  return path.replace(LONG_PATH_MARK, "").replace(MOUNTED_DRIVE, "$1:");
}

function withoutLastSlash(folder: string): string {
  return folder.endsWith("/") ? folder.slice(0, -1) : folder;
}
