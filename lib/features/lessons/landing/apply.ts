// Landing the chosen findings of a waiting proposal, if its files are still as the preview saw them.
import { homeOf, projectOf } from "../../../clients/project.ts";
import type { Draft } from "../../../instructions/patch/draft.ts";
import { nameOf, placeOf } from "../../../instructions/patch/place.ts";
import { bytesOf, destinationOf } from "../../../util/files.ts";
import { hashOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import { lessonPath } from "../../../util/lesson-folder.ts";
import { refuseIfAny } from "../../../util/problems.ts";
import { UserError } from "../../../util/user-error.ts";
import type { Lesson } from "../lesson.ts";
import { checkoutOf, listLessons } from "../lesson-file.ts";
import {
  discardPending,
  discardPendingIf,
  type Finding,
  isActionable,
  type Pending,
  readPending,
} from "../proposal/pending.ts";
import type { Request } from "./approval.ts";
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

type Seen = Finding["seen"][number];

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
  // Earlier drafts of this proposal hold the findings that were just turned down.
  if (pending) discardPendingIf(host, (other) => other.checkout === checkout && isDraftOf(pending, other, application));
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
  const changed = changedSincePreview(fresh, checkout, host);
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
        "and when another has changed its files since the preview. Run `afteraction propose` again.",
    );
  }
  const dropped = only?.find((number) => !landed.some(({ finding }) => finding === number));
  if (dropped !== undefined) {
    throw new UserError(`Proposal ${id} was applied without finding ${dropped}, which was dropped. Propose it again.`);
  }
  return landed.filter(({ finding }) => only?.includes(finding) ?? true);
}

function isDraftOf(applied: Pending, other: Pending, { writes }: Application): boolean {
  return other.findings.some(
    ({ id, seen }) =>
      applied.findings.some((finding) => finding.id === id) ||
      seen.some(({ real }) => writes.some(({ file }) => file === real)),
  );
}

/** What the files hold as the preview is made. An approval is of that preview, and of nothing else. */
export function filesSeen({ follows }: Finding, { files, checkout, host }: Draft): Seen[] {
  const lesson = follows ? [look(nameOf(lessonPath(checkout, follows.lesson), checkout, host), checkout, host)] : [];
  return [
    ...[...files.values()].map(({ name, real, bytes }) => ({ name, real, digest: bytes && hashOf(bytes) })),
    ...lesson,
  ];
}

/** The names of the files that are no longer what the preview saw, or no longer where it saw them. */
function changedSincePreview(findings: Finding[], checkout: string, host: Host): string[] {
  const changed = findings
    .flatMap(({ seen }) => seen)
    .filter((then) => {
      const now = look(then.name, checkout, host);
      return now.real !== then.real || now.digest !== then.digest;
    });
  return [...new Set(changed.map(({ name }) => name))];
}

function look(name: string, checkout: string, host: Host): Seen {
  const real = destinationOf(placeOf(name, checkout, host));
  const bytes = bytesOf(real);
  return { name, real, digest: bytes && hashOf(bytes) };
}
