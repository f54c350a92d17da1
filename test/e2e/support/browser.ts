import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, firefox } from "playwright-core";

const BROWSERS = {
  Chromium: {
    setting: "CHROME_PATH",
    names: ["chromium", "chromium-browser", "google-chrome"],
    onMacos: "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  },
  Firefox: {
    setting: "FIREFOX_PATH",
    names: ["firefox-esr", "firefox"],
    onMacos: "/Applications/Firefox.app/Contents/MacOS/firefox",
  },
};
export type BrowserName = keyof typeof BROWSERS;
export const BROWSER_NAMES = Object.keys(BROWSERS) as BrowserName[];

/** The one that its setting names, else the first found. */
export function findBrowser(name: BrowserName) {
  const { setting, names, onMacos } = BROWSERS[name];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((one) => join(folder, one)));
  return process.env[setting] || [...onPath, onMacos].find((path) => existsSync(path));
}

/**
 * A stock Firefox is driven over WebDriver BiDi, which cannot switch a page to dark, so the whole browser is. Playwright
 * 1.65.2 and 1.66.1 send it a command that Firefox 153 ESR does not know, and then open no page.
 */
export function startBrowser(name: BrowserName = "Chromium", { dark = false } = {}) {
  const executablePath = findBrowser(name);
  if (!executablePath) throw new Error(`No ${name} was found. Put one on PATH, or set ${BROWSERS[name].setting}.`);
  if (name === "Firefox") {
    const firefoxUserPrefs = { "layout.css.prefers-color-scheme.content-override": dark ? 0 : 1 };
    return firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs });
  }
  const scheme = `--blink-settings=preferredColorScheme=${dark ? 0 : 1}`;
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", scheme] });
}

export function newPage(browser: Browser, viewport = { width: 1280, height: 720 }) {
  return browser.newPage({ viewport, colorScheme: null });
}
