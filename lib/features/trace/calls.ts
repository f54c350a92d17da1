// The short wording of calls in an outline.
import { win32 } from "node:path";
import { code } from "../../output/markdown.ts";
import { pathCode } from "../../output/session-frame.ts";
import type { Call, Session } from "../../session/model.ts";
import { filesEdited, filesModified } from "../../session/query.ts";
import { actionOf } from "../../shell/action.ts";
import { isLook, workIn } from "../../shell/roles.ts";
import { gistOf } from "../../shell/segment.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { count, firstFew } from "../../util/format.ts";
import { callText } from "../backtrack/describe.ts";
import { wasRun } from "../claims/runs.ts";
import { failingParts, typedOf } from "../patterns/incident.ts";

const MAX_FILES = 2;
const MAX_PROGRAMS = 4;
const MAX_NAME = 40;

export type FileName = (file: string) => string;

/** An edited file goes by its bare name unless another shares it. */
export function fileNamesIn(session: Session): FileName {
  const filesPerName = new Map<string, number>();
  for (const file of filesModified(session)) {
    filesPerName.set(win32.basename(file), (filesPerName.get(win32.basename(file)) ?? 0) + 1);
  }
  return (file) => pathCode(session, filesPerName.get(win32.basename(file)) === 1 ? win32.basename(file) : file);
}

/** "edited `cart.js`; ran `npm test`, `git commit`". What only looked is left out. */
export function callsText(calls: Call[], fileName: FileName): string {
  const work = calls.filter(({ own }) => !own);
  const programs = work
    .filter((call) => call.command && wasRun(call))
    .flatMap((call) => workIn(segmentsIn(call)).filter((segment) => !isLook(segment)))
    .map((segment) => actionOf(segment).name);
  const skills = work.filter(({ kind }) => kind === "skill").map(({ subject }) => subject);
  const agents = work.filter(({ kind }) => kind === "agent").length;
  const files = filesEdited(work).map(fileName);
  const named = (names: string[]): string =>
    firstFew(
      [...new Set(names)].map((name) => code(name, MAX_NAME)),
      MAX_PROGRAMS,
    );
  const texts = [
    skills.length > 0 && `used ${named(skills)}`,
    agents > 0 && count(agents, "subagent"),
    files.length > 0 && `edited ${firstFew(files, MAX_FILES)}`,
    programs.length > 0 && `ran ${named(programs)}`,
  ];
  return texts.filter(Boolean).join("; ");
}

/** Of a command line too long to show, the part that failed says more than its start. */
export function failedCallText(session: Session, call: Call, max: number): string {
  const command = gistOf(call.command ?? "");
  const parts = call.outcome === "failed" && command.length > max ? failingParts(call) : [];
  const [part] = parts;
  const hidden = part && !command.slice(0, max / 2).includes(part.path);
  return hidden ? code(`… ${typedOf(parts, call)}`, max) : callText(session, call, max);
}
