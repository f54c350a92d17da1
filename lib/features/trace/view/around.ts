// What surrounds a prompt that is opened alone: the end of the reply that it answers, and its turn in outline.
import { bullets, code } from "../../../output/markdown.ts";
import type { Session, Step, Turn } from "../../../session/model.ts";
import type { Places } from "../../../session/places.ts";
import { count } from "../../../util/format.ts";
import { clean } from "../../../util/text.ts";
import { toolName } from "../../backtrack/describe.ts";
import { labelled, NOTE_LABELS, outcomeText } from "./exchange.ts";

const MAX_REPLY = 350;
const MAX_SUBJECT = 70;
const MAX_WORDS = 140;
const FIRST_STEPS = 7;
const LAST_STEPS = 3;
const MAX_CALLS = 2;

export function replyBefore({ main }: Session, turn: Turn): string[] {
  const step = main.steps.findLast(({ order }) => order < turn.order);
  if (!step) return [];
  const words = clean(wordsOf(step)).replace(/\s+/g, " ").trim();
  if (step.calls.length > 0 || !words) return [`**Before it, at ${step.cite}:** ${stepText(step)}`];
  const end =
    words.length > MAX_REPLY ? `…${words.slice(-MAX_REPLY).replace(/^\S{0,30} |^[\udc00-\udfff]/, "")}` : words;
  return [`**The reply before it, at ${step.cite}:** ${code(end, 2 * MAX_REPLY)}`];
}

export function stepsInOutline({ steps }: Turn, places: Places): string[] {
  const line = (step: Step): string => {
    const notes = places
      .notesAt(step.cite)
      .slice(0, 1)
      .map(({ kind, text }) => labelled(NOTE_LABELS[kind], code(text ?? "", MAX_WORDS)));
    return [step.cite, stepText(step, step === steps.at(-1) ? MAX_REPLY : MAX_WORDS), ...notes].join(" ");
  };
  const between = steps.slice(FIRST_STEPS, -LAST_STEPS);
  const lines =
    between.length > 1
      ? [...steps.slice(0, FIRST_STEPS).map(line), gapText(between), ...steps.slice(-LAST_STEPS).map(line)]
      : steps.map(line);
  return lines.length > 0 ? [`**Its ${count(steps.length, "step")}, in outline:**`, bullets(lines)] : [];
}

function gapText(steps: Step[]): string {
  const failed = steps.flatMap(({ calls }) => calls).filter(({ outcome }) => outcome === "failed").length;
  return `${steps[0]?.cite} to ${steps.at(-1)?.cite} left out${failed > 0 ? `, with ${count(failed, "failed call")}` : ""}`;
}

function stepText(step: Step, maxWords = MAX_WORDS): string {
  const { calls } = step;
  if (calls.length === 0) return wordsOf(step) ? `Agent: ${code(wordsOf(step), maxWords)}` : "Agent, thinking";
  const shown = calls
    .slice(0, MAX_CALLS)
    .map((call) =>
      [toolName(call), code(call.subject, MAX_SUBJECT), call.outcome !== "ok" && `**${outcomeText(call)}**`]
        .filter(Boolean)
        .join(" "),
    );
  return [...shown, ...(calls.length > MAX_CALLS ? [count(calls.length - MAX_CALLS, "more call")] : [])].join("; ");
}

function wordsOf({ remarks }: Step): string {
  return remarks.findLast(({ kind }) => kind === "said")?.text ?? "";
}
