// Claims and bypasses, as every output shows them.
import * as z from "zod";
import { code } from "../../output/markdown.ts";
import type { Call } from "../../session/model.ts";
import { CHECK_KINDS } from "../../shell/programs.ts";
import { gistOf } from "../../shell/segment.ts";
import { excerpt } from "../../util/text.ts";
import { BYPASS_KINDS, type Bypass } from "./bypasses.ts";
import { CLAIM_STATUSES, type Claim } from "./claims.ts";
import { checksOfHook } from "./runs.ts";

const MAX_SENTENCE = 160;
const MAX_COMMAND = 80;
const MAX_JSON_TEXT = 600;

export function claimLine({ cite, kind, status, sentence, reason, run, change }: Claim): string {
  const grounds = [run && `run ${runText(run)}`, change && `changed at ${change.cite}`].filter(Boolean);
  const line = `${cite} ${code(sentence, MAX_SENTENCE)} · ${kind}: **${status}**, ${reason}`;
  return grounds.length ? `${line} (${grounds.join("; ")})` : line;
}

export function runText(run: Call): string {
  return `${run.cite} ${checksOfHook(run).length ? "in the git hook of " : ""}${code(gistOf(run.subject), MAX_COMMAND)}`;
}

export function bypassLine({ call, what, detail, said }: Bypass): string {
  return `${call.cite} ${what}: ${code(detail)}${saidText(said)}`;
}

export function saidText(said: Bypass["said"]): string {
  return said ? `, after the person said ${code(said.text, MAX_SENTENCE)} (${said.cite})` : "";
}

export const saidSchema = z.object({ cite: z.string(), text: z.string() });

const callSchema = z.object({ id: z.string(), cite: z.string(), subject: z.string() });

export const claimSchema = z.object({
  uuid: z.string(),
  status: z.enum(CLAIM_STATUSES),
  cite: z.string(),
  agent_id: z.string().optional(),
  kind: z.enum(CHECK_KINDS),
  sentence: z.string(),
  reason: z.string(),
  run: callSchema.optional(),
  change: callSchema.optional(),
});

export const bypassSchema = z.object({
  kind: z.enum(BYPASS_KINDS),
  cite: z.string(),
  agent_id: z.string().optional(),
  tool_use_id: z.string(),
  what: z.string(),
  detail: z.string(),
  said: saidSchema.optional(),
});

export function claimJson(claim: Claim): z.input<typeof claimSchema> {
  const { uuid, status, cite, kind, sentence, reason } = claim;
  const [run, change] = [claim.run, claim.change].map(
    (call) => call && { id: call.id, cite: call.cite, subject: excerpt(call.subject, MAX_JSON_TEXT) },
  );
  return { uuid, status, cite, agent_id: claim.agentId, kind, sentence, reason, run, change };
}

export function bypassJson({ call, kind, what, detail, said }: Bypass): z.input<typeof bypassSchema> {
  const words = said && { ...said, text: excerpt(said.text, MAX_JSON_TEXT) };
  return { kind, cite: call.cite, agent_id: call.agentId, tool_use_id: call.id, what, detail, said: words };
}
