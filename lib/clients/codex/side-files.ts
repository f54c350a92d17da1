// What Codex keeps about its threads outside their rollouts: their names, and which of them it imported.
import { join } from "node:path";
import * as z from "zod/mini";
import { stampOf } from "../../util/checked-file.ts";
import { jsonOf, statOf, textOf } from "../../util/files.ts";
import { text } from "../fields.ts";
import { firstText, parseObject } from "../values.ts";
import { homeOfRollout } from "./rollouts.ts";

const importsSchema = z.lazy(() =>
  z.object({ records: z.array(z.object({ source_path: text, imported_thread_id: text })) }),
);

/** The name that the thread was last given. */
export const nameOfThread = lookupIn("session_index.jsonl", (file) =>
  (textOf(file) ?? "").split("\n").map((line) => {
    const entry = (line && parseObject(line)) || {};
    return [firstText(entry, ["id"]), firstText(entry, ["thread_name"])];
  }),
);

const sourceOfImport = lookupIn("external_agent_session_imports.json", (file) => {
  const records = importsSchema.safeParse(jsonOf(file)).data?.records ?? [];
  return records.map((record) => [record.imported_thread_id, record.source_path]);
});

/** The thread began as an import of another client's transcript, and that is still there. */
export function hasOriginal(rollout: string, id = ""): boolean {
  const source = sourceOfImport(rollout, id);
  return source !== undefined && statOf(source) !== undefined;
}

/** Looks a thread up in a file of its Codex home, which is parsed again only when it has changed. */
function lookupIn(
  name: string,
  entriesOf: (file: string) => [id: string | undefined, value: string | undefined][],
): (rollout: string, id: string) => string | undefined {
  let known = { stamp: "", entries: new Map<string | undefined, string | undefined>() };
  return (rollout, id) => {
    const home = homeOfRollout(rollout);
    if (home === undefined) return undefined;
    const file = join(home, name);
    const stamp = `${file} ${stampOf(file)}`;
    if (stamp !== known.stamp) known = { stamp, entries: new Map(entriesOf(file)) };
    return known.entries.get(id) || undefined;
  };
}
