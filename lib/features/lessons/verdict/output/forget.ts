import * as z from "zod";
import { documentText } from "../../../../output/json.ts";
import { blocks, code } from "../../../../output/markdown.ts";
import { count, number } from "../../../../util/format.ts";
import type { Forgotten } from "../forget.ts";

const forgetSchema = z.object({
  kind: z.literal("afteraction.forget/1"),
  project: z.string().nullable(),
  dry_run: z.boolean(),
  sessions: z.array(z.object({ id: z.string(), deleted: z.boolean() })),
  unreadable: z.number(),
});

export function forgetJson({ project, sessions, unreadable }: Forgotten, dryRun: boolean): string {
  const document = { project: project ?? null, dry_run: dryRun, sessions, unreadable };
  return documentText(forgetSchema, { kind: "afteraction.forget/1", ...document });
}

export function forgetMarkdown({ project, sessions, unreadable }: Forgotten, dryRun: boolean): string {
  const where = project ? ` of ${code(project, 200)}` : "";
  if (sessions.length + unreadable === 0) return `Nothing to forget: no such session${where} is kept.`;
  const deleted = sessions.filter((session) => session.deleted).length;
  return blocks(
    `${dryRun ? "Would forget" : "Forgot"} ${count(sessions.length + unreadable, "session")}${where}.`,
    deleted > 0 &&
      `With no transcript, and so gone for good: ${number(deleted)}. ` +
        "A lesson that landed before one of them can be called working only on sessions from now on.",
    sessions.length > deleted &&
      `With a transcript, from which the next scan summarises them again: ${number(sessions.length - deleted)}.`,
    "No transcript, lesson or ledger is changed.",
  );
}
