// The body of an outline: for each turn what the person said, the steps that stand out, and what was done in all.
// Quiet steps get no line, so its size follows what was said and what went wrong.

import { costText } from "../../output/cost.ts";
import { code } from "../../output/markdown.ts";
import { causeLineOf } from "../../session/causes.ts";
import { totalTokens } from "../../session/cost.ts";
import type { Call, Session } from "../../session/model.ts";
import { byCite, type Note } from "../../session/places.ts";
import { failedOrBlocked } from "../../session/query.ts";
import { count, day, duration } from "../../util/format.ts";
import { callsText, type FileName, failedCallText, fileNamesIn } from "./calls.ts";
import type { Outline, StepOutline, Tally, TurnOutline } from "./outline.ts";
import { labelled, NOTE_LABELS, OPENER_LABELS, outcomeText } from "./view/exchange.ts";
import { admissionText, messageQuoter, replyText } from "./words.ts";

const MAX_ANNOTATIONS = 8;
/** Of a plan or brief that a model wrote, and of what a hook or the API said. */
const MAX_NOT_TYPED = 200;
const MAX_SUBJECT = 70;
const MAX_CAUSE = 160;

/** What the analyses found at a step or a turn, in a few words each. */
type Annotations = (cite: string) => string[];

/** The state of one rendering. */
interface Telling {
  session: Session;
  fileName: FileName;
  quote: ReturnType<typeof messageQuoter>;
  /** The calls whose failure "Where to look" or an earlier line has told, and the causes that were given. */
  told: Set<Call>;
  causes: Set<string>;
}

export function* turnLines({ session, turns, backtracks, streaks }: Outline): Generator<string> {
  const told = new Set([
    ...backtracks.flatMap(({ attempts }) => attempts),
    ...streaks.flatMap(({ failures }) => failures),
  ]);
  const causes = new Set([
    ...backtracks.flatMap(({ cause }) => cause?.line ?? []),
    ...streaks.flatMap(({ backtrack, failures }) => (backtrack ? [] : causeLineOf(failures[0]))),
  ]);
  const telling = { session, fileName: fileNamesIn(session), quote: messageQuoter(), told, causes };
  let today = day(session.startedAt);
  for (const outline of turns) {
    const { turn, notes, steps } = outline;
    const date = turn.at > 0 ? day(turn.at) : today;
    const marks = [
      turn.cite,
      date !== today && `(${date})`,
      turn.rewound && "**rewound**",
      turn.own && "(afteraction's own)",
    ];
    today = date;
    const typed = turn.opener === "prompt" || turn.opener === "command";
    const words = typed ? telling.quote(turn) : code(turn.text, MAX_NOT_TYPED);
    yield `- ${[...marks, labelled(OPENER_LABELS[turn.opener], words)].filter(Boolean).join(" ")}`;
    const lines = [
      ...notes.flatMap((note) => noteText(telling, note)),
      ...steps.flatMap((step) => stepLines(telling, step)),
      ...(steps.length > 0 && !turn.own ? [doneText(telling, outline)] : []),
    ];
    for (const line of lines) yield `  - ${line}`;
  }
}

export function turnFacts(
  { turn, steps, activeMs, spend, tally, files }: TurnOutline,
  annotations: Annotations,
): string[] {
  const facts = [
    count(steps.length, "step"),
    activeMs >= 1000 && duration(activeMs),
    totalTokens(spend) && costText(spend),
    files.length && `${count(files.length, "file")} edited`,
    ...troubleCounts(tally),
    ...annotations(turn.cite),
    turn.rewound && "**rewound**",
    turn.own && "afteraction's own",
  ];
  return facts.filter((fact) => typeof fact === "string");
}

