import { UserError } from "./user-error.ts";

const HOUR_MS = 3_600_000;
const HOURS_IN: Record<string, number> = { h: 1, d: 24, w: 24 * 7, mo: 24 * 30, y: 24 * 365 };

/** The time that an option such as `--since` means: an age such as `7d`, or the start of a day in the user's time zone. */
export function timeAgo(age: string, now: number, option = "--since"): number {
  const [, amount, unit = ""] = /^(\d{1,4})(h|d|w|mo|y)$/.exec(age) ?? [];
  const day = /^\d{4}-\d\d-\d\d$/.test(age) ? Date.parse(`${age}T00:00`) : Number.NaN;
  const time = amount ? now - Number(amount) * (HOURS_IN[unit] ?? 0) * HOUR_MS : day;
  if (Number.isNaN(time)) {
    throw new UserError(
      `${option} takes an age such as 12h, 7d, 2w or 3mo, or a day such as 2026-03-01, not "${age}".`,
    );
  }
  return Math.max(0, time);
}
