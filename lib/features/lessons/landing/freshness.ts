// Whether a waiting proposal still is what its preview showed. Any change to its files makes it stale, except the
// landing of another proposal: after that it may land if it still changes the same lines under the same headings.
import { type Draft, diffsOf, type FileDiff } from "../../../instructions/patch/draft.ts";
import { linesOf } from "../../../instructions/patch/lines.ts";
import { LIST_MARKER } from "../../../instructions/patch/normalize.ts";
import { nameOf, placeOf } from "../../../instructions/patch/place.ts";
import { bytesOf, destinationOf } from "../../../util/files.ts";
import { hashOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import { lessonPath } from "../../../util/lesson-folder.ts";
import type { Finding, Pending, Seen } from "../proposal/pending.ts";
import { type Plan, planLanding, type Setting } from "./plan.ts";

const HEADING = /^#{1,6}\s/;
const HUNK = /^@@ -\S+ \+(\d+)/;

/** What a finding's preview was made from, and what it showed. An approval is of that preview, and of nothing else. */
export function previewed({ follows }: Finding, draft: Draft): Pick<Finding, "seen" | "shown"> {
  const { files, checkout, host } = draft;
  const lesson = follows ? [look(nameOf(lessonPath(checkout, follows.lesson), checkout, host), checkout, host)] : [];
  const patched = [...files.values()].map(({ name, real, bytes }) => ({ name, real, digest: bytes && hashOf(bytes) }));
  return { seen: [...patched, ...lesson], shown: changesIn(draft) };
}

/** The names of the files in which these findings would no longer do what the preview showed. */
export function changedSincePreview(findings: Finding[], { alsoSeen = [] }: Pending, setting: Setting): string[] {
  const changed = findings.flatMap((finding) => {
    const differing = finding.seen.flatMap((then) => {
      const now = look(then.name, setting.checkout, setting.host);
      return isSame(now, then) ? [] : { now, isMoved: now.real !== then.real };
    });
    if (differing.length === 0) return [];
    const byOthers = differing.every(({ now, isMoved }) => !isMoved && alsoSeen.some((other) => isSame(now, other)));
    const plan = byOthers ? planLanding([finding], setting) : undefined;
    const isAsShown = plan?.problems.length === 0 && changesIn(plan.draft) === finding.shown;
    return isAsShown ? [] : differing.map(({ now }) => now.name);
  });
  return [...new Set(changed)];
}

/** What a plan that has been written made of those files of a waiting proposal that were as it knew them. */
export function seenAfter({ draft, writes }: Plan, { findings, alsoSeen = [] }: Pending): Seen[] {
  const known = [...findings.flatMap(({ seen }) => seen), ...alsoSeen];
  return writes.flatMap(({ file, content }) => {
    const patched = draft.files.get(file);
    if (!patched) return [];
    const before = { name: patched.name, real: file, digest: patched.bytes && hashOf(patched.bytes) };
    const digest = content === undefined ? undefined : hashOf(content);
    return known.some((seen) => isSame(seen, before)) ? { ...before, digest } : [];
  });
}

function isSame(a: Seen, b: Seen): boolean {
  return a.real === b.real && a.digest === b.digest;
}

function look(name: string, checkout: string, host: Host): Seen {
  const real = destinationOf(placeOf(name, checkout, host));
  const bytes = bytesOf(real);
  return { name, real, digest: bytes && hashOf(bytes) };
}

/** A hash of every changed line with its heading. Two proposals may both bring the heading, and renumber a list. */
function changesIn(draft: Draft): string {
  const textOf = ({ file }: FileDiff): string =>
    [...draft.files.values()].find(({ name }) => name === file)?.text ?? "";
  return hashOf(JSON.stringify(diffsOf(draft).map((diff) => [diff.file, changedLines(diff, linesOf(textOf(diff)))])));
}

function changedLines({ lines }: FileDiff, after: string[]): string[][] {
  let above = 0;
  return lines.flatMap((line) => {
    const [sign = "", text] = [line[0], line.slice(1)];
    if (sign === "@") above = Number(HUNK.exec(line)?.[1] ?? 1) - 1;
    else if (sign !== "-") above++;
    const isChange = sign === "-" || (sign === "+" && !HEADING.test(text));
    if (!isChange || text.trim() === "") return [];
    const heading = after.slice(0, Math.max(0, above)).findLast((other) => HEADING.test(other)) ?? "";
    return [[sign, heading.trim(), text.replace(LIST_MARKER, "")]];
  });
}