export function annotationsOf({ backtracks, unsupportedClaims, bypasses, spikes, commits }: Outline): Annotations {
  const annotations = [
    ...backtracks.flatMap(({ type, attempts: [first], resolvedBy }) => {
      if (type === "iteration_struggle") return { cite: first.cite, text: "**rework begins**" };
      return resolvedBy ? { cite: resolvedBy.cite, text: `**resolves ${first.cite}**` } : [];
    }),
    ...unsupportedClaims.map(({ cite, status, kind }) => ({ cite, text: `**${status} claim (${kind})**` })),
    ...bypasses.map(({ call }) => ({ cite: call.cite, text: "**bypassed a check**" })),
    ...spikes.map((spike) => ({ cite: spike.cite, text: `**cost spike** (${Math.round(spike.times)}× the median)` })),
    ...commits.map(({ call, hash = "" }) => ({ cite: call.cite, text: `committed ${code(hash)}`.trim() })),
  ];
  const at = byCite(annotations, ({ cite }) => cite);
  return (cite) => [...new Set(at(cite).map(({ text }) => text))].slice(0, MAX_ANNOTATIONS);
}

/** The counts that are not zero. */
export function troubleCounts({ failed, refused, blocked, interrupts }: Tally): string[] {
  const counts = [
    failed && `${count(failed, "call")} failed`,
    refused && `${count(refused, "call")} refused`,
    blocked && `${count(blocked, "call")} blocked`,
    interrupts && count(interrupts, "interrupt"),
  ];
  return counts.filter((text) => typeof text === "string");
}

/** Nothing for a quiet step. A subagent's steps follow the one that started it. */
function stepLines(telling: Telling, { step, notes, agents }: StepOutline): string[] {
  const admission = admissionText(step);
  const texts = [
    ...(admission ? [`**Agent:** ${admission}`] : []),
    ...step.calls.flatMap((call) => troubleText(telling, call)),
    ...notes.flatMap((note) => noteText(telling, note)),
  ];
  return [
    ...withRepeatCounts(texts).map((text) => `${step.cite} ${text}`),
    ...agents.flatMap(({ steps }) => steps.flatMap((inner) => stepLines(telling, inner))),
  ];
}

/** The turn's work, its subagents' too, and the agent's last words in it. */
function doneText({ fileName }: Telling, { steps, spend }: TurnOutline): string {
  const all = steps.flatMap((outline) => [outline, ...outline.agents.flatMap((agent) => agent.steps)]);
  const work = callsText(
    all.flatMap(({ step }) => step.calls),
    fileName,
  );
  const last = steps.at(-1)?.step;
  const reply = last && replyText(last);
  const cost = steps.length > 1 && totalTokens(spend) > 0 && costText(spend);
  return [`to ${last?.cite}`, cost, work, reply && `said ${reply}`].filter(Boolean).join(" · ");
}

/** Each text once, with how often it came. */
function withRepeatCounts(texts: string[]): string[] {
  const times = new Map<string, number>();
  for (const text of texts) times.set(text, (times.get(text) ?? 0) + 1);
  return [...times].map(([text, total]) => (total > 1 ? `${text} (×${total})` : text));
}

/** Of a backtrack or a streak, only an attempt that failed in a new way. */
function troubleText({ session, told, causes }: Telling, call: Call): string[] {
  if (call.own || call.outcome === "ok" || call.outcome === "probe" || call.outcome === "cancelled") return [];
  const cause = failedOrBlocked(call) ? causeLineOf(call) : "";
  const isNew = cause !== "" && !causes.has(cause);
  causes.add(cause);
  if (told.has(call) && failedOrBlocked(call))
    return isNew ? [labelled(outcomeText(call), code(cause, MAX_CAUSE))] : [];
  const what = labelled(outcomeText(call), failedCallText(session, call, MAX_SUBJECT));
  return [cause ? `${what} → ${code(cause, MAX_CAUSE)}` : what];
}

/** A background call's own line shows how it ended, and the warnings name each compaction. */
function noteText({ quote }: Telling, note: Note): string[] {
  const { kind, text } = note;
  if (kind === "task-notice" || kind === "compaction") return [];
  return [labelled(NOTE_LABELS[kind], /^(?:hook|api)-/.test(kind) ? code(text, MAX_NOT_TYPED) : quote(note))];
}
