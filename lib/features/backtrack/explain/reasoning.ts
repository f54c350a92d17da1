import type { Call, Interval, Remark, Step, Thread } from "../../../session/model.ts";
import { firstIndexWhere } from "../../../util/collections.ts";
import type { Measured } from "../measure.ts";

type Intent = "debugging" | "deciding" | "research" | "planning";

export interface Reasoning {
  remark: Remark;
  intent: Intent;
}

const WINDOW_MS = 30_000;
const MAX_REMARKS = 3;
/** As much of a remark as a report shows, so that the intent describes the words beside it. */
export const SHOWN_OF_REMARK = 260;

/** The first row that matches wins; a remark that matches none announces what comes next, which is `planning`. */
const CUES: [Intent, RegExp][] = [
  [
    "debugging",
    /\b(?:errors?|fail\w*|bug|fix\w*|wrong|broken?|issue|problem|missing|mismatch|assumed|n['o]t work\w*)\b/i,
  ],
  ["deciding", /\b(?:instead|rather|options?|alternative\w*|either|trade-?off|decid\w+|approach|simpler)\b/i],
  ["research", /\b(?:look\w*|check|read|search|find|see|explor\w+|understand|investigat\w+|examin\w+|inspect)\b/i],
];

/** What the agent thought around a backtrack, and what it said in the steps where no thinking was recorded. */
export function reasoningAround(thread: Thread, { attempts: [first], last, steps }: Measured): Reasoning[] {
  const window = { from: first.at - WINDOW_MS, to: last.endedAt + WINDOW_MS };
  const near = stepsNear(thread, first, last, window)
    .flatMap(({ remarks }) => (remarks.some(isThought) ? remarks.filter(isThought) : remarks))
    .filter(({ at }) => at >= window.from && at <= window.to)
    .map((remark) => ({ remark, intent: intentOf(remark.text) }));
  // What it made of the failure tells most, then what led up to it. The rest is often about other work.
  const ownSteps = new Set(steps.map(({ cite }) => cite));
  const during = near.filter(({ remark }) => remark.order > first.order && ownSteps.has(remark.cite));
  const leadUp = near.filter(({ remark }) => remark.order < first.order).slice(-1);
  const diagnoses = during.filter(({ intent }) => intent === "debugging" || intent === "deciding");
  const thoughts = near.filter(
    ({ remark }) => isThought(remark) && remark.order > first.order && remark.order < last.order,
  );
  const chosen = [...new Set([...spread(diagnoses), ...thoughts, ...leadUp, ...during])].slice(0, MAX_REMARKS);
  return chosen.length ? chosen.sort((a, b) => a.remark.order - b.remark.order) : near.slice(0, 1);
}

/** Timestamps can step backwards, so the window is widened outwards from the calls and not searched for. */
function stepsNear({ steps }: Thread, first: Call, last: Call, { from, to }: Interval): Step[] {
  let start = Math.max(0, firstIndexWhere(steps, ({ order }) => order > first.order) - 1);
  let end = firstIndexWhere(steps, ({ order }) => order > last.order);
  while (start > 0 && (steps[start]?.at ?? 0) >= from) start--;
  while ((steps[end]?.at ?? Infinity) <= to) end++;
  return steps.slice(start, end);
}

function isThought({ kind }: Remark): boolean {
  return kind === "thought";
}

/** The first, the middle and the last: a long loop's theories change as it goes. */
function spread<Item>(items: Item[]): Item[] {
  return items.filter((_, index) => [0, items.length >> 1, items.length - 1].includes(index));
}

function intentOf(text: string): Intent {
  const start = text.slice(0, SHOWN_OF_REMARK);
  return CUES.find(([, cue]) => cue.test(start))?.[0] ?? "planning";
}
