// The git branch that a part of a command line runs on.
import { posix } from "node:path";
import type { Call } from "../session/model.ts";
import { actionOf } from "../shell/action.ts";
import { type Segment, segmentsIn } from "../shell/segments.ts";
import { foldersOf } from "../shell/writes.ts";
import { pathWithin } from "./paths.ts";
import type { Present } from "./surroundings.ts";

/** `[main 1a2b3c4] Subject` */
const COMMITTED_TO = /^\[(\S{1,200})(?: [^\]\n]{1,40})? [0-9a-f]{7,40}\] /m;
const NEW_BRANCH = /^(?:-[bBcC]|--create|--force-create|--orphan)$/;
/** Such a word names a file, a commit, the previous branch or something that only the shell knows. */
const NO_BRANCH = /^-|^\.|[$`~^*]|\.[a-z]\w*$|\/$|^HEAD$/;

type BranchedCall = Pick<Call, "command" | "dialect" | "cwd" | "branch"> & { output?: string };

/**
 * Undefined where it cannot be told. What a commit printed counts first, then a switch earlier in the line, then the
 * checkout itself if the call is about to run, and last the branch that the client recorded.
 */
export function branchOf(segment: Segment, call: BranchedCall, present?: Present): string | undefined {
  const segments = segmentsIn(call);
  const isCommit = (one: Segment): boolean => actionOf(one).name === "git commit";
  const printed =
    isCommit(segment) && segments.filter(isCommit).length === 1 && COMMITTED_TO.exec(call.output ?? "")?.[1];
  if (printed) return printed;
  const start = call.cwd ?? "";
  const folders = foldersOf(segments, start);
  const folderOf = (one: Segment): string => {
    const path = (one.program === "git" && one.args[0] === "-C" && one.args[1]) || ".";
    return /^(?:[\\/~$]|\w:)/.test(path) ? path : posix.join(folders.get(one) ?? start, path);
  };
  const folder = folderOf(segment);
  const switched = segments
    .slice(0, segments.indexOf(segment))
    .findLast((one) => switchesBranch(one) && folderOf(one) === folder);
  if (switched) return branchSwitchedTo(switched);
  if (present) return present.branchIn(folder);
  const isSameCheckout =
    pathWithin(`${folder}/`, [start]) !== undefined && !/worktree/i.test(folder.slice(start.length));
  return isSameCheckout ? call.branch : undefined;
}

function switchesBranch(segment: Segment): boolean {
  const { name, operands } = actionOf(segment);
  if (name === "git switch" || name === "gh pr checkout") return true;
  if (name !== "git checkout" || segment.args.includes("--")) return false;
  // With a path it only restores files.
  return (
    segment.args.some((arg) => NEW_BRANCH.test(arg)) ||
    (operands.length < 2 && !/^\.$|\.[a-z]\w*$/.test(operands[0] ?? ""))
  );
}

function branchSwitchedTo(segment: Segment): string | undefined {
  if (segment.program !== "git") return undefined;
  const args = segment.args.slice(segment.args.findIndex((arg) => arg === "switch" || arg === "checkout") + 1);
  const creates = args.findIndex((arg) => NEW_BRANCH.test(arg));
  const name = creates < 0 ? args.find((arg) => !/^-./.test(arg)) : args[creates + 1];
  return name === undefined || NO_BRANCH.test(name) ? undefined : name;
}
