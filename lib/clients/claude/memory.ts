// Claude Code's auto-memory: where it lies, and how much of its index loads.
import { isAbsolute, join } from "node:path";
import { expandHome, type Host } from "../../util/host.ts";
import { instructionFile, markdownUnder } from "../instruction-files.ts";
import type { FileSearch, InstructionFile, MarkdownParser } from "../instruction-rules.ts";
import { projectOf } from "../project.ts";
import { isSwitchedOn, setting, settingsOf } from "./settings.ts";
import { projectsFolder, slugOf } from "./transcripts.ts";

const MAX_LINES = 200;
/** The client speaks of bytes, and counts characters. */
const MAX_CHARACTERS = 25_000;
const TOPIC = { scope: "memory", loads: "on-demand", note: "when the agent chooses to read it" } as const;

/** Undefined when auto-memory is switched off. A repository can point it anywhere, which is no leave to write there. */
export function memoryFolder(host: Host, purpose?: "write"): string | undefined {
  const settings = settingsOf(host);
  if (isSwitchedOn("CLAUDE_CODE_DISABLE_AUTO_MEMORY", host, settings)) return undefined;
  if (setting(settings, "autoMemoryEnabled") === false) return undefined;
  const deciding = settings.findLast(({ values }) => values?.autoMemoryDirectory !== undefined);
  const chosen = expandHome(deciding?.values?.autoMemoryDirectory ?? "", host.home);
  if (isAbsolute(chosen)) return purpose === "write" && deciding?.scope === "project" ? undefined : join(chosen, ".");
  const named = host.env.CLAUDE_CONFIG_DIR && host.env.CLAUDE_CODE_PROJECT_DIR_NAME;
  return join(projectsFolder(host), named || slugOf(projectOf(host.cwd).root), "memory");
}

export function memoryFiles(host: Host, search: FileSearch): InstructionFile[] {
  const folder = memoryFolder(host);
  if (!folder) return [];
  const index = join(folder, "MEMORY.md");
  // Nor is a folder that a repository chose walked: it could be the whole home folder.
  const others = memoryFolder(host, "write") ? markdownUnder(folder, search) : [];
  return [
    ...instructionFile(index, { scope: "memory", loads: "always" }, search.drafted).map((found) =>
      withinLimits(found, search.markdown),
    ),
    ...others
      .filter((file) => file !== index && file.endsWith(".md"))
      .flatMap((file) => instructionFile(file, TOPIC, search.drafted)),
  ];
}

/** Front matter, comments and the blank lines after either are dropped before the client counts. */
function withinLimits(index: InstructionFile, markdown: MarkdownParser): InstructionFile {
  const written = index.text.split("\n");
  const first = index.text.slice(0, markdown.frontMatterOf(index.text).bodyStart).split("\n").length - 1;
  let [lines, characters, isDropping] = [0, -1, true];
  for (const [at, line] of markdown.withoutComments(index.text).trimEnd().split("\n").entries()) {
    isDropping = at < first || (!line.trim() && (isDropping || line !== written[at]));
    if (isDropping) continue;
    lines++;
    characters += line.length + 1;
    if (lines <= MAX_LINES && characters <= MAX_CHARACTERS) continue;
    const limit = lines > MAX_LINES ? `${MAX_LINES} lines` : "25,000 characters";
    const fix = "Shorten it, by moving detail into other files of its folder.";
    return { ...index, linesLoaded: at, note: index.note ?? `cut at the ${limit} that Claude Code loads`, fix };
  }
  return index;
}
