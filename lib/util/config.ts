// The user's settings, in one file. Most users have none, so nothing is loaded to read it unless it is there.
import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import type * as Yaml from "yaml";
import * as z from "zod";
import { readChecked, stampOf, writeChecked } from "./checked-file.ts";
import { readFileText, statOf, whyUnread } from "./files.ts";
import type { Host } from "./host.ts";
import { once } from "./memoize.ts";
import { cacheFolder } from "./private-files.ts";
import { UserError } from "./user-error.ts";

const configSchema = once(() => {
  const price = z.number("must be a number of dollars, such as 2.5").min(0, "cannot be negative");
  const prices = z.strictObject(
    {
      input: price,
      output: price,
      cache_read: price,
      cache_write: price.optional(),
      cache_write_1h: price.optional(),
      web_search: price.optional(),
    },
    "must give input, output and cache_read, and may give cache_write, cache_write_1h and web_search",
  );
  const folders = z.union([z.string(), z.array(z.string())], "must be a folder or a list of folders");
  return z.strictObject(
    {
      /** By model: dollars for a million tokens, and for one web search. */
      prices: z.record(z.string(), prices, "must list models by name, each with its prices").nullish(),
      /** By client: further folders such as `~/.claude`, whose sessions are read too. */
      homes: z.record(z.string(), folders.nullish(), "must list folders under each client's name").nullish(),
      /** False silences the weekly line. */
      news: z.boolean("must be true or false").nullish(),
    },
    "must be settings by name, such as `prices:`",
  );
});

export type Config = z.output<ReturnType<typeof configSchema>>;

/** The file that is read: the one that exists, else the one to create. */
export function configFile({ env, home }: Pick<Host, "env" | "home">): string {
  const base = env.XDG_CONFIG_HOME && isAbsolute(env.XDG_CONFIG_HOME) ? env.XDG_CONFIG_HOME : join(home, ".config");
  const yaml = join(base, "afteraction", "config.yaml");
  const json = join(base, "afteraction", "config.json");
  if (!statOf(json)) return yaml;
  if (statOf(yaml)) throw new UserError(`Both ${yaml} and ${json} exist. Keep your settings in one of them.`);
  return json;
}

export function readConfig(host: Host): Config {
  const file = configFile(host);
  if (!statOf(file)) return {};
  const checked = configSchema().safeParse(contentOf(file, host) ?? {});
  if (checked.success) return checked.data;
  throw new UserError(`${file} cannot be used: ${checked.error.issues.map(problemOf).join("; ")}.`);
}

/** Loading the parser would slow every command, so what it gave is kept until the file changes. */
function contentOf(file: string, host: Host): unknown {
  const kept = join(cacheFolder(host), "config");
  const version = `${file} ${stampOf(file)}`;
  const known = readChecked<unknown>(kept, version);
  if (known !== undefined) return known;
  const text = readFileText(file)?.text;
  if (text === undefined) throw new UserError(`${file} cannot be used: it is ${whyUnread(file) ?? "not a file"}.`);
  const json = JSON.stringify(parsed(file, text));
  writeChecked(kept, version, json);
  return JSON.parse(json);
}

/** JSON is YAML too. */
function parsed(file: string, text: string): unknown {
  const { parse } = createRequire(import.meta.url)("yaml") as typeof Yaml;
  try {
    return parse(text, { logLevel: "error" });
  } catch (error) {
    throw new UserError(`${file} cannot be read: ${(error as Error).message.split("\n")[0]?.replace(/:$/, "")}.`);
  }
}

function problemOf(issue: z.core.$ZodIssue): string {
  const place = issue.path.join(" > ") || "the file";
  if (issue.code !== "unrecognized_keys") return `${place} ${issue.message}`;
  return `"${issue.keys.join('", "')}" is not known (${place} ${issue.message})`;
}
