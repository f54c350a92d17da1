// Schemas of single fields. No client's format is a contract, so a field that has an unexpected shape is dropped
// and the record is kept. Every command builds the transcripts' schemas, and with `zod/mini` that is quicker.
import * as z from "zod/mini";
import { isObject, type JsonObject } from "./values.ts";

export const anything = z.optional(z.unknown());
export const text = maybe(z.string());
export const flag = maybe(z.boolean());
export const requiredAmount = z.number().check(z.nonnegative(), z.maximum(Number.MAX_SAFE_INTEGER));
export const amount = maybe(requiredAmount);
export const fields = maybe(z.custom<JsonObject>(isObject));

export function maybe<Schema extends z.core.SomeType>(schema: Schema): z.ZodMiniCatch<z.ZodMiniOptional<Schema>> {
  return z.catch(z.optional(schema), undefined);
}
