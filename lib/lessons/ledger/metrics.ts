// The counter in `.wrangler/cache/metrics.json`.
import { join } from "node:path";
import { isObject } from "../../sources/values.ts";
import type { Write } from "./gap.ts";
import { readSharedJson, writeOf } from "./shared-json.ts";

const METRICS_FILE = ".wrangler/cache/metrics.json";
const COUNTER = "gapsDetected";

/** The file with its counter raised, or why it was left alone. */
export function planCount(checkout: string, incidents: number): { write?: Write; problem?: string } {
  const json = readSharedJson(join(checkout, METRICS_FILE));
  const value = json.value === undefined ? {} : json.value;
  const counted = isObject(value) ? (value[COUNTER] ?? 0) : undefined;
  if (json.problem || !isObject(value) || typeof counted !== "number") {
    const problem = json.problem ?? `has no place for a number at ${COUNTER}`;
    return { problem: `${METRICS_FILE} ${problem}, so it was left alone and this gap is not counted there.` };
  }
  return { write: writeOf({ ...json, value: { ...value, [COUNTER]: counted + incidents } }) };
}
