// What a call that went wrong may have in common with others.
import { posix } from "node:path";
import type { Call, Outcome, Reason, Session } from "../../session/model.ts";
import { actionOf } from "../../shell/action.ts";
import { checksOf } from "../../shell/checks.ts";
import { causeLines } from "../../text/cause.ts";
import { excerpt } from "../../text/clean.ts";
import type { Incident, Sign } from "./digest.ts";
import { failingPart, typedOf, workingParts } from "./failing-part.ts";
import { missingPathOf, withAncestors } from "./missing-path.ts";
import { signatureOf } from "./signature.ts";

/** A run can fail for several reasons at once, and the one that recurs need not come first. */
const MAX_CAUSE_LINES = 6;
const MAX_TEXT = 200;

const GONE_WRONG = new Set<Outcome>(["failed", "blocked", "refused", "interrupted"]);
const SLIPS = new Set<Reason | undefined>([
  "not-read",
  "changed-since-read",
  "text-not-found",
  "text-repeated",
  "no-change",
]);

export type Nature = Pick<Incident, "kind" | "subject" | "aim" | "wrappers" | "check" | "signs">;
type Where = Pick<Session, "cwd">;

/** Looking for a file that is not there is no failure, but doing so in every session is a pattern. */
export function wentWrong(call: Call): boolean {
  const { outcome, output } = call;
  if (outcome !== "probe") return GONE_WRONG.has(outcome);
  return /no such|not exist|cannot find/i.test(output) && missingPathOf(call, causeLines(output, 1)) !== undefined;
}

/** Text on one line, redacted, with paths relative to the session's folder so that they match across checkouts. */
export function portable({ cwd }: Where, text: string): string {
  return excerpt(withinProject({ cwd }, text), MAX_TEXT);
}

function withinProject({ cwd }: Where, text: string): string {
  if (text === cwd) return ".";
  return cwd && cwd.length > 1 ? text.replaceAll(`${cwd}/`, "").replaceAll(`${cwd}\\`, "") : text;
}

export function natureOf(session: Where, call: Call): Nature {
  if (call.outcome === "refused" || call.outcome === "interrupted") return stopped(session, call, call.outcome);
  const lines = causeLines(withinProject(session, call.output), MAX_CAUSE_LINES);
  const part = call.kind === "shell" ? failingPart(call) : undefined;
  const subject = portable(session, part ? typedOf(part) : call.subject);
  const aim = portable(session, part ? actionOf(part).name : call.tool);
  const wrappers = part?.wrappers.map(({ program }) => portable(session, program));
  const check = part !== undefined && checksOf(part).length > 0;
  const tried = { subject, aim, wrappers, check };

  const missing =
    call.outcome === "blocked" || (check && call.outcome !== "probe") ? undefined : missingPathOf(call, lines);
  if (missing) {
    const signs = withAncestors(portable(session, placed(session, call, missing)));
    return { ...tried, kind: "missing-path", signs: signs.map((path) => ({ key: `missing ${path}`, shown: path })) };
  }
  const shown = excerpt(lines[0] ?? "", MAX_TEXT);
  if (SLIPS.has(call.reason)) return { ...tried, kind: "slip", signs: [{ key: `slip ${call.reason}`, shown }] };
  const usesFiles = call.kind === "read" || call.kind === "edit" || call.kind === "search";
  const kind = call.outcome === "blocked" ? "blocked" : usesFiles ? "slip" : "failure";
  const signs = signsOfLines(kind === "slip" ? lines.slice(0, 1).map(withoutPaths) : lines, kind, aim, check);
  // With no cause to go by, only the very same call is the same problem. A hook is one whatever it found.
  if (kind === "blocked") signs.push({ key: `blocked ${aim}`, shown });
  else if (signs.length === 0 && !check) signs.push({ key: `${kind} of ${aim}: ${subject}`, shown });
  return { ...tried, kind, signs };
}

/** The keys of the lines in a passing run's output that would count as causes had it failed. */
export function harmlessKeys(session: Where, call: Call, aim: string, check: boolean): string[] {
  const lines = causeLines(withinProject(session, call.output), MAX_CAUSE_LINES);
  return signsOfLines(lines, "failure", aim, check).map(({ key }) => key);
}

function signsOfLines(lines: string[], kind: Incident["kind"], aim: string, check: boolean): Sign[] {
  const signs = new Map<string, Sign>();
  const [program = ""] = aim.split(" ");
  for (const line of lines) {
    const signature = signatureOf(line, { program, check });
    const key = `${kind} ${signature}`;
    if (signature && !signs.has(key)) signs.set(key, { key, shown: excerpt(line, MAX_TEXT) });
  }
  return [...signs.values()];
}

function withoutPaths(line: string): string {
  return line.replace(/ ['"][^'"]{1,300}['"]$/, "");
}

/** A relative path is meant from the folder that the shell was in. */
function placed({ cwd }: Where, call: Call, path: string): string {
  const inSubfolder = cwd && call.cwd?.startsWith(`${cwd}/`) && !/^[/~]/.test(path);
  return inSubfolder ? posix.join(call.cwd ?? "", path) : path;
}

/** A person stops a whole command line, so any of its parts may be the reason; an edit, for its file. */
function stopped(session: Where, call: Call, kind: "refused" | "interrupted"): Nature {
  const parts = call.kind === "shell" ? workingParts(call).toReversed() : [];
  const names = parts.map((part) => portable(session, actionOf(part).name));
  const subject = portable(session, parts.length ? parts.map(typedOf).reverse().join(" && ") : call.subject);
  const tool = portable(session, call.tool);
  const shown = parts.length ? names : call.kind === "edit" ? [`${tool} ${subject}`, tool] : [tool];
  const signs = [...new Set(shown)].slice(0, MAX_CAUSE_LINES).map((text) => ({ key: `${kind} ${text}`, shown: text }));
  return { kind, subject, aim: names[0] ?? tool, wrappers: parts.length ? [] : undefined, signs };
}
