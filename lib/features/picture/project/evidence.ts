// The exchange around each example, read from the transcripts and put into the page once.
import { openCitation } from "../../../session/citation.ts";
import type { Session, Step, Turn } from "../../../session/model.ts";
import { placesOf } from "../../../session/places.ts";
import { shortId } from "../../../session/query.ts";
import { groupBy } from "../../../util/collections.ts";
import { count } from "../../../util/format.ts";
import { UserError } from "../../../util/user-error.ts";
import { type Limits, partsOf } from "../../trace/view/blocks.ts";
import { article, type Rendering } from "../exchange.ts";
import { type Content, html, prose } from "../html.ts";
import { type Example, examplesByWorth, type Topic } from "./topic.ts";

/** Undefined for a session whose transcript is not on this machine. */
export type SessionOpener = (id: string) => Session | undefined;

export interface Evidence {
  /** Of the example's element in the template. */
  idOf(example: Example): string;
  template: Content;
  /** How many examples have no exchange for lack of room. */
  leftOut: number;
}

/** These keep the file to a few megabytes, and making it to seconds. */
const MAX_EXCHANGES = 600;
const MAX_SESSIONS = 120;

const STEPS_BEFORE = 1;
const STEPS_AFTER = 2;
const MAX_CITED = 6;
const CITED: Limits = {
  person: 2000,
  agent: 1200,
  thought: 0,
  input: 600,
  trouble: 2000,
  output: 400,
  file: 0,
  log: 0,
};
const AROUND: Limits = { ...CITED, person: 600, agent: 500, input: 200, trouble: 400, output: 0 };

export function evidenceFor(topics: Topic[], open: SessionOpener): Evidence {
  // Every topic's first example comes before any topic's second.
  const ranked = topics
    .flatMap((topic) => examplesByWorth(topic).map((example, rank) => ({ example, rank })))
    .sort((a, b) => a.rank - b.rank);
  const places = [...groupBy(ranked, ({ example }) => keyOf(example)).values()].map(([{ example }]) => example);
  const ids = new Map(places.map((place, index) => [keyOf(place), `place-${index}`]));
  const sessions = new Set([...new Set(places.map(({ session }) => session))].slice(0, MAX_SESSIONS));
  const included = new Set(places.filter(({ session }) => sessions.has(session)).slice(0, MAX_EXCHANGES));
  const idOf = (example: Example): string => ids.get(keyOf(example)) ?? "";

  // One transcript is in memory at a time.
  const exchanges = [...groupBy(included, ({ session }) => session)].map(([id, own]) => {
    const session = open(id);
    const rendering = session && { session, places: placesOf(session), limits: CITED, citeOf: String };
    return own.map((example) => {
      const exchange = rendering && exchangeAround(rendering, example, idOf(example));
      return (
        exchange || standIn(example, idOf(example), "Its transcript is not on this machine any more, or never was.")
      );
    });
  });
  const others = places.filter((place) => !included.has(place));
  const standIns = others.map((example) => {
    const command = `afteraction view ${shortId({ id: example.session })} --at ${example.cite.slice(1)}`;
    return standIn(example, idOf(example), `Left out to keep this file small. \`${command}\` shows it.`);
  });
  return { idOf, template: html`<template id="places">${exchanges}${standIns}</template>`, leftOut: others.length };
}

function keyOf({ session, cite, at, also }: Example): string {
  return [session, cite, at, also].join(" ");
}

function standIn({ kept }: Example, id: string, why: string): Content {
  return html`<div id="${id}"><p class="empty">${prose(why)}</p>${kept}</div>`;
}

/** The cited steps and their neighbours, under the prompt that led to them. */
function exchangeAround(rendering: Rendering, example: Example, id: string): Content {
  const { session, places } = rendering;
  const cited = entriesAt(session, example.cite).slice(0, MAX_CITED);
  const [first] = cited;
  if (!first) return undefined;
  const agent = session.agents.find((one) => one.id === first.agentId);
  const thread: (Turn | Step)[] = agent?.steps ?? session.turns.flatMap((turn) => [turn, ...turn.steps]);
  const at = thread.indexOf(first);
  const near = (index: number): boolean => index >= at - STEPS_BEFORE && index < at + cited.length + STEPS_AFTER;
  const wanted = [`#${first.turn}`, example.also];
  const shown = thread.flatMap((entry, index) => (near(index) || wanted.includes(entry.cite) ? { entry, index } : []));

  const articles = shown.map(({ entry, index }, place) => {
    const skipped = index - (shown[place - 1]?.index ?? index) - 1;
    const isCited = cited.includes(entry);
    const limits = isCited || entry.cite === example.also ? CITED : AROUND;
    return [
      skipped > 0 && html`<p class="gap">${count(skipped, "step")} left out</p>`,
      article({ ...rendering, limits }, entry, isCited && "cited"),
    ];
  });
  const timely = partsOf(first, places).filter((part) => part.at === example.at);
  const aim = timely.find((part) => "outcome" in part && part.outcome !== "ok") ?? timely.at(-1);
  return html`<div id="${id}" data-aim="${aim?.order}">${articles}</div>`;
}

/** None where the transcript no longer has the place. */
function entriesAt(session: Session, cite: string): (Turn | Step)[] {
  try {
    const { prompts, steps } = openCitation(session, cite);
    return [...prompts, ...steps].sort((a, b) => a.order - b.order);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
