// Claude Code's settings and installed plugins, as far as they bear on what it loads, runs and deletes.
// The schemas are lazy, since building them would slow every command that reads no settings.
import { join, sep } from "node:path";
import * as z from "zod/mini";
import { isWithin, jsonOf, readFileText, realPath, whyUnread } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import type { Retention } from "../client.ts";
import { flag, maybe, text } from "../fields.ts";
import type { Hook } from "../instruction-rules.ts";
import { projectOf } from "../project.ts";

const DEFAULT_DAYS = 30;
/** Keeps the day of a deletion within what a date can hold. */
const MAX_DAYS = 1e6;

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
    skillOverrides: maybe(z.record(z.string(), text)),
    pluginConfigs: maybe(z.record(z.string(), maybe(z.object({ options: z.object({ instructionFiles: text }) })))),
    env: maybe(z.record(z.string(), z.unknown())),
    // With any other value, the client ignores the whole file.
    cleanupPeriodDays: z.optional(z.int().check(z.positive())),
  });
});

const installedSchema = z.lazy(() => {
  const install = z.object({ installPath: z.string(), projectPath: text });
  return z.object({ plugins: z.record(z.string(), z.catch(z.union([z.array(install), install]), [])) });
});

type Values = z.output<typeof settingsSchema>;

export interface Settings {
  file: string;
  scope: Hook["scope"];
  /** Undefined when the file was not read or is not valid. */
  values?: Values;
}

export function claudeFolder({ env, home }: Host): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

/** The settings files that exist. A later one overrides an earlier one. */
export function settingsOf(host: Host): Settings[] {
  const user = realPath(claudeFolder(host));
  const start = join(realPath(host.cwd), ".claude");
  // The shared file counts only in the folder that a session starts in. The local one also counts at the top.
  const withLocal = new Set([start, join(projectOf(host.cwd).root, ".claude")]);
  return [
    ...settingsIn(join(user, "settings.json"), "user"),
    ...(start === user ? [] : settingsIn(join(start, "settings.json"), "project")),
    ...[...withLocal].flatMap((folder) => settingsIn(join(folder, "settings.local.json"), "local")),
  ];
}

/** Whether a switch among the environment variables is on. The settings can set those too. */
export function isSwitchedOn(variable: string, host: Host, settings: Settings[]): boolean {
  const set = settings.findLast(({ values }) => values?.env?.[variable] !== undefined)?.values?.env?.[variable];
  return isYes(set ?? host.env[variable]);
}

export function isYes(value: unknown): boolean {
  return /^(?:1|true|yes|on)$/i.test(String(value).trim());
}

/** Whether the user has let this project's files import from outside the start folder. */
export function allowsOutsideImports(host: Host): boolean {
  const state = jsonOf(join(host.env.CLAUDE_CONFIG_DIR || host.home, ".claude.json"));
  const project = maybe(z.object({ hasClaudeMdExternalIncludesApproved: flag }));
  const { data } = z.object({ projects: z.record(z.string(), project) }).safeParse(state);
  return data?.projects[projectOf(host.cwd).root.replaceAll(sep, "/")]?.hasClaudeMdExternalIncludesApproved === true;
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

export function hooksOf(host: Host): { hooks: Hook[]; broken: string[]; hooksOffIn?: string } {
  const settings = settingsOf(host);
  const plugins = pluginsOf(host, settings);
  const all = [...settings, ...plugins.flatMap(({ folder }) => settingsIn(join(folder, "hooks/hooks.json"), "plugin"))];
  const deciding = settings.findLast(({ values }) => values?.disableAllHooks !== undefined);
  const hooksOffIn = deciding?.values?.disableAllHooks ? deciding.file : undefined;
  return {
    hooks: hooksOffIn ? [] : all.flatMap(hooksIn),
    hooksOffIn,
    broken: all.filter(({ values }) => !values).map(({ file }) => file),
  };
}

export function retention(host: Host): Retention {
  const settings = settingsOf(host);
  const deciding = settings.findLast(({ values }) => values?.cleanupPeriodDays !== undefined);
  return {
    days: Math.min(deciding?.values?.cleanupPeriodDays ?? DEFAULT_DAYS, MAX_DAYS),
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
