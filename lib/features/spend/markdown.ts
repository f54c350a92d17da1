import { costText, shareText, whatIsUnknown } from "../../output/cost.ts";
import { blocks, bullets, code, DATA_NOTICE, fence, table } from "../../output/markdown.ts";
import { coverageLine, sessionLine } from "../../output/session-frame.ts";
import { isPriced, type Spend, sumSpends, totalTokens } from "../../session/cost.ts";
import { groupBy } from "../../util/collections.ts";
import { configFile } from "../../util/config.ts";
import { count, day, dollars, duration, roughly } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { type AvoidableCost, avoidableCostsOf } from "./avoidable.ts";
import { avoidableText, placeText } from "./describe.ts";
import type { PartName } from "./parts.ts";
import {
  type KeptStall,
  type Slice,
  type SpendReport,
  type SpendSession,
  type Stretch,
  timeStalled,
} from "./report.ts";
import type { SpendSubject } from "./subject.ts";

const CASES = 3;
const ROWS = 5;
const COMMANDS = 8;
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

type Placer = (place: { session: SpendSession; cite?: string }) => string;

export function spendMarkdown(subject: SpendSubject, host: Host): string {
  const { report, coverage, target } = subject;
  const { total } = report;
  const place: Placer = target ? ({ cite = "" }) => cite : placeText;
  const hasUsage = totalTokens(total) > 0;
  const avoidable = avoidableCostsOf(report);
  return blocks(
    "# Where the money and time went",
    target ? sessionLine(target) : scopeLine(subject),
    hasUsage
      ? totalLine(subject)
      : report.sessions.length
        ? "No token usage is recorded."
        : "No model response was found.",
    hasUsage && partsSection(report),
    avoidable.length > 0 &&
      "## What could have gone otherwise\n\nThese are amounts spent, not savings: a new session or a compaction has a cost too.",
    ...avoidable.map((cost) => avoidableSection(cost, subject, place)),
    otherWaits(report.stalls, place),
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
      hasUsage && "`afteraction view SESSION '#7.3'` opens a citation, and `--json` has every case.",
    ]),
  );
}

function scopeLine({ report, scope, project }: SpendSubject): string {
  const where = project ? code(project, MAX_PATH) : scope?.from ? code(scope.from, MAX_PATH) : "All projects";
  const times = report.sessions.map(({ at }) => at).sort((a, b) => a - b);
  const days = [...new Set([times[0], times.at(-1)].flatMap((at) => (at ? day(at) : [])))].join(" to ");
  const facts = [where, count(times.length, "session"), days, scope?.since && `since ${day(scope.since)}`];
  return facts.filter(Boolean).join(" · ");
}

function totalLine({ report: { total, activeMs }, target }: SpendSubject): string {
  const work = `${roughly(totalTokens(total))} tokens and ${duration(activeMs)} of active time`;
  const own = target?.session.recordedCost ? ` The client's own total is ${dollars(target.session.recordedCost)}.` : "";
  if (!total.usd) return `${work}, with no known price.${own}`;
  const basis = total.recorded ? "" : " Dollars are API prices, whatever your plan charges.";
  if (isPriced(total)) return `**${costText(total).replace(/^a/, "A")}** for ${work}.${basis}${own}`;
  return `${work}. Of those tokens ${roughly(total.unpricedTokens ?? 0)} have no known price, and the rest came to ${total.recorded ? "about " : ""}${dollars(total.usd)}.${own}`;
}

