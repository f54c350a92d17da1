import type { Remark, Thread } from "../../session/model.ts";
import type { Measured } from "../backtrack-measure.ts";

export const INTENTS = ["debugging", "deciding", "research", "planning"] as const;
export type Intent = (typeof INTENTS)[number];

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
  const near = thread.steps
    .flatMap(({ remarks }) => (remarks.some(isThought) ? remarks.filter(isThought) : remarks))
    .filter(({ at }) => at >= first.at - WINDOW_MS && at <= last.endedAt + WINDOW_MS)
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
