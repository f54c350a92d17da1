// The aim of a failed call that is no shell command: an edit, a read, a search, or the call of any other tool.
import type { Call } from "../../../session/model.ts";
import { hasRole } from "../../../shell/action.ts";
import { isLook } from "../../../shell/roles.ts";
import { type Aim, ALIKE, AT_ONCE, lastPathPart, likeness, pursuitBy, wordSetOf } from "./aim.ts";
import { commandLineOf, gotPast, rewrites } from "./command-line.ts";
import { changeTo, isSameChange } from "./same-change.ts";

const EDIT_REACH = 15;
const READ_REACH = 10;
/** Enough calls to look again and retry. */
const SOON = 5;
const IN_EVERY_PACKAGE =
  /^(?:index|mod|lib|main|__init__|types|utils|package|cargo|go|pyproject|readme|changelog|makefile|dockerfile|[\w.]*config)(?:\.\w+)?$/i;

export function toolAim(failed: Call): Aim | undefined {
  if (failed.reason === "bad-input" && !failed.file) return sameToolAim(failed);
  if (failed.kind === "edit") return editAim(failed);
  if (failed.kind === "read") return readAim(failed);
  if (failed.kind === "search") return searchAim(failed);
  // A task that is gone cannot be looked at again.
  return failed.kind === "poll" ? undefined : sameToolAim(failed);
}

function editAim(failed: Call): Aim {
  const file = failed.file ?? "";
  const name = lastPathPart(file);
  const intended = changeTo(failed, file);
  const isTarget = (other?: string): boolean =>
    other === file || (failed.reason === "file-not-found" && lastPathPart(other ?? "") === name);
  return {
    reach: EDIT_REACH,
    pursuedBy(call, distance) {
      if (call.kind === "shell") {
        const line = commandLineOf(call);
        const rewrite = distance <= SOON && line.work.find((segment) => rewrites(segment, name));
        if (!rewrite) return undefined;
        return gotPast(line, rewrite) ? { fit: "rough", result: "achieved" } : pursuitBy(call, "rough");
      }
      const edited = [call.file, ...(call.edits ?? []).map((edit) => edit.file)].find(isTarget);
      if (call.kind !== "edit" || edited === undefined) return undefined;
      if (isSameChange(intended, changeTo(call, edited))) return pursuitBy(call, "exact");
      // The agent may have gone on to another part of the file.
      return distance <= SOON ? pursuitBy(call, "loose") : undefined;
    },
  };
}

function readAim(failed: Call): Aim {
  const file = failed.file ?? failed.subject;
  const name = lastPathPart(file);
  const isMissing = failed.reason === "file-not-found";
  const isFolder = /EISDIR|is a directory/i.test(failed.output);
  // A missing file that is read again at the same path was being waited for.
  const isTarget = (path = ""): boolean =>
    path === file ? !isMissing || isFolder : lastPathPart(path) === name || (isMissing && isRenamed(file, path));
  return {
    reach: isFolder ? AT_ONCE : READ_REACH,
    pursuedBy(call) {
      if (call.kind === "read") {
        return isTarget(call.file) ? pursuitBy(call, isNamesake(file, call.file ?? "") ? "loose" : "exact") : undefined;
      }
      if (call.outcome !== "ok") return undefined;
      // Listing a missing file only asks where it is.
      const looks = call.kind === "shell" ? commandLineOf(call).work.filter(isLook) : [];
      const shown = looks.flatMap((look) => (isFolder || !hasRole(look, "lister") ? look.args : []));
      const searched =
        call.kind === "search" ? Object.values(call.input).filter((value) => value !== call.subject) : [];
      return [...shown, ...searched].some((path) => typeof path === "string" && isTarget(path))
        ? pursuitBy(call, "rough")
        : undefined;
    },
  };
}

/** Every package has its own file of such a name, so the one in a neighbouring folder is another file. */
function isNamesake(file: string, other: string): boolean {
  const [was = [], is = []] = [file, other].map((path) => path.split(/[\\/]/));
  const leavesOut = (some: string[], others: string[]): boolean => some.some((part) => !others.includes(part));
  const isInEveryPackage = IN_EVERY_PACKAGE.test(lastPathPart(file)) && lastPathPart(file) === lastPathPart(other);
  return isInEveryPackage && leavesOut(was, is) && leavesOut(is, was);
}

/** The same file under another ending: `config.yml` and `config.yaml`. */
function isRenamed(file: string, other: string): boolean {
  return file.replace(/\.\w+$/, "") === other.replace(/\.\w+$/, "");
}

function searchAim(failed: Call): Aim {
  const sought = wordSetOf(failed.subject);
  return {
    reach: SOON,
    pursuedBy(call) {
      const isSame = call.subject === failed.subject || likeness(sought, wordSetOf(call.subject)) >= ALIKE;
      if (!isSame) return undefined;
      if (call.tool === failed.tool) return pursuitBy(call, "exact");
      return call.kind === "shell" && commandLineOf(call).work.some(isLook) ? pursuitBy(call, "rough") : undefined;
    },
  };
}

/** A page, an agent, a skill or a server's tool: tried again by the same tool, or for the same thing by another. */
function sameToolAim(failed: Call): Aim {
  const wanted = wordSetOf(failed.subject.replace(/^https?:\/\/(?:www\.)?|^[\w-]+:/, ""));
  // Another tool is given the same values, or a page's path without its host.
  const given = wordSetOf(
    failed.subject.replace(/^https?:\/\/[^/]*/, "") || JSON.stringify(Object.values(failed.input)),
  );
  return {
    reach: SOON,
    pursuedBy(call, distance) {
      const words = wordSetOf(call.subject);
      const shared = likeness(wanted, words);
      if (call.tool !== failed.tool) {
        const isAlike = shared >= ALIKE || likeness(given, words) >= ALIKE;
        if (!isAlike || (call.kind !== "shell" && call.kind !== failed.kind)) return undefined;
        // A search for a page that could not be fetched is not that page. Nor is a command for a later request a retry.
        return pursuitBy(call, call.kind === "web" || call.turn !== failed.turn ? "loose" : "rough");
      }
      if (shared >= ALIKE || wanted.size === 0 || failed.reason === "bad-input") return pursuitBy(call, "exact");
      // The next page on a reading list is no retry of the last.
      const isRelated = failed.kind !== "web" || shared >= ALIKE / 2;
      if (distance > AT_ONCE || !isRelated) return undefined;
      return pursuitBy(call, shared >= ALIKE / 2 ? "rough" : "loose");
    },
  };
}
