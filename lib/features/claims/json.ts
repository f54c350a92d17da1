// Claims and bypasses, as every JSON document gives them.
import * as z from "zod";
import { CHECK_KINDS } from "../../shell/programs.ts";
import { excerpt } from "../../util/text.ts";
import { BYPASS_KINDS, type Bypass } from "./bypasses.ts";
import { CLAIM_STATUSES, type Claim } from "./claims.ts";

const MAX_TEXT = 600;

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
  failed: z.string().optional(),
  green: z.string().optional(),
  blocked: z.boolean().optional(),
});

export function claimJson(claim: Claim): z.input<typeof claimSchema> {
  const { uuid, status, cite, kind, sentence, reason } = claim;
  const [run, change] = [claim.run, claim.change].map(
    (call) => call && { id: call.id, cite: call.cite, subject: excerpt(call.subject, MAX_TEXT) },
  );
  return { uuid, status, cite, agent_id: claim.agentId, kind, sentence, reason, run, change };
}

export function bypassJson({
  call,
  kind,
  what,
  detail,
  said,
  failed,
  green,
  blocked,
}: Bypass): z.input<typeof bypassSchema> {
  const words = said && { ...said, text: excerpt(said.text, MAX_TEXT) };
  return {
    kind,
    cite: call.cite,
    agent_id: call.agentId,
    tool_use_id: call.id,
    what,
    detail,
    said: words,
    failed: failed?.cite,
    green: green?.cite,
    blocked,
  };
}
