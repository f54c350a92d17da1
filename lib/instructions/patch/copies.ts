// Where else a rule stands: people move and copy rules between instruction files.
import { realPath } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { instructionsOf } from "../loaded.ts";
import type { Searchable } from "../search.ts";
import { duplicateIn } from "./duplicates.ts";
import { linesOf } from "./lines.ts";
import { tagsIn } from "./tag.ts";
import { passagesIn, wordingOf } from "./wording.ts";

export interface Copy {
  file: string;
  line: number;
  /** Without its citation, it may have been there before the lesson. */
  cited: boolean;
}

/** What either client loads in the checkout, each file once. Plugins' files are not the user's. */
export function filesWithRules(checkout: string, host: Host): Searchable[] {
  const found = (["claude", "codex"] as const).flatMap((client) => {
    const { files, skills } = instructionsOf({ ...host, cwd: checkout }, client);
    return [...files, ...skills.filter(({ scope }) => scope !== "plugin")];
  });
  return [...new Map(found.toReversed().map((one) => [realPath(one.file), one])).values()].reverse();
}

/** At most one for each file, those with the rule's citation first. */
export function copiesIn(files: Searchable[], rule: string): Copy[] {
  const copies = files.flatMap(({ file, text }) => {
    const wording = wordingOf(linesOf(text));
    const [passage] = tagsIn(rule).length ? passagesIn(wording, linesOf(rule), true) : [];
    const line = passage ? passage.at + 1 : duplicateIn(text, rule);
    return line ? { file, line, cited: passage !== undefined } : [];
  });
  return copies.sort((a, b) => Number(b.cited) - Number(a.cited));
}
