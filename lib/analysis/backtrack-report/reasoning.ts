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

/** What the agent thought around a backtrack, or what it said where no thinking was recorded. */
export function reasoningAround(thread: Thread, { attempts: [first], last, steps }: Measured): Reasoning[] {
  const near = thread.steps
    .flatMap((step) => step.remarks)
    .filter(({ at }) => at >= first.at - WINDOW_MS && at <= last.endedAt + WINDOW_MS);
  const thoughts = near.filter(({ kind }) => kind === "thought");
  const remarks = thoughts.length ? thoughts : near;
  // What it made of the failure tells most, then what led up to it. The rest is often about other work.
  const ownSteps = new Set(steps.map(({ cite }) => cite));
  const during = remarks.filter(({ cite, order }) => order > first.order && ownSteps.has(cite));
  const before = remarks.findLast(({ order }) => order < first.order);
  const telling = during.length > MAX_REMARKS ? [...during.slice(0, MAX_REMARKS - 1), ...during.slice(-1)] : during;
  const chosen = before && telling.length < MAX_REMARKS ? [before, ...telling] : telling;
  return (chosen.length ? chosen : remarks.slice(0, 1)).map((remark) => ({ remark, intent: intentOf(remark.text) }));
}

function intentOf(text: string): Intent {
  const start = text.slice(0, SHOWN_OF_REMARK);
  return CUES.find(([, cue]) => cue.test(start))?.[0] ?? "planning";
}
