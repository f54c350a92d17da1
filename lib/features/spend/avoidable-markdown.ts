// The sections of `spend` on avoidable costs and on waits.
import { blocks, bullets, code, table } from "../../output/markdown.ts";
import { groupBy } from "../../util/collections.ts";
import { count, duration } from "../../util/format.ts";
import { avoidableCostsOf } from "./avoidable.ts";
import { avoidableText, type Placer } from "./describe.ts";
import { type KeptStall, type SpendReport, timeStalled } from "./report.ts";

const CASES = 3;
const COMMANDS = 8;
/** Less is not worth a change of habit. The table of parts still shows it. */
const LEAST_USD = 0.25;

export function avoidableMarkdown(report: SpendReport, place: Placer, isOneSession: boolean): string {
  const costs = avoidableCostsOf(report).filter(
    ({ spend, waitedMs }) => waitedMs > 0 || spend.unpriced.length > 0 || (spend.usd ?? 0) >= LEAST_USD,
  );
  const prompts = report.stalls.filter(({ kind }) => kind === "permission");
  const sections = costs.map((cost) =>
    blocks(
      `### ${cost.title}`,
      `${avoidableText(cost, report.total, isOneSession)}. ${cost.fix}`,
      cost.id === "permission-prompts"
        ? stallTable(prompts, place)
        : bullets(cost.cases.slice(0, CASES).map((one) => `${place(one)}: ${one.what}`)),
    ),
  );
  return blocks(
    costs.length > 0 && "## What you can change",
    costs.some(({ share }) => share > 0) &&
      "These amounts were spent. Not all of that would be saved, since a new session or a compaction has a cost too.",
    ...sections,
    otherWaits(report.stalls, place),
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
