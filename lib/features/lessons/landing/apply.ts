// Landing the chosen findings of a waiting proposal, if its files are still as the preview saw them.
import { homeOf, projectOf } from "../../../clients/project.ts";
import type { Host } from "../../../util/host.ts";
import { refuseIfAny } from "../../../util/problems.ts";
import { UserError } from "../../../util/user-error.ts";
import type { Lesson } from "../lesson.ts";
import { checkoutOf, listLessons } from "../lesson-file.ts";
import {
  allPending,
  discardPending,
  type Finding,
  isActionable,
  noteSeen,
  type Pending,
  readPending,
} from "../proposal/pending.ts";
import type { Request } from "./approval.ts";
import { changedSincePreview, seenAfter } from "./freshness.ts";
import { type Landing, planLanding } from "./plan.ts";
import { writePlan } from "./write-plan.ts";

export interface Application extends Landing {
  request: Request;
  pending?: Pending;
  /** The chosen findings' lessons that had landed before. */
  already: Lesson[];
  /** The numbers of the findings that were not chosen. */
  dropped: number[];
}

/** The numbers in `--only 1,3`. */
export function parseChoice(only: string | undefined): number[] | undefined {
  if (only === undefined) return undefined;
  if (/^\d{1,4}(?:, ?\d{1,4})*$/.test(only)) return [...new Set(only.split(",").map(Number))];
  throw new UserError(
    `--only takes the numbers of findings, such as 1,3, not "${only}". To land none, use \`afteraction propose --discard\`.`,
  );
}

/** Lands the chosen findings, or all that ask for something, and forgets the others. */
export function applyProposal(id: string, only: number[] | undefined, host: Host): Application {
  const project = projectOf(host.cwd);
  const checkout = checkoutOfProposal(id, host);
  if (project.isRepository && homeOf(projectOf(checkout)) !== homeOf(project)) {
    throw new UserError(`Proposal ${id} was made for ${checkout}. Run \`afteraction apply\` there.`);
  }
  const application = writePlan(checkout, argsOf(id, only), host, () => planApplication(id, only, host));
  const { pending } = application;
  discardPending(id, host);
  if (pending) settleOthers(pending, application, host);
  return application;
}

export function checkoutOfProposal(id: string, host: Host): string {
  return readPending(id, host)?.checkout ?? checkoutOf(host);
}

export function planApplication(id: string, only: number[] | undefined, host: Host): Application {
  const pending = readPending(id, host);
  const checkout = pending?.checkout ?? checkoutOf(host);
  const { lessons, unreadable } = listLessons(checkout);
  const setting = { checkout, host, lessons, proposal: id };
  const chosen = pending ? chosenFrom(pending, only) : [];
  // A proposal's id is a hash of its findings and of the files that they change.
  const request = {
    checkout,
    args: argsOf(
      id,
      chosen.map(({ finding }) => finding),
    ),
  };
  if (!pending) return { ...planLanding([], setting), request, already: landedFrom(id, only, lessons), dropped: [] };
  const already = lessons.filter((lesson) => chosen.some((finding) => finding.id === lesson.id));
  const fresh = chosen.filter((finding) => !already.some((lesson) => lesson.id === finding.id));
  const changed = changedSincePreview(fresh, pending, setting);
  if (changed.length) {
    throw new UserError(`${changed.join(" and ")} changed since the preview, so nothing was written. Propose again.`);
  }
  const landing = planLanding(fresh, setting);
  const inTheWay = unreadable.filter((lesson) => fresh.some((finding) => finding.id === lesson.id));
  refuseIfAny(
    [
      ...landing.problems,
      ...inTheWay.map(({ file, problem }) => `${file} cannot be read, and is not overwritten: ${problem}.`),
    ],
    "Nothing was written. Fix this and propose again:",
  );
  const dropped = pending.findings.filter((finding) => !chosen.includes(finding)).map(({ finding }) => finding);
  return { ...landing, request, pending, already, dropped };
}

function argsOf(id: string, only: number[] | undefined): string[] {
  return ["apply", id, ...(only ? ["--only", only.join(",")] : [])];
}

function chosenFrom({ id, findings }: Pending, only: number[] | undefined): Finding[] {
  const unknown = only?.find((number) => !findings.some(({ finding }) => finding === number));
  if (unknown !== undefined) {
    throw new UserError(`Proposal ${id} has no finding ${unknown}: --only takes 1 to ${findings.length}.`);
  }
  return findings.filter((finding) => (only ? only.includes(finding.finding) : isActionable(finding)));
}

/** A proposal is forgotten once it is answered, and its lessons are all that is left of it. */
function landedFrom(id: string, only: number[] | undefined, lessons: Lesson[]): Lesson[] {
  const landed = lessons.filter(({ proposal }) => proposal === id);
  if (landed.length === 0) {
    throw new UserError(
      `No proposal ${id} is waiting. One is forgotten when it is answered, after a day, when its transcript is deleted, ` +
        "and when a later draft of it is applied. Run `afteraction propose` again.",
    );
  }
  const dropped = only?.find((number) => !landed.some(({ finding }) => finding === number));
  if (dropped !== undefined) {
    throw new UserError(`Proposal ${id} was applied without finding ${dropped}, which was dropped. Propose it again.`);
  }
  return landed.filter(({ finding }) => only?.includes(finding) ?? true);
}

/** An earlier draft holds the findings that were just turned down. Any other proposal may still be wanted. */
function settleOthers(applied: Pending, application: Application, host: Host): void {
  const shareFile = (a: Finding, b: Finding): boolean =>
    a.seen.some(({ real }) => b.seen.some((seen) => seen.real === real));
  const isRedrafted = (earlier: Finding): boolean =>
    applied.findings.some(
      (finding) => finding.id === earlier.id || (finding.summary === earlier.summary && shareFile(finding, earlier)),
    );
  for (const other of allPending(host)) {
    if (other.checkout === applied.checkout && other.findings.some(isRedrafted)) discardPending(other.id, host);
    else noteSeen(other, seenAfter(application, other), host);
  }
}
