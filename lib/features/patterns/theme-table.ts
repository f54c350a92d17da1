// The report's section on themes. Each that can be proposed for has its quote and citation here or in the opening.
import { blocks, bullets, code, table } from "../../output/markdown.ts";
import { shortId } from "../../session/query.ts";
import { count, number } from "../../util/format.ts";
import { COST_CAVEAT, FIX_NAMES, kindText, themeCostText, timeAndCost } from "../said/describe.ts";
import { MAX_THEME_NAME } from "../said/memory.ts";
import type { CountedTheme } from "../said/themes.ts";
import { NOW } from "./describe.ts";
import { themeQuote } from "./opening.ts";
import { lessonFor } from "./priorities.ts";
import type { PatternReport } from "./report.ts";

const MAX_ROWS = 30;
const MAX_SINGLE = 6;

export function themesMarkdown(report: PatternReport): string | false {
  const rows = report.themes.filter(recurs).slice(0, MAX_ROWS);
  const single = singleCorrections(report.themes);
  const others = report.themes.length - rows.length - single.length;
  const cells = rows.map((theme) => [
    ...countCells(theme),
    theme.patterns.length > 0 ? themeCostText(theme) : timeAndCost(theme.ms, theme.spend),
    NOW[theme.status],
    fixCell(report, theme),
    leads(report, theme) ? "above" : theme.status === "stopped" ? "" : exampleOf(theme),
  ]);
  return section(
    rows.length > 0 && table(["Theme", "Kind", "Sessions", "Times", "Cost", "Now", "Fix", "As you put it"], cells),
    single,
    [
      unsortedNote(rows),
      rows.length > 0 && COST_CAVEAT,
      rows.some(({ status }) => status === "stopped") &&
        "Stopped means that you no longer say it, whatever the agent does.",
      others > 0 && `\`afteraction tally\` lists ${count(others, "rarer theme")} too.`,
    ],
  );
}

/** Only what still happens and does not lead the report. */
export function briefThemesMarkdown(report: PatternReport): string | false {
  const rest = report.themes.filter((theme) => !leads(report, theme));
  const live = rest.filter(({ status }) => status === "ongoing");
  const rows = live.filter(recurs).slice(0, MAX_ROWS);
  const single = singleCorrections(live);
  const others = rest.length - rows.length - single.length;
  const cells = rows.map((theme) => [...countCells(theme), fixCell(report, theme)]);
  return section(rows.length > 0 && table(["Still happening", "Kind", "Sessions", "Times", "Fix"], cells), single, [
    unsortedNote(rows),
    others > 0 && `\`afteraction tally\` lists ${count(others, "quieter theme")} too.`,
  ]);
}

function section(rows: string | false, single: CountedTheme[], notes: (string | false)[]): string | false {
  const lines = single.map((theme) => `${code(theme.name, MAX_THEME_NAME)}: ${exampleOf(theme)}`);
  const body = blocks(
    rows,
    lines.length > 0 && `Corrected or sent back in one session so far:\n${bullets(lines)}`,
    notes.filter(Boolean).join(" "),
  );
  return body !== "" && blocks("## What you keep saying", body);
}

function recurs({ sessions }: CountedTheme): boolean {
  return sessions.length > 1;
}

function leads({ priorities }: PatternReport, theme: CountedTheme): boolean {
  return priorities.some((one) => one.source === "theme" && one.theme === theme);
}

/** The latest first. */
function singleCorrections(themes: CountedTheme[]): CountedTheme[] {
  return themes
    .filter((theme) => !recurs(theme) && (theme.kind === "correction" || theme.kind === "sent back"))
    .sort((a, b) => b.lastSeen - a.lastSeen)
    .slice(0, MAX_SINGLE);
}

function countCells(theme: CountedTheme): string[] {
  const { name, sessions, outOf, unchecked, occurrences } = theme;
  const share = `${unchecked > 0 ? "≥" : ""}${number(sessions.length)} of ${number(outOf)}`;
  return [code(name, MAX_THEME_NAME), kindText(theme), share, number(occurrences.length)];
}

function fixCell({ lessons, said }: PatternReport, theme: CountedTheme): string {
  return lessonFor({ source: "theme", theme }, lessons, said) ? "has a lesson" : FIX_NAMES[theme.fix];
}

/** Where there are no words to quote, its latest place. */
function exampleOf(theme: CountedTheme): string {
  const last = theme.occurrences.at(-1);
  return themeQuote(theme) ?? (last ? code(`${shortId({ id: last.session })} ${last.cite}`) : "");
}

function unsortedNote(rows: CountedTheme[]): string | false {
  return rows.some(({ unchecked }) => unchecked > 0) && "With ≥, some sessions were not sorted for that theme.";
}
