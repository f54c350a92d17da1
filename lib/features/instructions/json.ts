// `instructions --json`. Fields are only ever added.

import * as z from "zod";
import { TOO_MANY_FOLDERS } from "../../clients/instruction-files.ts";
import { codingAgents } from "../../clients/registry.ts";
import { sectionsOf } from "../../instructions/markdown.ts";
import { documentText, sessionJson, sessionSchema } from "../../output/json.ts";
import { unreadSchema } from "../../output/unread.ts";
import type { Session } from "../../session/model.ts";
import { datedJson, datedSchema } from "./dated.ts";
import { gitHookSchema } from "./git-hooks.ts";
import type { Inventory, Search } from "./inventory.ts";
import { type DatedRule, ruleJson, ruleSchema } from "./rules.ts";

const fileSchema = z.object({
  file: z.string(),
  scope: z.string(),
  loads: z.enum(["always", "on-demand", "never"]),
  bytes: z.number(),
  note: z.string().optional(),
  fix: z.string().optional(),
  import_into: z.string().optional(),
  unread: z.string().optional(),
  imported_by: z.string().optional(),
  paths: z.array(z.string()).optional(),
  lines_loaded: z.number().optional(),
  sections: z.array(z.object({ title: z.string(), depth: z.number(), line: z.number() })),
});

const skillSchema = z.object({
  name: z.string(),
  kind: z.enum(["skill", "command"]),
  scope: z.string(),
  file: z.string(),
  bytes: z.number(),
  description: z.string(),
  manual: z.boolean(),
  unlisted: z.boolean(),
  note: z.string().optional(),
  problem: z.string().optional(),
});

const instructionsSchema = z.object({
  kind: z.literal("afteraction.instructions/1"),
  client: z.enum(codingAgents().map(({ id }) => id)),
  folder: z.string(),
  session: sessionSchema.optional(),
  files: z.array(fileSchema),
  skills: z.array(skillSchema),
  hooks: z.array(
    z.object({
      event: z.string(),
      matcher: z.string().optional(),
      runs: z.string(),
      file: z.string(),
      idle: z.object({ why: z.string(), fix: z.string() }).optional(),
    }),
  ),
  git_hooks: z.array(gitHookSchema),
  memory_folder: z.string().optional(),
  recorded: z.array(z.object({ file: z.string(), now: z.enum(["same", "changed", "gone", "unread"]) })),
  recorded_skills: z.array(z.string()),
  search: z
    .object({
      phrase: z.string(),
      by: z.enum(["phrase", "words", "start"]),
      found: z.string(),
      matches: z.array(
        z.object({
          file: z.string(),
          line: z.number(),
          text: z.string(),
          section: z.string().optional(),
          source: z.string(),
          date: datedSchema.optional(),
        }),
      ),
    })
    .optional(),
  rules: z.array(ruleSchema).optional(),
  coverage: z.object({ all_folders: z.boolean(), broken_settings: z.array(z.string()), unread: unreadSchema }),
});

export function instructionsJson(
  inventory: Inventory,
  session?: Session,
  search?: Search,
  rules?: DatedRule[],
): string {
  return documentText(instructionsSchema, {
    ...inventory,
    kind: "afteraction.instructions/1",
    client: inventory.agent.id,
    session: session && sessionJson(session),
    files: [...inventory.files, ...inventory.ignored].map((file) => ({
      ...file,
      import_into: file.importInto,
      imported_by: file.importedBy,
      lines_loaded: file.linesLoaded,
      sections: sectionsOf(file.text),
    })),
    git_hooks: inventory.gitHooks,
    memory_folder: inventory.memory,
    recorded_skills: session?.context.skills ?? [],
    search: search && {
      ...search,
      matches: search.hits.map((hit) => ({ ...hit, date: hit.date && datedJson(hit.date) })),
    },
    rules: rules?.map(ruleJson),
    coverage: {
      all_folders: inventory.unread.every(({ why }) => why !== TOO_MANY_FOLDERS),
      broken_settings: inventory.broken,
      unread: inventory.unread,
    },
  });
}
