// Whether what a draft writes would reach the agent, and what else it would make load or stop loading.
import type { Drafted, InstructionFile } from "../../clients/instruction-rules.ts";
import { agentOf, codingAgents, DEFAULT_AGENT } from "../../clients/registry.ts";
import { destinationOf } from "../../util/files.ts";
import { count, tokensIn } from "../../util/format.ts";
import { type Instructions, instructionsOf } from "../loaded.ts";
import { unloadedOf } from "../rules.ts";
import type { Draft, DraftFile } from "./draft.ts";
import { nameOf } from "./place.ts";

/** What one client makes of the files before and after some changes. */
interface Change {
  before: Instructions;
  after: Instructions;
  draft: Draft;
}

export interface Reach {
  /** Each starts with a file's name. */
  problems: string[];
  notes: string[];
}

const FOREIGN = "only another client reads that file. `afteraction instructions SESSION` lists those that load.";

export function textsOf({ files }: Draft): Drafted {
  return new Map([...files.values()].map(({ real, text }) => [real, text]));
}

/**
 * Judges what was done to the draft since it held the `earlier` texts. `written` are the files that got a rule, which is
 * meant for `client`. One of them may be for another client instead, as long as this one gets a rule too.
 */
export function reachOf(draft: Draft, earlier: Drafted, written: DraftFile[], client = DEFAULT_AGENT.id): Reach {
  const host = { ...draft.host, cwd: draft.checkout };
  const changes = codingAgents().map(({ id }) => {
    return { before: instructionsOf(host, id, earlier), after: instructionsOf(host, id, textsOf(draft)), draft };
  });
  const own = changes.find(({ after }) => after.agent === agentOf(client)) ?? changes[0];
  const missed = written.flatMap((file) => {
    const isForAnother = changes.some(
      (other) => whenLoaded(file.real, other.after) && !whyMissed(file, earlier, other),
    );
    const isForeign = isForAnother && own && !whenLoaded(file.real, own.after);
    const why = (own && whyMissed(file, earlier, own)) ?? (isForeign && FOREIGN);
    return why ? { name: file.name, why, isForAnother } : [];
  });
  const getsOne = missed.length < written.length;
  const refused = missed.filter(({ isForAnother }) => !isForAnother || !getsOne);
  const agent = own?.after.agent.name;
  const pushed = changes.flatMap((change) => pushedOut(change, earlier));
  const imports = own ? importsOf(own) : { problems: [], notes: [] };
  return {
    problems: [
      ...refused.map(({ name, why }) => `${name}: ${agent} would never see this, since ${why}`),
      ...pushed.flatMap(({ problems }) => problems),
      ...imports.problems,
    ],
    notes: [
      ...missed
        .filter((one) => !refused.includes(one))
        .map(({ name, why }) => `${agent} does not load ${name}, since ${why}`),
      ...pushed.flatMap(({ notes }) => notes),
      ...imports.notes,
    ],
  };
}

/** Completes "it reaches the agent". Undefined for a file that the client does not load by itself. */
export function whenLoaded(real: string, { files, skills }: Instructions): string | undefined {
  const found = fileAt(real, files);
  if (found)
    return found.loads === "always" ? "in its next session" : `only on demand${found.note ? ` (${found.note})` : ""}`;
  const skill = fileAt(real, skills);
  if (!skill || skill.unlisted) return undefined;
  return `only when ${skill.manual ? "you invoke" : "it uses"} that ${skill.kind}`;
}

function fileAt<Found extends { file: string }>(real: string, files: Found[]): Found | undefined {
  return files.find(({ file }) => destinationOf(file) === real);
}

/** A sentence's end and its remedy, if the client would not get all that was written to the file. */
function whyMissed(
  { real, original }: DraftFile,
  earlier: Drafted,
  { before, after, draft }: Change,
): string | undefined {
  const skill = fileAt(real, after.skills);
  if (skill?.unlisted) return `${skill.note}.`;
  const found = fileAt(real, [...after.files, ...after.ignored]);
  const unloaded = found && unloadedOf(found);
  if (!found || !unloaded) return undefined;
  const old = new Set(textLines(earlier.get(real) ?? original.text));
  if (found.loads !== "never" && newlyCut(found, before).every((line) => old.has(line))) return undefined;
  const into = unloaded.import && nameOf(unloaded.import.file, draft.checkout, draft.host);
  const fix = into ? `Add \`${unloaded.import?.add}\` to ${into} in the same finding.` : (unloaded.fix ?? "");
  return `the file is ${unloaded.why}. ${fix} Or put the rule ${found.loads === "never" ? "in a file that loads" : "further up"}.`;
}

/** The lines that loaded before, and now lie past a limit. */
function pushedOut({ before, after, draft }: Change, earlier: Drafted): Reach[] {
  return [...after.files, ...after.ignored].flatMap((found) => {
    const real = destinationOf(found.file);
    const was = fileAt(real, before.files);
    // A file that is switched off is refused as such.
    if (!was || found.importInto) return [];
    const old = new Set(textLines(was.text));
    const lost = newlyCut(found, before).filter((line) => old.has(line));
    if (lost.length === 0) return [];
    const name = nameOf(found.file, draft.checkout, draft.host);
    const text = `${count(lost.length, "line")} of ${name} would no longer reach ${after.agent.name}: the file is ${found.note}.`;
    const onDisk = new Set(textLines(earlier.has(real) ? (draft.files.get(real)?.original.text ?? "") : was.text));
    const losesNewRule = lost.some((line) => !onDisk.has(line));
    return { problems: losesNewRule ? [`${name}: ${text}`] : [], notes: [`${text} ${found.fix ?? ""}`.trim()] };
  });
}

/** The files that an `@` line of the draft's brings in, or fails to. */
function importsOf({ before, after, draft }: Change): Reach {
  const name = (file = ""): string => nameOf(file, draft.checkout, draft.host);
  const isNewAmong = (others: InstructionFile[]) => (found: InstructionFile) =>
    found.importedBy && !fileAt(destinationOf(found.file), others);
  return {
    problems: after.ignored
      .filter(isNewAmong([...before.files, ...before.ignored]))
      .map(
        ({ file, importedBy, note, fix }) =>
          `${name(importedBy)}: ${name(file)} would not load, since it is ${note}. ${fix}`,
      ),
    notes: after.files
      .filter(isNewAmong(before.files))
      .filter(({ loads }) => loads === "always")
      .map(
        ({ file, text }) =>
          `${name(file)} then loads in every session, which adds about ${count(tokensIn(text), "more token")}.`,
      ),
  };
}

/** The lines of a file that do not load, less those that did not before. */
function newlyCut(found: InstructionFile, before: Instructions): string[] {
  const cutOf = (file?: InstructionFile): string[] =>
    file ? textLines(file.text, file.loads === "never" ? 0 : (file.linesLoaded ?? Infinity)) : [];
  const already = new Set(cutOf(fileAt(destinationOf(found.file), [...before.files, ...before.ignored])));
  return cutOf(found).filter((line) => !already.has(line));
}

function textLines(text: string, from = 0): string[] {
  return text
    .split("\n")
    .slice(from)
    .flatMap((line) => line.trim() || []);
}
