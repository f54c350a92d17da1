import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** `CHROME_PATH`, else the first browser found. */
export function findBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.CHROME_PATH || [...onPath, ON_MACOS].find((path) => existsSync(path));
}

export function startBrowser() {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error("No Chromium was found. Put one on PATH, or set CHROME_PATH.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
