// Validates guards for the hook: a JSON list of their texts in, a list of guards and problems out.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { type Guard, guardSchema } from "../../lib/features/guards/schema.ts";
import { NO_GUARD } from "../../lib/util/lesson-folder.ts";

const texts: string[] = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify(texts.map(parseGuard)));

/** The guard in a lesson's `guard: …` lines, or what is wrong with it. */
function parseGuard(text: string): Guard | string {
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