function partsSection({ parts, typicalStart, sessions }: SpendReport): string {
  const whole = sumSpends(parts.map(({ spend }) => spend));
  const inDollars = isPriced(whole);
  const shareIn = (spend: Spend): number =>
    inDollars ? (spend.usd ?? 0) / (whole.usd ?? 1) : totalTokens(spend) / totalTokens(whole);
  const rows = parts
    .filter(({ spend }) => totalTokens(spend) > 0)
    .sort((a, b) => shareIn(b.spend) - shareIn(a.spend))
    .map(({ name, spend }) => {
      const cost = inDollars ? [spend.usd === null ? "unpriced" : dollars(spend.usd)] : [];
      return [PART_LABELS[name], ...cost, shareText(shareIn(spend)), roughly(totalTokens(spend))];
    });
  const start = `${sessions.length > 1 ? "The median session" : "The session"} started with about ${roughly(typicalStart)} tokens.`;
  return blocks(
    table(["Part", ...(inDollars ? ["Cost", "Share"] : ["Share of tokens"]), "Tokens"], rows),
    [
      !inDollars &&
        "Shares of tokens are not shares of cost: a cached token is far cheaper than one that is written or output.",
      typicalStart > 0 && `${start} \`afteraction instructions\` shows how much of that is your instructions.`,
    ]
      .filter(Boolean)
      .join(" "),
  );
}

function avoidableSection(cost: AvoidableCost, { report, target }: SpendSubject, place: Placer): string {
  const shown = new Set<unknown>(cost.cases.slice(0, CASES));
  const rebuilds = report.rebuilds
    .filter((rebuild) => shown.has(rebuild))
    .map((one) => {
      const pause = one.cause === "pause" ? ` after ${duration(one.pauseMs)}` : "";
      const amount = isPriced(one.spend) ? `${costText(one.spend)} to cache` : "cached";
      return `${place(one)}: ${amount} ${roughly(totalTokens(one.spend))} tokens again${pause}`;
    });
  const long = (cost.id === "long-context" ? report.longContexts.slice(0, CASES) : []).map((one) => {
    return `${place(one)}: passed 200k here and reached ${roughly(one.context)}; ${costText(one.spend)}`;
  });
  return blocks(
    `### ${cost.title}`,
    `${avoidableText(cost, report.total, Boolean(target))}. ${cost.fix}`,
    bullets([...rebuilds, ...long]),
    cost.id === "permission-prompts" &&
      stallTable(
        report.stalls.filter(({ kind }) => kind === "permission"),
        place,
      ),
  );
}

function stallTable(stalls: KeptStall[], place: Placer): string {
  const groups = [...groupBy(stalls, ({ action }) => action).values()].sort((a, b) => timeStalled(b) - timeStalled(a));
  const rows = groups.slice(0, COMMANDS).map((group) => {
    const [longest] = group;
    const example = `${place(longest)}, ${duration(longest.ms)}: ${code(longest.subject, 60)}`;
    return [code(longest.action, 40), group.length, duration(timeStalled(group)), example];
  });
  const more = groups.length > COMMANDS && `And ${count(groups.length - COMMANDS, "other command")}.`;
  return blocks(table(["Command or tool", "Calls", "Waited", "Longest"], rows), more);
}

function otherWaits(stalls: KeptStall[], place: Placer): string | false {
  const line = (kind: KeptStall["kind"], label: string): string | undefined => {
    const own = stalls.filter((stall) => stall.kind === kind);
    return (
      own[0] && `${label}: ${count(own.length, "call")}, ${duration(timeStalled(own))}; the longest at ${place(own[0])}`
    );
  };
  const lines = bullets([
    line("answer", "Questions and plans waiting for you"),
    line("server", "Servers and watchers running in the foreground"),
  ]);
  return lines !== "" && blocks("## Other waits of over five minutes", "They are not counted as active time.", lines);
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
function pricesSection({ total, fittedRates }: SpendReport, host: Host): string | false {
  const models = [...new Set([...(total.recorded?.models ?? []), ...total.unpriced])].slice(0, ROWS);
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
      `To have these in dollars, past sessions included, give their rates for a million tokens in ${code(configFile(host), MAX_PATH)}. The two for cache writes may be left out.`,
      fence(["prices:", ...entries].join("\n"), 2000, "yaml"),
    )
  );
}
