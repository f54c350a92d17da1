import { bullets } from "../../../output/markdown.ts";
import { pathCode } from "../../../output/session-frame.ts";
import type { Session } from "../../../session/model.ts";
import { firstFew } from "../../../util/format.ts";
import { type ChecklistItem, commandToDocument, type Selected } from "../explain/checklist.ts";
import type { BacktrackReport } from "../explain/report.ts";
import { callText } from "./phrases.ts";

const MAX_NUMBERS = 8;

const WORDING: Record<ChecklistItem, string> = {
  "read-before-editing": "Read before editing",
  "verify-paths": "Verify paths",
  "test-incrementally": "Test incrementally",
  "make-smaller-edits": "Make smaller edits",
  "check-command-syntax": "Check command syntax",
  "re-read-after-failure": "Re-read after a failure",
  "state-requirements": "State requirements",
  "document-environment": "Document the environment",
};

export function checklistText({ session, checklist }: BacktrackReport): string {
  if (checklist.length === 0) return "The evidence of this session selects no item.";
  return bullets(
    checklist.map((selected) => {
      const numbers = selected.because.map(({ number }) => String(number));
      return `[ ] **${WORDING[selected.item]}** (no. ${firstFew(numbers, MAX_NUMBERS)})${particulars(session, selected)}`;
    }),
  );
}

/** Two items name what they are about: the files, and the commands that worked. */
function particulars(session: Session, { item, because }: Selected): string {
  const named = (lead: string, names: string[]): string => (names.length ? lead + firstFew([...new Set(names)]) : "");
  if (item === "state-requirements") {
    const files = because.flatMap(({ file }) => (file ? pathCode(session, file) : []));
    return named(" for ", files);
  }
  if (item !== "document-environment") return "";
  const calls = because.flatMap((episode) => commandToDocument(episode) ?? []);
  const commands = calls.map((call) => callText(session, call, 80));
  return named("; what worked: ", commands);
}
