// Claude Code's settings and installed plugins, as far as they bear on what it loads, runs and deletes.
// The schemas are lazy, since building them would slow every command that reads no settings.
import { join } from "node:path";
import * as z from "zod/mini";
import { isWithin, jsonOf, readFileText, realPath, whyUnread } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import type { Retention } from "../client.ts";
import { flag, maybe, text } from "../fields.ts";
import { foldersToStart, type Hook } from "../instruction-files.ts";

const DEFAULT_DAYS = 30;

const settingsSchema = z.lazy(() => {
  const hook = z.object({ command: text, prompt: text, url: text });
  const hookGroup = z.object({ matcher: text, hooks: z.catch(z.array(hook), []) });
  return z.object({
    hooks: maybe(z.record(z.string(), z.catch(z.array(hookGroup), []))),
    disableAllHooks: flag,
    enabledPlugins: maybe(z.record(z.string(), z.unknown())),
    claudeMdExcludes: maybe(z.array(z.string())),
    autoMemoryEnabled: flag,
    autoMemoryDirectory: text,
    cleanupPeriodDays: maybe(z.number().check(z.nonnegative(), z.maximum(1e6))),
  });
});

const installedSchema = z.lazy(() => {
  const install = z.object({ installPath: z.string(), projectPath: text });
  return z.object({ plugins: z.record(z.string(), z.catch(z.union([z.array(install), install]), [])) });
});

type Values = z.output<typeof settingsSchema>;

interface Settings {
  file: string;
  scope: Hook["scope"];
  /** Undefined when the file was not read or is not valid JSON. */
  values?: Values;
}

export function claudeFolder({ env, home }: Host): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

/** The settings files that exist. A later one overrides an earlier one. */
export function settingsOf(host: Host): Settings[] {
  const user = realPath(claudeFolder(host));
  const folders = foldersToStart(host).map((folder) => join(folder, ".claude"));
  return [
    ...settingsIn(join(user, "settings.json"), "user"),
    ...folders.flatMap((folder) => [
      ...(folder === user ? [] : settingsIn(join(folder, "settings.json"), "project")),
      ...settingsIn(join(folder, "settings.local.json"), "local"),
    ]),
  ];
}

export function setting<Key extends keyof Values>(settings: Settings[], key: Key): Values[Key] | undefined {
  return settings.findLast(({ values }) => values?.[key] !== undefined)?.values?.[key];
}

/** The plugins that are installed and switched on here. */
export function pluginsOf(host: Host, settings = settingsOf(host)): { name: string; folder: string }[] {
  const enabled = new Map(settings.flatMap(({ values }) => Object.entries(values?.enabledPlugins ?? {})));
  const record = jsonOf(join(claudeFolder(host), "plugins", "installed_plugins.json"));
  return Object.entries(installedSchema.safeParse(record).data?.plugins ?? {}).flatMap(([id, entry]) => {
    const installs = [entry].flat();
    const here = installs.find(({ projectPath }) => projectPath && isWithin(projectPath, realPath(host.cwd)));
    const install = here ?? installs.find(({ projectPath }) => !projectPath) ?? installs[0];
    return install && enabled.get(id) ? { name: id.replace(/@.*/, ""), folder: install.installPath } : [];
  });
}

export function hooksOf(host: Host): { hooks: Hook[]; broken: string[] } {
  const settings = settingsOf(host);
  const plugins = pluginsOf(host, settings);
  const all = [...settings, ...plugins.flatMap(({ folder }) => settingsIn(join(folder, "hooks/hooks.json"), "plugin"))];
  return {
    hooks: setting(settings, "disableAllHooks") ? [] : all.flatMap(hooksIn),
    broken: all.filter(({ values }) => !values).map(({ file }) => file),
  };
}

export function retention(host: Host): Retention {
  const settings = settingsOf(host);
  const deciding = settings.findLast(({ values }) => values?.cleanupPeriodDays !== undefined);
  return {
    days: deciding?.values?.cleanupPeriodDays ?? DEFAULT_DAYS,
    setting: "cleanupPeriodDays",
    setIn: deciding?.file,
    userSettings: join(claudeFolder(host), "settings.json"),
    unparsed: settings.flatMap(({ file, values }) => (values ? [] : file)),
  };
}

function settingsIn(file: string, scope: Settings["scope"]): Settings[] {
  const json = readFileText(file)?.text;
  if (json === undefined && whyUnread(file)) return [{ file, scope }];
  if (!json?.trim()) return [];
  try {
    return [{ file, scope, values: settingsSchema.parse(JSON.parse(json)) }];
  } catch {
    return [{ file, scope }];
  }
}

function hooksIn({ file, scope, values }: Settings): Hook[] {
  return Object.entries(values?.hooks ?? {}).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }) =>
      hooks.map(({ command, prompt, url }) => {
        return { event, matcher: matcher || undefined, runs: command ?? prompt ?? url ?? "", file, scope };
      }),
    ),
  );
}
