// Classifies a call that went wrong: what kind of incident it is, what was tried, and the symptoms that it may share
// with other incidents.
import { posix } from "node:path";
import { causeLineOf, causeLinesOf, namedCausesOf } from "../../session/causes.ts";
import type { Call, Outcome, Reason, Session } from "../../session/model.ts";
import { runOf } from "../../session/query.ts";
import { actionOf } from "../../shell/action.ts";
import { checksAmong } from "../../shell/checks.ts";
import { blamedSegments } from "../../shell/outcome.ts";
import { isLook, isPlumbing, workIn } from "../../shell/roles.ts";
import { type Segment, segmentsOf } from "../../shell/segments.ts";
import { redactPiece } from "../../util/redaction/redact.ts";
import { excerpt } from "../../util/text.ts";
import { commandLineOf } from "../backtrack/backtrack.ts";
import type { Incident, Symptom } from "./facts.ts";
import { MAX_SYMPTOMS, MAX_TEXT, symptomsOf } from "./symptoms.ts";

const GONE_WRONG = new Set<Outcome>(["failed", "blocked", "refused", "interrupted"]);
const SLIPS = new Set<Reason | undefined>([
  "not-read",
  "changed-since-read",
  "text-not-found",
  "text-repeated",
  "no-change",
]);

const PATH = String.raw`["'‘\x60]?([^\s"'‘’\x60:]{1,300})["'’\x60]?`;

/** How programs say that a path is not there. */
const SAYS_MISSING = [
  `(?:path|directory) does not exist: ${PATH}`,
  `ENOENT: no such file or directory, \\w+ ${PATH}`,
  `no such file or directory: ${PATH}`,
  `${PATH}: (?:\\[Errno 2\\] )?no such file or directory`,
  `cannot find path ${PATH} because`,
].map((source) => new RegExp(`(?<![^\\s:])${source}`, "i"));

/** Errors that only one command gives, and that do not name it. */
const TYPICAL_ERRORS: [string, RegExp][] = [
  ["git add", /ignored by one of your \.gitignore|pathspec .{1,300} (?:did not match any files|is beyond)/],
  ["git commit", /pre-commit|commit-msg|nothing (?:added )?to commit|no changes added to commit|failed to sign/i],
  ["git push", /no upstream branch|failed to push|\[rejected\]|pre-push/],
  ["git pull", /no tracking information|divergent branches/],
];

export type Classification = Pick<Incident, "kind" | "subject" | "aim" | "wrappers" | "check" | "signs">;
type Where = Pick<Session, "cwd">;

/** Looking for a file that is not there is no failure, but doing so in every session is a pattern. */
export function wentWrong(call: Call): boolean {
  const { outcome, output } = call;
  if (outcome !== "probe") return GONE_WRONG.has(outcome);
  return /no such|not exist|cannot find/i.test(output) && missingPathOf(call, causeLineOf(call)) !== undefined;
}

/** Text on one line, redacted, with paths relative to the session's folder so that they match across checkouts. */
export function relativeExcerpt({ cwd }: Where, text: string): string {
  return excerpt(withRelativePaths({ cwd }, text), MAX_TEXT);
}

export function withRelativePaths({ cwd }: Where, text: string): string {
  if (!cwd || cwd.length < 2 || !text.includes(cwd)) return text;
  const [start = "", ...afterEach] = text.split(cwd);
  const rest = afterEach.map((after) =>
    /^[\\/]/.test(after) ? after.slice(1) : (/^[\w.-]/.test(after) ? cwd : ".") + after,
  );
  return start + rest.join("");
}

export function classifyCall(session: Where, call: Call): Classification {
  if (call.outcome === "refused" || call.outcome === "interrupted") return classifyStopped(session, call, call.outcome);
  const relative = (lines: string[]): string[] => lines.map((line) => withRelativePaths(session, line));
  const [first = ""] = relative(causeLinesOf(call, 1));
  const failing = call.kind === "shell" ? failingParts(call) : [];
  const part = failing.at(-1);
  const subject = relativeExcerpt(session, part ? typedOf(failing, call) : call.subject);
  const aim = relativeExcerpt(session, part ? actionOf(part).name : call.tool);
  const wrappers = part?.wrappers.map(({ program }) => relativeExcerpt(session, program));
  const check = part !== undefined && checksAmong(call.learnt, part).length > 0;
  const classifiedAs = (kind: Classification["kind"], symptoms: Symptom[], tried = subject): Classification => {
    return { subject: tried, aim, wrappers, check, kind, signs: symptoms };
  };

  const missing =
    call.outcome === "blocked" || (check && call.outcome !== "probe") ? undefined : missingPathOf(call, first);
  if (missing) {
    const paths = withAncestors(relativeExcerpt(session, fromSessionFolder(session, call, missing)));
    const symptoms = paths.map((path) => ({ key: `missing ${path}`, shown: path }));
    return classifiedAs("missing-path", symptoms, part ? subject : `${aim} ${paths[0]}`);
  }
  const shown = excerpt(first, MAX_TEXT);
  if (SLIPS.has(call.reason)) return classifiedAs("slip", [{ key: `slip ${call.reason}`, shown }]);
  const usesFiles = call.kind === "read" || call.kind === "edit" || call.kind === "search";
  const kind = call.outcome === "blocked" ? "blocked" : usesFiles ? "slip" : "failure";
  const named = relative(namedCausesOf(call));
  // A tool or a hook answers with its reason, however it is worded. A command's last words may be anything.
  const causes = named.length || (kind === "failure" && part) ? named : [first];
  const lines = kind === "slip" ? [withoutPaths(first)] : causes;
  const symptoms = symptomsOf({ kind, aim, subject, check, wrappers }, lines);
  if (kind === "blocked") {
    // A hook that blocks a command is one problem whatever it found. Where it gives no reason, any part may be why.
    const stopped = (name: string): Symptom => ({ key: `blocked ${name}`, shown: name, vague: true });
    if (part && !symptoms.length)
      return classifiedAs(kind, actionsOf(session, call).map(stopped), typedWorkOf(session, call));
    if (part || !symptoms.length) symptoms.push(stopped(aim));
  } else if (part && !first && !check) symptoms.push({ key: `${kind} of ${aim}: ${subject}`, shown: "" });
  return classifiedAs(kind, symptoms);
}

