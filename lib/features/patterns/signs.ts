// What a call that went wrong may have in common with others.

import { posix } from "node:path";
import { causeLineOf, causeLinesOf, MAX_CAUSES } from "../../session/causes.ts";
import type { Call, Outcome, Reason, Session } from "../../session/model.ts";
import { actionOf } from "../../shell/action.ts";
import { causeLines } from "../../shell/cause.ts";
import { checksOf } from "../../shell/checks.ts";
import { isLook } from "../../shell/roles.ts";
import { excerpt } from "../../util/text.ts";
import { failingPart, typedOf, workingParts } from "./failing-part.ts";
import { missingPathOf, withAncestors } from "./missing-path.ts";
import { signatureOf } from "./signature.ts";
import type { Incident, Sign } from "./summary.ts";

/** A run can fail for several reasons at once, and the one that recurs need not come first. */
const MAX_SIGNS = 8;
const MAX_TEXT = 200;

/** Such a line is the same whatever was run, and is one problem only for one command. */
const ABOUT_THE_RUN = /^(?:Command timed out|Killed|Terminated|Segmentation fault)/i;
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
  return /no such|not exist|cannot find/i.test(output) && missingPathOf(call, causeLineOf(call)) !== undefined;
}

/** Text on one line, redacted, with paths relative to the session's folder so that they match across checkouts. */
export function portable({ cwd }: Where, text: string): string {
  return excerpt(withinProject({ cwd }, text), MAX_TEXT);
}

export function withinProject({ cwd }: Where, text: string): string {
  if (!cwd || cwd.length < 2 || !text.includes(cwd)) return text;
  const [start = "", ...afterEach] = text.split(cwd);
  const rest = afterEach.map((after) =>
    /^[\\/]/.test(after) ? after.slice(1) : (/^[\w.-]/.test(after) ? cwd : ".") + after,
  );
  return start + rest.join("");
}

export function natureOf(session: Where, call: Call): Nature {
  if (call.outcome === "refused" || call.outcome === "interrupted") return stopped(session, call, call.outcome);
  const output = withinProject(session, call.output);
  const lines = output === call.output ? causeLinesOf(call) : causeLines(output, MAX_CAUSES);
  const first = lines[0] ?? "";
  const part = call.kind === "shell" ? failingPart(call) : undefined;
  const subject = portable(session, part ? typedOf(part) : call.subject);
  const aim = portable(session, part ? actionOf(part).name : call.tool);
  const wrappers = part?.wrappers.map(({ program }) => portable(session, program));
  const check = part !== undefined && checksOf(part).length > 0;
  const nature = (kind: Nature["kind"], signs: Sign[], tried = subject): Nature => {
    return { subject: tried, aim, wrappers, check, kind, signs };
  };

  const missing =
    call.outcome === "blocked" || (check && call.outcome !== "probe") ? undefined : missingPathOf(call, first);
  if (missing) {
    const paths = withAncestors(portable(session, placed(session, call, missing)));
    const signs = paths.map((path) => ({ key: `missing ${path}`, shown: path }));
    return nature("missing-path", signs, part ? subject : `${aim} ${paths[0]}`);
  }
  const shown = excerpt(first, MAX_TEXT);
  if (SLIPS.has(call.reason)) return nature("slip", [{ key: `slip ${call.reason}`, shown }]);
  const usesFiles = call.kind === "read" || call.kind === "edit" || call.kind === "search";
  const kind = call.outcome === "blocked" ? "blocked" : usesFiles ? "slip" : "failure";
  const signs = signsOfLines(kind === "slip" ? lines.slice(0, 1).map(withoutPaths) : lines, kind, aim, check).slice(
    0,
    MAX_SIGNS,
  );
  // A status code says something only of the site that gave it.
  if (call.kind === "web") for (const sign of signs) sign.key += ` at ${subject.split("/")[2]}`;
  // With no cause to go by, only the very same call is the same problem. A hook is one whatever it found.
  if (kind === "blocked") signs.push({ key: `blocked ${aim}`, shown: aim, vague: true });
  else if (signs.length === 0 && !check) signs.push({ key: `${kind} of ${aim}: ${subject}`, shown });
  return nature(kind, signs);
}

export function signsOfLines(lines: readonly string[], kind: Incident["kind"], aim: string, check: boolean): Sign[] {
  const signs = new Map<string, Sign>();
  const [program = ""] = aim.split(" ");
  for (const line of lines) {
    const signature = signatureOf(line, { program, check });
    const key = `${kind} ${signature}${ABOUT_THE_RUN.test(line) ? ` in ${aim}` : ""}`;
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

/** A person stops a whole command line, so any part that does more than look may be the reason; an edit, for its file. */
function stopped(session: Where, call: Call, kind: "refused" | "interrupted"): Nature {
  const signOf = (shown: string): Sign => ({ key: `${kind} ${shown}`, shown });
  if (call.kind !== "shell") {
    const [subject, aim] = [portable(session, call.subject), portable(session, call.tool)];
    const ofFile = call.kind === "edit" ? [signOf(`${aim} ${subject}`)] : [];
    return { kind, subject, aim, signs: [...ofFile, { ...signOf(aim), vague: true }] };
  }
  const parts = workingParts(call);
  const acting = parts.every(isLook) ? parts : parts.filter((part) => !isLook(part));
  const names = [...new Set(acting.slice(-MAX_SIGNS).map((part) => portable(session, actionOf(part).name)))].reverse();
  const subject = portable(session, parts.map(typedOf).join(" && "));
  return { kind, subject, aim: names[0] ?? "", wrappers: [], signs: names.map(signOf) };
}
