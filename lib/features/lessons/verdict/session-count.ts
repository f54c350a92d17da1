// What one session adds to a lesson's verdict. This is a stored format.
import * as z from "zod";
import { baselineSchema } from "./watch.ts";

/** The first in its session, with how many that session holds. */
const firstHitSchema = z.object({ session: z.string(), cite: z.string(), at: z.number(), times: z.number() });

export const countSchema = z.object({
  session: z.string(),
  startedAt: z.number(),
  /** What it adds to the counts since: each is 0 or 1. */
  counts: baselineSchema,
  relapse: firstHitSchema.optional(),
  stopped: firstHitSchema.optional(),
  /** Checksums of the session's state and of the code that it was made from. */
  source: z.string().optional(),
  version: z.string().optional(),
});

export type FirstHit = z.output<typeof firstHitSchema>;
export type SessionCount = z.output<typeof countSchema>;
