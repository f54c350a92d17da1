import { parse } from "yaml";
import { NO_GUARD } from "../../../util/lesson-folder.ts";
import { type Guard, guardSchema } from "../schema.ts";

/** The guard in a lesson's `guard: …` lines, or what is wrong with it. */
export function parseGuard(text: string): Guard | string {
  let written: unknown;
  try {
    // Aliases can make a few lines stand for gigabytes.
    written = parse(text, { logLevel: "error", maxAliasCount: 0 }).guard;
  } catch {
    return "its guard is not YAML";
  }
  if (written === undefined) return NO_GUARD;
  const { data, error } = guardSchema.safeParse(written);
  const [issue] = error?.issues ?? [];
  return data ?? `${["guard", ...(issue?.path ?? [])].join(".")}: ${issue?.message}`;
}
