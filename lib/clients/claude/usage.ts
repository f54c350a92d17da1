// What a reply used, and the client's own account of what the session cost.
import type { Step, Usage } from "../../session/model.ts";
import { isObject, type JsonObject } from "../values.ts";
import { adviceSchema, costStateSchema, type RecordedUsage } from "./records.ts";
import type { ReaderState } from "./state.ts";

const ANYWHERE = new Set(["", "global", "not_available"]);

export function readUsage({ advice }: ReaderState, step: Step, recorded: RecordedUsage, model?: string): void {
  // Every line of a reply repeats its usage, and old clients put a placeholder on the early ones.
  if (recorded.output_tokens < (step.usage?.output ?? 0)) return;
  step.usage = usageOf(recorded, model, step.at);
  if (!Array.isArray(recorded.iterations)) return;
  const advisors = recorded.iterations.flatMap((iteration: unknown) => {
    const used = isObject(iteration) && iteration.type === "advisor_message" && adviceSchema.safeParse(iteration).data;
    return used ? usageOf(used, used.model, step.at) : [];
  });
  if (advisors.length) advice.set(step.messageId, advisors);
}

export function usageOf(recorded: RecordedUsage, model: string | undefined, at: number): Usage {
  const { speed, inference_geo = "", service_tier = "standard", server_tool_use } = recorded;
  const cacheWrite = recorded.cache_creation_input_tokens ?? 0;
  const usage: Usage = {
    model: model ?? "unknown model",
    at,
    input: recorded.input_tokens ?? 0,
    output: recorded.output_tokens,
    cacheRead: recorded.cache_read_input_tokens ?? 0,
    cacheWrite,
    cacheWrite1h: Math.min(cacheWrite, recorded.cache_creation?.ephemeral_1h_input_tokens ?? 0),
  };
  if (speed === "fast") usage.fast = true;
  if (!ANYWHERE.has(inference_geo)) usage.geography = inference_geo;
  if (service_tier !== "standard") usage.serviceTier = service_tier;
  if (server_tool_use?.web_search_requests) usage.webSearches = server_tool_use.web_search_requests;
  return usage;
}

/** Each such record is a running total, so the last one stands. */
export function readCostState({ builder: { session }, copiedUntil }: ReaderState, record: JsonObject): void {
  const { totalCostUSD, startTime = 0, hasUnknownModelCost = false, modelUsage = {} } = costStateSchema.parse(record);
  if (totalCostUSD === undefined) return;
  session.recordedCost = totalCostUSD;
  session.costRecord = {
    byModel: Object.entries(modelUsage).map(([model, used]) => ({
      model,
      usd: used.costUSD,
      input: used.inputTokens ?? 0,
      output: used.outputTokens ?? 0,
      cacheRead: used.cacheReadInputTokens ?? 0,
      cacheWrite: used.cacheCreationInputTokens ?? 0,
      cacheWrite1h: used.cacheCreationEphemeral1hInputTokens ?? 0,
      webSearches: used.webSearchRequests ?? 0,
    })),
    from: startTime,
    until: session.endedAt,
    // `--fork-session` carries the total on, and `/branch` starts a new one.
    includesParent: copiedUntil !== undefined && startTime <= copiedUntil,
    guessed: hasUnknownModelCost,
  };
}
