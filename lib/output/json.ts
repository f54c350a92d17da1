// JSON output. Each document has a zod schema, which is its only definition, and a `kind` that carries its version.

import * as z from "zod";
import { clientIds } from "../clients/registry.ts";
import type { Spend } from "../session/cost.ts";
import type { Session } from "../session/model.ts";
import { redactField } from "../util/redaction/redact.ts";
import { clean } from "../util/text.ts";

export const sessionSchema = z.object({
  id: z.string(),
  client: z.enum(clientIds()),
  file: z.string(),
  title: z.string().optional(),
  cwd: z.string().optional(),
  version: z.string().optional(),
  start_t: z.number(),
  end_t: z.number(),
});

export const coverageSchema = z.object({
  files: z.number(),
  bytes: z.number(),
  lines: z.number(),
  damaged: z.number(),
  unknown: z.record(z.string().transform(clean), z.number()),
  warnings: z.array(z.string()),
  deleted: z.number().optional(),
});

export const spendSchema = z.object({
  tokens: z.object({ input: z.number(), output: z.number(), cache_read: z.number(), cache_write: z.number() }),
  cost_usd: z.number().nullable(),
  unpriced_models: z.array(z.string()),
  /** The part of `cost_usd` that is a share, by tokens, of the client's own total. */
  client_share_usd: z.number().optional(),
  /** What has no rate and makes `cost_usd` a lower bound. */
  missing_rates: z.array(z.string()).optional(),
});

export function sessionJson(session: Session): z.input<typeof sessionSchema> {
  const { id, client, file, title, cwd, version } = session;
  return { id, client, file, title, cwd, version, start_t: session.startedAt, end_t: session.endedAt };
}

export function spendJson({ tokens, usd, unpriced, recorded, missingRates }: Spend): z.input<typeof spendSchema> {
  return {
    tokens: {
      input: tokens.input,
      output: tokens.output,
      cache_read: tokens.cacheRead,
      cache_write: tokens.cacheWrite,
    },
    cost_usd: usd === null ? null : usdJson(usd),
    unpriced_models: unpriced,
    client_share_usd: recorded && usdJson(recorded.usd),
    missing_rates: missingRates,
  };
}

export function usdJson(usd: number): number {
  return Math.round(usd * 1e6) / 1e6;
}

/** A document checked against its schema, as one line of JSON with every string cleaned and redacted. */
export function documentText<Schema extends z.ZodType>(schema: Schema, document: z.input<Schema>): string {
  return JSON.stringify(schema.parse(document), (key, value: unknown) =>
    typeof value === "string" ? clean(redactField(key, value)) : value,
  );
}
