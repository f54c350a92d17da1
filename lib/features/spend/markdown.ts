import { costText, dollarText, shareText, whatIsUnknown } from "../../output/cost.ts";
import { blocks, bullets, code, DATA_NOTICE, fence, table } from "../../output/markdown.ts";
import { coverageLine, sessionLine } from "../../output/session-frame.ts";
import { type Spend, sumSpends, totalTokens } from "../../session/cost.ts";
import { configFile } from "../../util/config.ts";
import { count, day, dollars, duration, roughly } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { rebuildCase } from "./avoidable.ts";
import { avoidableMarkdown } from "./avoidable-markdown.ts";
import { type Placer, placeText } from "./describe.ts";
import type { PartName } from "./parts.ts";
import type { Slice, SpendReport, Stretch } from "./report.ts";
import type { SpendSubject } from "./subject.ts";

const ROWS = 5;
const PERIODS = 8;
const MAX_PATH = 300;

const PART_LABELS: Record<PartName, string> = {
  start: "What a session starts with (system prompt, tools, instructions, skills), sent with every request",
  "new-input": "Reading prompts and tool results for the first time",
  context: "Re-reading the growing context, up to 200k tokens",
  "long-context": "Re-reading the context above 200k tokens",
  "rebuild-pause": "Rebuilding the prompt cache after a pause",
  "rebuild-model-switch": "Rebuilding the prompt cache after a switch of model",
  "rebuild-other": "Rebuilding the prompt cache, for no cause that the record shows",
  output: "Output, with thinking",
  subagents: "Subagents",
  other: "Compaction, advisors and other usage outside any step",
};

export function spendMarkdown(subject: SpendSubject, host: Host): string {
  const { report, coverage, target } = subject;
  const { total } = report;
  const place: Placer = target ? ({ cite = "" }) => cite : placeText;
  const hasUsage = totalTokens(total) > 0;
  return blocks(
    "# Where the money and time went",
    target ? sessionLine(target) : scopeLine(subject),
    hasUsage ? blocks(totalLine(subject), partsSection(report, place)) : "No token usage is recorded.",
    avoidableMarkdown(report, place, Boolean(target)),
    !target && stretchSection("Costliest sessions", "Session", report.sessions, total, place),
    stretchSection("Costliest turns, with their subagents", "Turn", report.turns, total, place),
    sliceSection("Model", report.byModel.slice(0, PERIODS), total),
    report.byMonth.length > 2
      ? sliceSection("Month", report.byMonth.slice(-PERIODS), total)
      : sliceSection("Week", report.byWeek.slice(-PERIODS), total),
    pricesSection(report, host),
    DATA_NOTICE,
    coverageLine(coverage, [
      whatIsUnknown(total),
      hasUsage && "`afteraction view SESSION --at 7.3` opens a citation, and `--json` has every case.",
    ]),
  );
}

function scopeLine({ report, scope, project }: SpendSubject): string {
  const where = project ? code(project, MAX_PATH) : scope?.from ? code(scope.from, MAX_PATH) : "All projects";
  const since = scope?.since && `since ${day(scope.since)}`;
  const facts = [where, count(report.sessions.length, "session"), since || report.days.join(" to ")];
  return facts.filter(Boolean).join(" · ");
}

