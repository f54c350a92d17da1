// The instruction files that were not read, as every report names them.
import * as z from "zod";
import type { Unread } from "../clients/instruction-rules.ts";
import { firstFew } from "../util/format.ts";
import { code } from "./markdown.ts";

const MAX_PATH = 300;

export const unreadSchema = z.array(z.object({ file: z.string(), why: z.string() }));

export function unreadSentence(
  unread: Unread[],
  path = (file: string): string => code(file, MAX_PATH),
): string | false {
  const named = unread.map(({ file, why }) => `${path(file)} (${why})`);
  return named.length > 0 && `**Not read**, so their contents are not covered: ${firstFew(named)}.`;
}
