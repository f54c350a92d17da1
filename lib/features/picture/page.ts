// The frame of a report: one file that holds its own styles and script, and is allowed nothing else.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { number } from "../../util/format.ts";
import { type Content, html, Markup } from "./html.ts";

/** Every report starts with this, which is how one is told from a file that must not be overwritten. */
export const SIGNATURE = '<!doctype html>\n<html lang="en" data-kind="afteraction.report/';
const FORMAT_VERSION = 1;

export interface Figure {
  value: Content;
  label: Content;
  tone?: "backtrack" | "person" | "claim" | "failed" | "good";
}

interface Page {
  title: string;
  subtitle: Content;
  figures: Figure[];
  main: Content;
  coverage: Content;
  /** Names of files in `browser/`. */
  styles: string[];
  /** Each comes after those that it imports. */
  scripts: string[];
}

export function pageText({ title, subtitle, figures, main, coverage, styles, scripts }: Page): string {
  const css = ["page.css", ...styles].map(browserFile).join("\n");
  // An inline script can import nothing, so the modules are joined into one.
  const js = scripts.map((name) => browserFile(name).replace(/^import [^;]+;\n/gm, "")).join("\n");
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `style-src ${hashSource(css)}`,
    `script-src ${hashSource(js)}`,
    "require-trusted-types-for 'script'",
  ];
  const document = html`
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title} · afteraction</title>
      <style>${new Markup(css)}</style>
    </head>
    <body>
      <header>
        <h1 title="${title}">${title}</h1>
        <dl class="figures">${figures.map(figure)}</dl>
        <p class="subtitle">${subtitle}</p>
      </header>
      <main>${main}</main>
      <footer><strong>afteraction</strong> ${coverage}</footer>
      <script type="module">${new Markup(js)}</script>
    </body>`;
  return `${SIGNATURE}${FORMAT_VERSION}">${document.source}</html>\n`;
}

/** A count with its noun, in colour unless it is zero. */
export function countFigure(value: number, noun: string, tone?: Figure["tone"]): Figure {
  return { value: number(value), label: value === 1 ? noun : `${noun}s`, tone: value ? tone : undefined };
}

function figure({ value, label, tone }: Figure): Content {
  return html`<div><dt>${label}</dt><dd class="${tone}">${value}</dd></div>`;
}

/** Git may check these out with CRLF, and a browser turns that into LF before it checks the hash. */
function browserFile(name: string): string {
  return readFileSync(new URL(`browser/${name}`, import.meta.url), "utf8").replaceAll("\r\n", "\n");
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
