// What the client put before the model: the shell, AGENTS.md and the skills.

import { locate } from "../files.ts";
import { namesListedIn, tagged } from "../values.ts";
import type { Reading } from "./reading.ts";
import { dialectOf } from "./tools.ts";

const INSTRUCTIONS_LEAD = /^# AGENTS\.md instructions(?: for (.+))?/;
/** It stands between the user's own AGENTS.md and the project's. */
const PROJECT_PART = "--- project-doc ---";
const SKILLS_LEAD = "### Available skills";

export function readContext(reading: Reading, text: string): void {
  if (text.startsWith("<environment_context>")) {
    reading.dialect = dialectOf(tagged(text, "shell")) ?? reading.dialect;
    reading.cwd = tagged(text, "cwd") ?? reading.cwd;
    return;
  }
  if (reading.delegated && reading.threadId !== reading.draft.session.id) return;
  const { context } = reading.draft.session;
  const lead = INSTRUCTIONS_LEAD.exec(text);
  const content = lead ? tagged(text, "INSTRUCTIONS") : text.startsWith("<user_i") && tagged(text, "user_instructions");
  if (content && context.instructions.length === 0) {
    const file = locate(lead?.[1] ?? reading.cwd, "AGENTS.md");
    context.instructions.push({ file, scope: "Project", content: content.split(PROJECT_PART).at(-1)?.trim() ?? "" });
  }
  const skills = text.indexOf(SKILLS_LEAD);
  if (skills >= 0) context.skills = namesListedIn(text.slice(skills + SKILLS_LEAD.length).split("\n#", 1)[0] ?? "");
}