/** The segments that do a command line's work. */
export function workingParts({ command = "", dialect }: Call): Segment[] {
  const segments = segmentsOf(command, dialect);
  const work = workIn(segments);
  return work.length ? work : segments.slice(0, 1);
}

/** The parts of a command line that may have failed: several, where the output does not tell. The last is likeliest. */
export function failingParts(call: Call): Segment[] {
  const parts = workingParts(call);
  if (segmentsOf(call.command ?? "", call.dialect).length < 2) return parts;
  // A `cd` or an `echo` can be what failed.
  const [blamed] = call.outcome === "failed" ? blamedSegments(runOf(call)) : [];
  if (blamed && isPlumbing(blamed)) return [blamed];
  const typical = TYPICAL_ERRORS.filter(([, wording]) => wording.test(call.output)).map(([name]) => name);
  const named = parts.find((part) => typical.includes(actionOf(part).name));
  if (named) return [named];
  const { suspects } = commandLineOf(call);
  const acting = suspects.filter((part) => !isLook(part));
  return acting.length ? acting : (suspects.length ? suspects : parts).slice(-1);
}

/** Parts of a call as they were typed, without redirections and without a message or script given on further lines. */
export function typedOf(parts: Segment[], call: Call): string {
  return parts.map((part) => typedPartOf(part, call)).join(" && ");
}

export function typedPartOf(part: Segment, { command = "" }: Call): string {
  // What is piped on may be known as a secret only by the program that gets it.
  const text = part.after === "|" ? redactPiece(part.text, command) : part.text;
  const [first = "", ...rest] = text.replaceAll("\\\n", " ").split("\n", 2);
  const line = first.replace(/ (?:2>&1|[12&]?> ?\/dev\/null)/g, "");
  return rest.length ? `${line.replace(/ ["']?(?:\$\(cat )?<<.{0,40}$/, "")} …` : line;
}

function withoutPaths(line: string): string {
  return line.replace(/ ['"][^'"]{1,300}['"]$/, "");
}

/** A relative path is meant from the folder that the shell was in. */
function fromSessionFolder({ cwd }: Where, call: Call, path: string): string {
  const inSubfolder = cwd && call.cwd?.startsWith(`${cwd}/`) && !/^[/~]/.test(path);
  return inSubfolder ? posix.join(call.cwd ?? "", path) : path;
}

/** A person stops a whole command line, so any part that changes something may be the reason. For an edit, its file. */
function classifyStopped(session: Where, call: Call, kind: "refused" | "interrupted"): Classification {
  const symptomOf = (shown: string): Symptom => ({ key: `${kind} ${shown}`, shown });
  if (call.kind !== "shell") {
    const [subject, aim] = [relativeExcerpt(session, call.subject), relativeExcerpt(session, call.tool)];
    const ofFile = call.kind === "edit" ? [symptomOf(`${aim} ${subject}`)] : [];
    return { kind, subject, aim, signs: [...ofFile, { ...symptomOf(aim), vague: true }] };
  }
  const names = actionsOf(session, call);
  return { kind, subject: typedWorkOf(session, call), aim: names[0] ?? "", wrappers: [], signs: names.map(symptomOf) };
}

function typedWorkOf(session: Where, call: Call): string {
  return relativeExcerpt(session, typedOf(workingParts(call), call));
}

/** What a command line would change, the last part first. */
function actionsOf(session: Where, call: Call): string[] {
  const parts = workingParts(call);
  const acting = parts.every(isLook) ? parts : parts.filter((part) => !isLook(part));
  const names = acting.slice(-MAX_SYMPTOMS).map((part) => relativeExcerpt(session, actionOf(part).name));
  return [...new Set(names)].reverse();
}

/**
 * The path that a failed call looked for in vain, as it was written. Only its `cause` is read: further down in the
 * output, a missing file is one complaint among others.
 */
function missingPathOf(call: Call, cause: string): string | undefined {
  if (call.kind !== "shell" && (call.reason !== "file-not-found" || /EISDIR/.test(call.output))) return undefined;
  return call.file ?? SAYS_MISSING.map((wording) => wording.exec(cause)?.[1]?.replace(/(?<=\w)\.$/, "")).find(Boolean);
}

/** A path and the folders that it lies in, the nearest first. */
function withAncestors(path: string): string[] {
  const parts = posix.normalize(path.replaceAll("\\", "/")).replace(/\/$/, "").split("/");
  return parts.map((_, index) => parts.slice(0, parts.length - index).join("/")).filter(Boolean);
}
