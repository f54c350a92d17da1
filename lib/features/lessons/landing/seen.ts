// What the files held when the preview was made. An approval is of that preview, and of nothing else.
import type { Draft } from "../../../instructions/patch/draft.ts";
import { nameOf, placeOf } from "../../../instructions/patch/place.ts";
import { bytesOf, destinationOf } from "../../../util/files/files.ts";
import { lessonPath } from "../../../util/files/lesson-folder.ts";
import { digestOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import type { Finding } from "../proposal/pending.ts";

type Seen = Finding["seen"][number];

export function filesSeen({ follows }: Finding, { files, checkout, host }: Draft): Seen[] {
  const lesson = follows ? [look(nameOf(lessonPath(checkout, follows.lesson), checkout, host), checkout, host)] : [];
  return [
    ...[...files.values()].map(({ name, real, bytes }) => ({ name, real, digest: bytes && digestOf(bytes) })),
    ...lesson,
  ];
}

/** The names of the files that are no longer what the preview saw, or no longer where it saw them. */
export function changedSincePreview(findings: Finding[], checkout: string, host: Host): string[] {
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
  return { name, real, digest: bytes && digestOf(bytes) };
}
