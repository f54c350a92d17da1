// Calls in a few words, the same for every client: "edited `cart.js`; ran ×3".
import { win32 } from "node:path";
import { code } from "../../../output/markdown.ts";
import { pathCode } from "../../../output/session-frame.ts";
import type { Call, Session, ToolKind } from "../../../session/model.ts";
import { callsOf } from "../../../session/query.ts";
import { gistOf } from "../../../shell/segment.ts";
import { sumOf } from "../../../util/collections.ts";
import { callText, toolName } from "../../backtrack/output/phrases.ts";
import { failingPart, typedOf } from "../../patterns/incident.ts";

/** Where only some calls can be named, they are taken in this order. Other kinds go by their tool's name. */
const VERBS = new Map<ToolKind, string>([
  ["edit", "edited"],
  ["shell", "ran"],
  ["skill", "used the skill"],
  ["agent", "delegated"],
  ["read", "read"],
  ["search", "searched"],
  ["web", "looked up"],
]);
const KINDS = [...VERBS.keys()];
const MAX_VERBS = 6;
const LEADING_CD = /^cd \S{1,400} ?&& ?/;

export type FileName = (file: string) => string;

/** A file goes by its bare name unless another of the session's files shares it. */
export function fileNamesIn(session: Session): FileName {
  const bearers = new Map<string, number>();
  for (const file of new Set(callsOf(session).flatMap(filesOf))) {
    bearers.set(win32.basename(file), (bearers.get(win32.basename(file)) ?? 0) + 1);
  }
  return (file) => pathCode(session, bearers.get(win32.basename(file)) === 1 ? win32.basename(file) : file);
}

function filesOf({ file, edits }: Call): string[] {
  return edits?.map((edit) => edit.file) ?? (file ? [file] : []);
}

/** All are counted, and at most `named` subjects are given, each in at most `max` characters. */
export function callsText(calls: Call[], fileName: FileName, named: number, max: number): string {
  const verbOf = (call: Call): string => VERBS.get(call.kind) ?? toolName(call);
  const rank = ({ kind }: Call): number => (VERBS.has(kind) ? KINDS.indexOf(kind) : KINDS.length);
  const verbs = [...new Set(calls.map(verbOf))];
  const subjectsBy = new Map(verbs.map((verb) => [verb, new Set<string>()]));
  for (const call of calls.toSorted((a, b) => rank(a) - rank(b))) {
    const subjects = subjectsBy.get(verbOf(call));
    const left = named - sumOf(subjectsBy.values(), ({ size }) => size);
    if (left <= 0) break;
    if (!subjects || call.kind === "notes" || !call.subject) continue;
    const files = filesOf(call).slice(0, left).map(fileName);
    for (const text of files.length ? files : [code(gistOf(call.subject).replace(LEADING_CD, ""), max)])
      subjects.add(text);
  }
  const texts = verbs.slice(0, MAX_VERBS).map((verb) => {
    const its = calls.filter((call) => verbOf(call) === verb);
    const subjects = [...(subjectsBy.get(verb) ?? [])];
    const partly = subjects.length > 0 && new Set(its.map(({ subject }) => subject)).size > subjects.length;
    const times = its.length > subjects.length && (its.length > 1 || VERBS.has(its[0]?.kind ?? "other"));
    return [verb, times && `×${its.length}`, subjects.join(", ") + (partly ? ", …" : "")].filter(Boolean).join(" ");
  });
  return [...texts, ...(verbs.length > MAX_VERBS ? ["…"] : [])].join("; ");
}

/** Of a command line too long to show, the part that failed says more than its start. */
export function failedCallText(session: Session, call: Call, max: number): string {
  const command = gistOf(call.command ?? "");
  const part = call.outcome === "failed" && command.length > max ? failingPart(call) : undefined;
  const hidden = part && !command.slice(0, max / 2).includes(part.path);
  return hidden ? code(`… ${typedOf(part)}`, max) : callText(session, call, max);
}
