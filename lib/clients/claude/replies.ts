// The model's side of the conversation.
import { addCall, addEvent, addRemark, type Moment, stepFor } from "../../session/draft.ts";
import type { Call, ToolKind, Usage } from "../../session/model.ts";
import { textOfContent } from "../values.ts";
import type { Reading } from "./reading.ts";
import { type AssistantRecord, blocksOf, type RecordedUsage } from "./records.ts";
import { describeCall } from "./tools.ts";

/** What the agent does to carry out one of afteraction's commands. An edit or another program is work even there. */
const FOLLOWS_A_COMMAND = new Set<ToolKind>(["read", "search", "question", "notes"]);

export function readReply(reading: Reading, moment: Moment, { message, isApiErrorMessage }: AssistantRecord): void {
  const { draft, keeper } = reading;
  if (isApiErrorMessage) addEvent(draft, moment, { kind: "api-error", text: textOfContent(message.content) });
  // The client writes these itself.
  if (isApiErrorMessage || message.model === "<synthetic>") return;

  const step = stepFor(draft, moment, message.id ?? moment.uuid);
  const usage = message.usage && usageOf(message.usage, message.model, step.at);
  // Every line of a reply repeats its usage, and old clients put a placeholder on the early ones.
  if (usage && usage.output >= (step.usage?.output ?? 0)) step.usage = usage;

  for (const block of blocksOf(message.content)) {
    if (block.type === "text") addRemark(draft, moment, step, "said", block.text ?? "");
    if (block.type === "thinking") addRemark(draft, moment, step, "thought", block.thinking ?? "");
    if (block.type === "tool_use" && block.id && block.name) {
      const call = describeCall(block.id, block.name, keeper.input(block.input ?? {}, step.turn));
      call.cwd = reading.cwd;
      if (!moment.agent && draft.session.turns.at(-1)?.own && FOLLOWS_A_COMMAND.has(call.kind)) call.own = true;
      noteBrief(reading, addCall(draft, moment, step, call));
    }
  }
}

function noteBrief({ callsByBrief }: Reading, call: Call): void {
  const brief = call.input.prompt;
  if (call.kind !== "agent" || typeof brief !== "string") return;
  if (!callsByBrief.get(brief)?.push(call)) callsByBrief.set(brief, [call]);
}

export function usageOf(recorded: RecordedUsage, model: string | undefined, at: number): Usage {
  const cacheWrite = recorded.cache_creation_input_tokens ?? 0;
  return {
    model: model ?? "unknown model",
    at,
    input: recorded.input_tokens ?? 0,
    output: recorded.output_tokens,
    cacheRead: recorded.cache_read_input_tokens ?? 0,
    cacheWrite,
    cacheWrite1h: Math.min(cacheWrite, recorded.cache_creation?.ephemeral_1h_input_tokens ?? 0),
  };
}
