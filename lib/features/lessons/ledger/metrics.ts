// The count of incidents in `.wrangler/cache/metrics.json`.
import { isObject } from "../../../clients/values.ts";
import { sumOf } from "../../../util/collections.ts";
import { addEvidence } from "./gap.ts";
import { entriesOf, type Ledger } from "./ledger-file.ts";
import { METRICS_FILE, parseJson, readSharedFile, rewrite, type Write } from "./shared-file.ts";

const COUNT_LINE = /^\s*"(?:gapsDetected|afteractionIncidents)": \d+,$/;

/**
 * Raises `gapsDetected` by the incidents just added to the ledger, and by those that a merge brought. Git cannot add
 * two branches' counts, so `afteractionIncidents` says how many of the ledger's incidents the count includes.
 */
export function planMetrics(checkout: string, ledger: Ledger, added: number): { writes: Write[]; notes: string[] } {
  const file = readSharedFile(checkout, METRICS_FILE);
  const { value = {}, problem = file.problem } = parseJson(withLastCounts(file.text ?? ""));
  const { gapsDetected, afteractionIncidents, ...others } = isObject(value) ? value : { gapsDetected: "" };
  const detected = gapsDetected ?? 0;
  if (problem || typeof detected !== "number") {
    const why = problem ?? "has no place for a number at gapsDetected";
    const note = `${METRICS_FILE} ${why}, so it was left alone and this gap is not counted there.`;
    return { writes: [], notes: added ? [note] : [] };
  }
  const incidents = sumOf(entriesOf(ledger), ({ entry }) => addEvidence([], entry.afteractionEvidence).added);
  const isOurs = typeof afteractionIncidents === "number";
  const rise = Math.max(added, isOurs ? incidents - afteractionIncidents : 0);
  const wasMerged = isOurs && (file.text ?? "").split('"afteractionIncidents"').length > 2;
  if (rise === 0 && !wasMerged) return { writes: [], notes: [] };
  // The counts are never last: with a comma on each, two branches' lines together are still JSON.
  const rest = Object.keys(others).length ? others : { version: 1 };
  const counted = { gapsDetected: detected + rise, afteractionIncidents: incidents, ...rest };
  return { writes: [rewrite(file, `${JSON.stringify(counted, null, file.indent)}\n`)], notes: [] };
}

/** Under git's `diff3` conflict style a merge repeats the lines around the counts too. This keeps the last copy. */
function withLastCounts(text: string): string {
  const lines = text.split("\n");
  const isStart = (line: string): boolean => COUNT_LINE.test(line) && line.includes("gapsDetected");
  const [first, last] = [lines.findIndex(isStart), lines.findLastIndex(isStart)];
  if (first === last) return text;
  const kept = [...lines.slice(0, first), ...lines.slice(last)];
  const isCopy = (line: string): boolean => COUNT_LINE.test(line) || kept.some((one) => one.trim() === line.trim());
  return lines.slice(first, last).every(isCopy) ? kept.join("\n") : text;
}
