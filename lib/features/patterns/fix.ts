import type { Call, Session } from "../../session/model.ts";
import { actionOf } from "../../shell/action.ts";
import { isLook } from "../../shell/roles.ts";
import { type Mending, remedyOf } from "../backtrack/explain/remedy.ts";
import { failingPart, typedOf, workingParts } from "./failing-part.ts";
import { type Nature, portable } from "./signs.ts";
import type { Fix } from "./summary.ts";

const MAX_LISTED = 3;
/** In a longer command, what changed would be lost. */
const MAX_SHOWN_WHOLE = 70;

/** What was done between a failed call, the one `wasted` of `untilNextTry`, and the try that got past its fault. */
export function fixOf(session: Session, { aim }: Nature, untilNextTry: Mending): Fix | undefined {
  const remedy = remedyOf(untilNextTry);
  if (!remedy) return undefined;
  const { call, failed, difference, edited } = remedy;
  const listed = (texts: string[]): string[] =>
    [...new Set(texts)].slice(-MAX_LISTED).map((text) => portable(session, text));

  const parts = workingParts(call);
  const same = parts.find((part) => actionOf(part).name === aim);
  // In a later turn, another command is more likely another task.
  if (!same && call.kind === "shell" && call.turn !== failed.turn) return undefined;
  const again = same ?? parts.at(-1);
  const part = failingPart(failed);
  const [was, is] = [part ? typedOf(part) : targetOf(failed), again ? typedOf(again) : targetOf(call)];
  // After an edit, the next try is a check of that edit, however it is worded.
  const instead = is !== was && edited.length === 0 ? is : undefined;
  const hardToSee = instead ? same && instead.length > MAX_SHOWN_WHOLE : edited.length === 0 && remedy.ran.length === 0;
  const words =
    hardToSee && parts.length === workingParts(failed).length && difference.kind === "words" ? difference : undefined;

  const old = new Set([is, ...workingParts(failed).map(typedOf)]);
  const before = [...remedy.ran.flatMap(workingParts), ...parts.slice(0, again && parts.indexOf(again))];
  return {
    cite: call.cite,
    instead: instead && portable(session, instead),
    words: words && { dropped: listed(words.dropped), added: listed(words.added) },
    inputs: is === was ? listed(otherInputs(failed, call)) : [],
    ran: listed(
      before
        .filter((earlier) => !isLook(earlier))
        .map(typedOf)
        .filter((text) => !old.has(text)),
    ),
    edited: listed(edited),
    read: listed(remedy.read),
  };
}

function targetOf({ tool, file }: Call): string {
  return file ? `${tool} ${file}` : tool;
}

/** Each as `name: value`, or by its name alone where the value is long. */
function otherInputs(failed: Call, next: Call): string[] {
  return Object.keys({ ...failed.input, ...next.input }).flatMap((name) => {
    const value = next.input[name];
    const onlyDescribes = value !== undefined && value === next.description;
    if (onlyDescribes || JSON.stringify(failed.input[name] ?? false) === JSON.stringify(value ?? false)) return [];
    const isBrief =
      typeof value === "string" ? /^\S{1,300}$/.test(value) : value !== undefined && typeof value !== "object";
    return isBrief ? `${name}: ${value}` : name;
  });
}
