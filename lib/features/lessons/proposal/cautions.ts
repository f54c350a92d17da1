// What the person should know about a change before approving it. None of these is a reason to refuse it.
import { dirname } from "node:path";
import { frontMatterOf } from "../../../instructions/front-matter.ts";
import type { Instructions } from "../../../instructions/loaded.ts";
import type { DraftFile } from "../../../instructions/patch/draft.ts";
import { generatedBlockChanged } from "../../../instructions/patch/generated.ts";
import { linesOf } from "../../../instructions/patch/lines.ts";
import { isWritable, realPath, statOf } from "../../../util/files/files.ts";

const OWNER_WRITES = 0o200;

/** What the text of a skill or command can do besides instructing. */
const POWERS: [string, (text: string) => unknown][] = [
  ["lets the agent use tools without asking (allowed-tools)", (text) => frontMatterOf(text).data["allowed-tools"]],
  ["sets up hooks, which run commands", (text) => frontMatterOf(text).data.hooks],
  ["runs shell commands whenever it is loaded", (text) => text.match(/(?<!\S)!`[^`\n]{1,2000}`|^```!\n[^`]{0,2000}/gm)],
];

export function cautionsOf(file: DraftFile, { files, ignored }: Instructions): string[] {
  const { name, real, original, text = "" } = file;
  const isIt = (other: { file: string }): boolean => realPath(other.file) === real;
  const unloaded = ignored.find(isIt);
  const loaded = files.find(isIt);
  const isReadOnly = ((statOf(real)?.mode ?? OWNER_WRITES) & OWNER_WRITES) === 0;
  const generated = generatedBlockChanged(original.text, text);
  const limit = loaded?.linesLoaded;
  const gained = POWERS.filter(
    ([, powerIn]) => powerIn(text) && JSON.stringify(powerIn(text)) !== JSON.stringify(powerIn(original.text)),
  );
  return [
    unloaded && `The agent does not load ${name}: it is ${unloaded.note}.`,
    loaded && loaded.encoding !== "utf-8" && `${name} is ${loaded.note}.`,
    limit && linesOf(text).length > limit && `Only the first ${limit} lines of ${name} reach the agent.`,
    isReadOnly && `${name} is read-only. A yes changes it all the same, and it stays read-only.`,
    generated && `The change to ${name} lies under ${generated}: a tool that rewrites that block would drop it.`,
    !isWritable(dirname(real)) &&
      `${name} cannot be written from here, as in a sandbox. \`apply\` will give a command for the person's own terminal.`,
    ...(/SKILL\.md$|\/(?:commands|agents)\//.test(name) ? gained.map(([power]) => `${name} ${power}.`) : []),
  ].filter((caution) => typeof caution === "string");
}