function totalLine({ report: { total, activeMs }, target }: SpendSubject): string {
  const { usd, unpricedTokens } = total;
  const own = target?.session.recordedCost;
  const basis = total.recorded ? "going by the client's own totals" : "at API prices, whatever your plan charges";
  const amount = `**${dollarText({ ...total, unpriced: [] })}** ${basis}`;
  return [
    `On record: ${roughly(totalTokens(total))} tokens and ${duration(activeMs)} of active time.`,
    !usd && "No price is known for them.",
    usd && !unpricedTokens && `That comes to ${amount}.`,
    usd && unpricedTokens && `No cost is known for ${roughly(unpricedTokens)} of them. The rest come to ${amount}.`,
    own && `The client recorded ${dollars(own)} in all; it also counts requests that are not in the transcript.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function partsSection({ total, parts, typicalStart, sessions, rebuilds }: SpendReport, place: Placer): string {
  const { usd, unpricedTokens } = sumSpends(parts.map(({ spend }) => spend));
  const shareIn = (spend: Spend): number => (usd ? (spend.usd ?? 0) / usd : totalTokens(spend) / totalTokens(total));
  const isMixed = Boolean(usd && unpricedTokens);
  const rows = parts
    .filter(({ spend }) => totalTokens(spend) > 0)
    .sort((a, b) => shareIn(b.spend) - shareIn(a.spend))
    .map(({ name, spend }) => [
      PART_LABELS[name],
      ...(usd ? [spend.usd === null ? "unpriced" : dollars(spend.usd)] : []),
      shareText(shareIn(spend)),
      roughly(totalTokens(spend)),
      ...(isMixed ? [roughly(spend.unpricedTokens ?? 0)] : []),
    ]);
  if (usd && total.recorded) {
    rows.push(["Known only from the client's totals, which are not split", dollars(total.recorded.usd), "", "", ""]);
  }
  const header = [
    "Part",
    ...(usd ? [isMixed ? "Cost where priced" : "Cost", isMixed ? "Share of that" : "Share"] : ["Share of tokens"]),
    "Tokens",
    ...(isMixed ? ["Of them unpriced"] : []),
  ];
  const unexplained = rebuilds.filter(({ cause, agentId }) => cause === "other" && !agentId);
  const notes = [
    !usd && "Shares of tokens are not shares of cost: a token read from the cache is far cheaper than any other.",
    typicalStart > 0 &&
      `${sessions.length > 1 ? "The median session" : "The session"} started with about ${roughly(typicalStart)} tokens. ` +
        "Every instruction file, skill and MCP server adds to that; `afteraction instructions` lists the files and skills.",
    unexplained[0] &&
      `${count(unexplained.length, "rebuild")} came on the same model and before the cache was due to expire, so no habit of yours is shown to be the cause. ` +
        `The costliest, ${place(unexplained[0])}: ${rebuildCase(unexplained[0]).what}.`,
  ];
  return blocks(table(header, rows), bullets(notes));
}

function stretchSection(
  title: string,
  heading: string,
  stretches: Stretch[],
  total: Spend,
  place: Placer,
): string | false {
  const rows = stretches.slice(0, ROWS).map((one) => {
    return [place(one), day(one.at), costText(one.spend, total), duration(one.activeMs), roughly(one.context)];
  });
  return (
    rows.length > 1 &&
    totalTokens(total) > 0 &&
    blocks(`## ${title}`, table([heading, "Day", "Cost", "Active", "Largest context"], rows))
  );
}

function sliceSection(heading: "Model" | "Month" | "Week", slices: Slice[], total: Spend): string | false {
  const rows = slices.map(({ name, sessions, spend }) => [
    heading === "Model" ? code(name, 60) : name,
    sessions,
    costText(spend, total),
  ]);
  const header = [heading === "Week" ? "Week of" : heading, "Sessions", "Cost"];
  return rows.length > 1 && blocks(`## By ${heading.toLowerCase()}`, table(header, rows));
}

/** How to give the prices that are missing. */
function pricesSection({ total, byModel, fittedRates }: SpendReport, host: Host): string | false {
  const { recorded, unpriced, missingRates = [] } = total;
  // The others are single rates, which the coverage names.
  const regional = missingRates.filter((name) => byModel.some((model) => model.name === name));
  const models = [...new Set([...(recorded?.models ?? []), ...unpriced, ...regional])].slice(0, ROWS);
  const entries = models.map((model) => {
    const fitted = fittedRates.find((one) => one.model === model);
    const rates = {
      input: "?",
      output: "?",
      cache_read: "?",
      ...(fitted ? fitted.rates : { cache_write: "?", cache_write_1h: "?" }),
    };
    const fields = Object.entries(rates).map(([name, rate]) => `${name}: ${rate}`);
    const source = fitted ? ` # gives the client's last ${fitted.totals} totals exactly` : "";
    return `  ${JSON.stringify(model)}: { ${fields.join(", ")} }${source}`;
  });
  return (
    entries.length > 0 &&
    blocks(
      "## Missing prices",
      `To have these in dollars, past sessions included, give their rates for a million tokens in ${code(configFile(host), MAX_PATH)}. Leave out the cache writes if the vendor has no rate for them.`,
      fence(["prices:", ...entries].join("\n"), 2000, "yaml"),
    )
  );
}
