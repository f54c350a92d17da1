// The aims of calls other than shell commands.
import type { Call } from "../../session/model.ts";
import { isLook, workIn } from "../../shell/roles.ts";
import { segmentsOf } from "../../shell/segments.ts";
import { type Aim, pursuitBy } from "./aim.ts";
import { lastPart, likeness, wordsOf } from "./words.ts";

const EDIT_REACH = 15;
const LOOKUP_REACH = 10;
/** Within this many calls, the same tool on the same thing is a retry however different its input. */
const AT_ONCE = 5;
const ALIKE = 0.6;

export function toolAim(failed: Call): Aim | undefined {
  if (failed.reason === "bad-input" && !failed.file) return sameToolAim(failed);
  switch (failed.kind) {
    case "edit":
      return editAim(failed);
    case "read":
      return readAim(failed);
    case "search":
      return searchAim(failed);
    case "poll":
      return undefined;
    default:
      return sameToolAim(failed);
  }
}

function editAim(failed: Call): Aim {
  const file = failed.file ?? "";
  const name = lastPart(file);
  const intended = wordsWritten(failed, file);
  const isTarget = (other: string): boolean =>
    other === file || (failed.reason === "file-not-found" && lastPart(other) === name);
  return {
    reach: EDIT_REACH,
    pursuedBy(call, distance) {
      const edited =
        call.edits?.find((edit) => isTarget(edit.file))?.file ?? (call.kind === "edit" ? call.file : undefined);
      if (edited === undefined || !isTarget(edited))
        return distance <= AT_ONCE && rewrites(call, name) ? pursuitBy(call, true) : undefined;
      const isSame = intended.size === 0 || likeness(intended, wordsWritten(call, edited)) >= ALIKE;
      return isSame || distance <= AT_ONCE ? pursuitBy(call, !isSame) : undefined;
    },
  };
}

function wordsWritten({ edits = [] }: Call, file: string): Set<string> {
  return wordsOf(edits.flatMap((edit) => (edit.file === file ? edit.after || (edit.before ?? "") : [])).join("\n"));
}

/** Whether a shell command changes the file in the edit's stead. */
function rewrites({ command, dialect }: Call, name: string): boolean {
  if (!name || !command?.includes(name)) return false;
  return workIn(segmentsOf(command, dialect)).some(
    (segment) =>
      !isLook(segment) &&
      (segment.writesTo?.endsWith(name) ||
        /^(?:sed|perl|set-content)$/i.test(segment.program) ||
        /\bwrite/i.test(segment.input ?? segment.text)),
  );
}

function readAim(failed: Call): Aim {
  const file = failed.file ?? failed.subject;
  const name = lastPart(file);
  const isMissing = failed.reason === "file-not-found";
  return {
    reach: LOOKUP_REACH,
    pursuedBy(call) {
      if (call.kind === "read") {
        // A missing file that is read again at the same path was being waited for.
        return lastPart(call.file ?? "") === name && !(isMissing && call.file === file) ? pursuitBy(call) : undefined;
      }
      // A search for the name only asks where the file is.
      const paths = call.kind === "search" ? [String(call.input.path)] : pathsShownBy(call);
      const looksInside = paths.some((path) => lastPart(path) === name && !(isMissing && path === file));
      return looksInside && call.outcome === "ok" ? pursuitBy(call, true) : undefined;
    },
  };
}

function pathsShownBy({ command = "", dialect }: Call): string[] {
  const looks = workIn(segmentsOf(command, dialect)).filter(
    (segment) => isLook(segment) && !/^(?:find|fd|ls)$/.test(segment.program),
  );
  return looks.flatMap(({ args }) => args);
}

function searchAim(failed: Call): Aim {
  const sought = wordsOf(failed.subject);
  return {
    reach: AT_ONCE,
    pursuedBy(call) {
      const isSame =
        call.tool === failed.tool &&
        (call.subject === failed.subject || likeness(sought, wordsOf(call.subject)) >= ALIKE);
      return isSame ? pursuitBy(call) : undefined;
    },
  };
}

/** A page, an agent, a skill or a server's tool: tried again by the same tool, or for the same thing by another. */
function sameToolAim(failed: Call): Aim {
  const wanted = wordsOf(failed.subject.replace(/^https?:\/\/(?:www\.)?|^[\w-]+:/, ""));
  return {
    reach: AT_ONCE,
    pursuedBy(call, distance) {
      const alike = call.kind !== "notes" && likeness(wanted, wordsOf(call.subject)) >= ALIKE;
      if (call.tool === failed.tool)
        return alike || wanted.size === 0 || distance <= 3 ? pursuitBy(call, !alike && wanted.size > 0) : undefined;
      const couldStandIn = call.kind === "shell" || call.kind === failed.kind;
      return alike && couldStandIn ? pursuitBy(call, true) : undefined;
    },
  };
}
