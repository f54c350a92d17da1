// Codex records the project's AGENTS.md files as one text. This gives each line back to the file that it came from.
import { join } from "node:path";
import type { Host } from "../../util/host.ts";
import type { InstructionFile, RecordedFile } from "../instruction-rules.ts";
import { codexFolder } from "./transcripts.ts";

export function splitRecord(recorded: RecordedFile[], files: InstructionFile[], host: Host): RecordedFile[] {
  const loaded = files.filter(({ loads, text }) => loads === "always" && text.trim());
  const user = loaded.find(({ scope }) => scope === "user");
  const inProject = loaded.filter(({ scope }) => scope === "project");
  return recorded.flatMap((part) => {
    // Older clients do not say whose a single text is.
    if (part.scope === "User" || (recorded.length === 1 && part.content === user?.text.trim())) {
      return { ...part, file: user?.file ?? join(codexFolder(host), "AGENTS.md") };
    }
    return inProject.length ? dealtOut(part, inProject) : part;
  });
}

/** A line goes to the first file, from the current one on, that still has it. One that none has stays with its neighbours. */
function dealtOut({ scope, content }: RecordedFile, files: InstructionFile[]): RecordedFile[] {
  const shares = files.map(({ file, text }) => ({
    file,
    left: text.split("\n").flatMap((line) => line.trim() || []),
    lines: [] as string[],
  }));
  let current = 0;
  let blanks = 0;
  for (const line of content.split("\n")) {
    const words = line.trim();
    const holder = words ? shares.findIndex(({ left }, index) => index >= current && left.includes(words)) : current;
    // A file's last line end and the blank line that Codex adds make two.
    const isNextFile = blanks >= 2 && current + 1 < shares.length;
    current = holder >= 0 ? holder : current + Number(isNextFile);
    blanks = words ? 0 : blanks + 1;
    const share = shares[current];
    share?.lines.push(line);
    if (holder >= 0 && words) share?.left.splice(share.left.indexOf(words), 1);
  }
  return shares.flatMap(({ file, lines }) =>
    lines.length ? { file, scope, content: lines.join("\n").trimEnd() } : [],
  );
}
