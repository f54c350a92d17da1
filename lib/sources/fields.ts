// Schemas of single fields. No client's format is a contract, so a field that has an unexpected shape is dropped
// and the record is kept.
import * as z from "zod";
import { isObject, type JsonObject } from "./values.ts";

export function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const text = maybe(z.string());
export const flag = maybe(z.boolean());
export const requiredAmount = z.number().nonnegative().max(Number.MAX_SAFE_INTEGER);
export const amount = maybe(requiredAmount);
export const fields = maybe(z.custom<JsonObject>(isObject));
