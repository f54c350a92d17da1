// `attachment` and `system` records: input that came in mid-turn, hooks, compaction, and what the model was given.
import { addEvent, addHuman, advanceClock, type Moment } from "../../session/draft.ts";
import type { LoadedContext } from "../../session/model.ts";
import { type JsonObject, namesListedIn, textOfContent } from "../values.ts";
import { commandLine, typedText } from "./prompts.ts";
import type { Reading } from "./reading.ts";
import { attachmentSchema, nestedMemorySchema, systemSchema } from "./records.ts";
import { readTaskNotice } from "./results.ts";

const BLOCKED_PROMPT_LEAD = "Original prompt: ";
/** Of skills, and of instruction files. Far more than a model can be given. */
const MAX_LISTED = 2000;

/** False when the record is damaged. */
export function readAttachment(reading: Reading, moment: Moment, record: JsonObject): boolean {
  const attachment = attachmentSchema.safeParse(record).data?.attachment;
  if (!attachment) return false;
  const { draft } = reading;
  const { context } = draft.session;
  const callId = draft.calls.get(attachment.toolUseID ?? "")?.id;
  switch (attachment.type) {
    case "queued_command": {
      const text = typedText(attachment.prompt ?? "");
      const byPerson = attachment.origin ? attachment.origin.kind === "human" : attachment.commandMode === "prompt";
      if (text.startsWith("<task-notification>")) readTaskNotice(reading, moment, text);
      else if (byPerson && text && !moment.agent) addHuman(draft, moment, { kind: "mid-turn", text });
      break;
    }
    case "hook_blocking_error":
      // A Stop hook's feedback has a record of its own.
      if (attachment.hookEvent === "Stop") break;
      addEvent(draft, moment, { kind: "hook-feedback", text: attachment.blockingError?.blockingError ?? "", callId });
      break;
    case "hook_non_blocking_error":
      addEvent(draft, moment, { kind: "hook-error", text: attachment.stderr ?? "", callId });
      break;
    case "skill_listing":
      noteSkills(context, attachment.names ?? namesListedIn(textOfContent(attachment.content)));
      break;
    case "instructions":
      for (const file of attachment.files ?? []) noteInstructions(context, file);
      break;
    case "nested_memory":
      noteInstructions(context, nestedMemorySchema.safeParse(attachment.content).data);
      break;
  }
  return true;
}

function noteSkills(context: LoadedContext, names: string[]): void {
  const isNews = names.some((name, at) => name !== context.skills[at]);
  if (isNews && context.skills.length < MAX_LISTED) context.skills = [...new Set([...context.skills, ...names])];
}

function noteInstructions(context: LoadedContext, file?: { path: string; type?: string; content?: string }): void {
  if (!file || context.instructions.length >= MAX_LISTED) return;
  if (context.instructions.some((known) => known.file === file.path)) return;
  context.instructions.push({ file: file.path, scope: file.type ?? "", content: file.content ?? "" });
}

export function readSystem({ draft }: Reading, moment: Moment, record: JsonObject): void {
  const { subtype, content = "", compactMetadata, promptSubmitEnding } = systemSchema.parse(record);
  if (subtype === "compact_boundary") {
    // The record of the person's /compact comes after it.
    advanceClock(draft, moment, compactMetadata?.trigger === "manual" ? "waiting" : "working");
    addEvent(draft, moment, { kind: "compaction", text: compactMetadata?.trigger ?? "" });
  } else if (subtype === "local_command" && content.startsWith("<command-")) {
    addHuman(draft, moment, { kind: "builtin", text: commandLine(content) });
  } else if (promptSubmitEnding && content.includes(BLOCKED_PROMPT_LEAD)) {
    const text = content.slice(content.indexOf(BLOCKED_PROMPT_LEAD) + BLOCKED_PROMPT_LEAD.length);
    addHuman(draft, moment, { kind: "blocked", text });
  }
}
