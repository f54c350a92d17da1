// A guard is a matcher with an action and a message. No action approves a call.
import * as z from "zod";
import {
  commandMatcherSchema,
  editMatcherSchema,
  outputMatcherSchema,
  unverifiedMatcherSchema,
} from "../../match/schema.ts";
import { MAX_MESSAGE } from "../../session/guard-signature.ts";

const message = z.string().trim().min(1).max(MAX_MESSAGE);
const action = z.enum(["deny", "ask", "warn"]);

export const guardSchema = z.discriminatedUnion("on", [
  commandMatcherSchema.extend({ action, message }),
  editMatcherSchema.extend({ action, message }),
  // The call has already run, so there is nothing left to deny.
  outputMatcherSchema.extend({ action: z.literal("warn").default("warn"), message }),
  unverifiedMatcherSchema.extend({ action: action.exclude(["ask"]), message }),
]);

export type Guard = z.output<typeof guardSchema>;
