import { type Position, parseCitation } from "../../session/citation.ts";
import type { Lesson, Receipt } from "./lesson.ts";
import { listLessons } from "./lesson-file.ts";

export interface FoundReceipt {
  lesson: Lesson;
  receipt: Receipt;
}

/** The stored receipt of a citation, for when its transcript is gone. `session` may be the start of an id. */
export function findReceipt(checkout: string, session: string, at: string): FoundReceipt | undefined {
  const wanted = parseCitation(at);
  if (!wanted) return undefined;
  const candidates = listLessons(checkout).lessons.flatMap((lesson) =>
    lesson.receipts.flatMap((receipt) => (receipt.session.startsWith(session) ? { lesson, receipt } : [])),
  );
  const startsThere = (cite: string): boolean => isSame(parseCitation(cite)?.from, wanted.from);
  return (
    candidates.find(({ receipt }) => startsThere(receipt.at) && isSame(parseCitation(receipt.at)?.to, wanted.to)) ??
    candidates.find(({ receipt }) => startsThere(receipt.at) || receipt.exchange.some(({ cite }) => startsThere(cite)))
  );
}

function isSame(a: Position | undefined, b: Position | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
