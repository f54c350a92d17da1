// `view --json` and `trace --turn N --json`: an exchange with nothing shortened. Fields are only ever added.
import * as z from "zod";
import { coverageSchema, documentText, sessionJson, sessionSchema } from "../../../output/json.ts";
import { type Call, OUTCOMES, type Session } from "../../../session/model.ts";
import { type Places, placesOf } from "../../../session/places.ts";
import type { FoundReceipt } from "../../lessons/lesson-file.ts";
import { isRemark, partsOf } from "./blocks.ts";
import type { Entry, Exchange } from "./exchange.ts";

const partSchema = z.object({
  cite: z.string(),
  role: z.enum(["person", "agent", "call", "event"]),
  text: z.string(),
  /** The rest is known only from a transcript, but for a call's tool, outcome and output. */
  kind: z.string().optional(),
  uuid: z.string().optional(),
  context: z.boolean().optional(),
  tool_use_id: z.string().optional(),
  tool_name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  outcome: z.enum(OUTCOMES).optional(),
  output: z.string().optional(),
});
type Part = z.input<typeof partSchema>;

const viewSchema = z.object({
  kind: z.literal("afteraction.view/1"),
  source: z.enum(["transcript", "receipt"]),
  session: sessionSchema.partial().required({ id: true }),
  cite: z.string(),
  exchange: z.array(partSchema),
  lesson: z.string().optional(),
  left_out: z.number().optional(),
  coverage: coverageSchema.optional(),
});

export function exchangeJson(session: Session, { cite, before, cited, after }: Exchange): string {
  const places = placesOf(session);
  const human = new Set<unknown>(session.human);
  const parts = (entries: Entry[], context?: boolean): Part[] =>
    entries.flatMap((entry) => entryJson(entry, places, human)).map((part) => ({ ...part, context }));
  return documentText(viewSchema, {
    kind: "afteraction.view/1",
    source: "transcript",
    session: sessionJson(session),
    cite,
    exchange: [...parts(before, true), ...parts(cited), ...parts(after, true)],
    coverage: session.coverage,
  });
}

export function receiptJson({ lesson, receipt }: FoundReceipt): string {
  return documentText(viewSchema, {
    kind: "afteraction.view/1",
    source: "receipt",
    session: { id: receipt.session },
    cite: receipt.at,
    exchange: receipt.exchange.map((entry) => ({ ...entry, tool_name: entry.tool })),
    lesson: lesson.id,
    left_out: receipt.left_out,
  });
}

function entryJson(entry: Entry, places: Places, human: Set<unknown>): Part[] {
  const parts = partsOf(entry, places).map((part): Part => {
    if ("outcome" in part) return callJson(part);
    return { ...part, role: isRemark(part) ? "agent" : human.has(part) ? "person" : "event" };
  });
  if (!("opener" in entry) || !entry.text) return parts;
  const { cite, uuid, text, opener: kind } = entry;
  return [{ cite, uuid, text, kind, role: kind === "prompt" || kind === "command" ? "person" : "agent" }, ...parts];
}

function callJson(call: Call): Part {
  return { ...call, role: "call", text: call.subject, tool_use_id: call.id, tool_name: call.tool };
}
