import type { GapStatus } from "../ledger/gap.ts";
import type { Ledger } from "../ledger/ledger-file.ts";
import { planStatuses } from "../ledger/status.ts";
import { isInForce, type Lesson } from "../lesson.ts";

/** A gap is retired when its last lesson goes out of force, and is pending again when one comes back. */
export function planGapStatuses(
  checkout: string,
  before: Lesson[],
  after: Lesson[],
  ledger?: Ledger,
): ReturnType<typeof planStatuses> {
  const gapsOf = (lessons: Lesson[]): Set<string> => new Set(lessons.filter(isInForce).flatMap(({ gap }) => gap ?? []));
  const [then, now] = [gapsOf(before), gapsOf(after)];
  const statuses = new Map<string, GapStatus>();
  for (const gap of then) if (!now.has(gap)) statuses.set(gap, "RETIRED");
  for (const gap of now) if (!then.has(gap)) statuses.set(gap, "PENDING");
  return planStatuses(checkout, statuses, ledger);
}
