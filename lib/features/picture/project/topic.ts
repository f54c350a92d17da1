// A row of the project's page, whatever it is about.
import type { Trend } from "../../../history/trend.ts";
import { groupBy } from "../../../util/collections.ts";
import { NOW } from "../../patterns/describe.ts";
import { type Content, pill } from "../html.ts";

export interface Topic {
  /** Its name in the page's address. */
  id: string;
  name: Content;
  facts: Content;
  state?: Content;
  /** Markdown, shown above the examples. */
  about: string;
  /** In the order to list them. */
  examples: Example[];
  /** Drawn under its dots. */
  marks?: Content;
}

/** A place in a session. It is a dot in the chart and a line in its topic's list. */
export interface Example {
  session: string;
  cite: string;
  at: number;
  says: Content;
  tone: "backtrack" | "person" | "failed" | "stopped" | "run" | "good";
  /** Makes it a bar of this height, from 0 to 1. */
  height?: number;
  /** A further step to show, such as the one that got past it. */
  also?: string;
  /** What to show where its transcript is not at hand. */
  kept?: Content;
}

export interface Section {
  title: string;
  /** Markdown. Without topics, it says why there are none. */
  lead: string;
  /** Above the rows, on an axis of its own. */
  chart?: Content;
  legend?: Content[];
  topics: Topic[];
}

const MAX_LISTED = 30;
const STATUS_TONES: Record<Trend["status"], string> = { ongoing: "failed", unclear: "run", stopped: "good" };

export function statusPill({ status }: Pick<Trend, "status">): Content {
  return pill(STATUS_TONES[status], NOW[status]);
}

export function latestFirst(examples: Example[]): Example[] {
  return examples.toSorted((a, b) => b.at - a.at);
}

/** Those that share a dot. It leads to the first. */
export function dotsOf({ examples }: Topic): [Example, ...Example[]][] {
  return [...groupBy(examples, ({ session, tone }) => `${session} ${tone}`).values()];
}

/** The one behind each dot, and then others while the list is short. */
export function examplesByWorth(topic: Topic): Example[] {
  const dots = dotsOf(topic);
  const others = dots.flatMap((dot) => dot.slice(1));
  return [...dots.map(([first]) => first), ...others.slice(0, Math.max(0, MAX_LISTED - dots.length))];
}

export function addressOf(topic: Topic, example: Example): string {
  return `#${topic.id}/${topic.examples.indexOf(example) + 1}`;
}
