// Claude Code's settings and installed plugins, as far as they bear on what it loads and runs.

import { join } from "node:path";
import * as z from "zod";
import { maybe } from "../clients/fields.ts";
import { projectOf } from "../clients/project.ts";
import { foldersDownTo, isWithin, jsonOf, readFileText, realPath, whyUnread } from "../util/files.ts";
import { claudeFolder, type Host } from "../util/host.ts";

const hookSchema = z.object({ command: maybe(z.string()), prompt: maybe(z.string()), url: maybe(z.string()) });
const hookGroupSchema = z.object({ matcher: maybe(z.string()), hooks: z.array(hookSchema).catch([]) });

const settingsSchema = z.object({
  hooks: maybe(z.record(z.string(), z.array(hookGroupSchema).catch([]))),
  disableAllHooks: maybe(z.boolean()),
  enabledPlugins: maybe(z.record(z.string(), z.unknown())),
  claudeMdExcludes: maybe(z.array(z.string())),
  autoMemoryEnabled: maybe(z.boolean()),
  autoMemoryDirectory: maybe(z.string()),
  cleanupPeriodDays: maybe(z.number().nonnegative().max(1e6)),
});

export interface Settings {
  file: string;
  scope: "user" | "project" | "local" | "plugin";
  /** Undefined when the file was not read or is not valid JSON. */
  values?: z.output<typeof settingsSchema>;
}

export function settingsIn(file: string, scope: Settings["scope"]): Settings[] {
  const text = readFileText(file)?.text;
  if (text === undefined && whyUnread(file)) return [{ file, scope }];
  if (!text?.trim()) return [];
  try {
    return [{ file, scope, values: settingsSchema.parse(JSON.parse(text)) }];
  } catch {
    return [{ file, scope }];
  }
}

/** From the top of the project down to the folder that a session starts in. */
export function projectFolders(host: Host): string[] {
  const { checkout } = projectOf(host.cwd);
  return foldersDownTo(realPath(host.cwd)).filter((folder) => isWithin(checkout, folder));
}

/** The settings files that exist. A later one overrides an earlier one. */
export function settingsOf(host: Host): Settings[] {
  const user = realPath(claudeFolder(host));
  const folders = projectFolders(host).map((folder) => join(folder, ".claude"));
  return [
    ...settingsIn(join(user, "settings.json"), "user"),
    ...folders.flatMap((folder) => [
      ...(folder === user ? [] : settingsIn(join(folder, "settings.json"), "project")),
      ...settingsIn(join(folder, "settings.local.json"), "local"),
    ]),
  ];
}

export function setting<Key extends keyof z.output<typeof settingsSchema>>(settings: Settings[], key: Key) {
  return settings.findLast(({ values }) => values?.[key] !== undefined)?.values?.[key];
}

const installSchema = z.object({ installPath: z.string(), projectPath: maybe(z.string()) });
const installedSchema = z.object({
  plugins: z.record(z.string(), z.union([z.array(installSchema), installSchema]).catch([])),
});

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

export interface Hook {
  event: string;
  /** The tools it runs for. Absent for all. */
  matcher?: string;
  /** Its command, prompt or address. */
  runs: string;
  file: string;
  scope: Settings["scope"];
}

/** The Claude Code hooks configured for `host.cwd`, and the settings files that could not be parsed. */
export function hooksOf(host: Host): { hooks: Hook[]; broken: string[] } {
  const settings = settingsOf(host);
  const plugins = pluginsOf(host, settings);
  const all = [...settings, ...plugins.flatMap(({ folder }) => settingsIn(join(folder, "hooks/hooks.json"), "plugin"))];
  return {
    hooks: setting(settings, "disableAllHooks") ? [] : all.flatMap(hooksIn),
    broken: all.filter(({ values }) => !values).map(({ file }) => file),
  };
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

const DEFAULT_DAYS = 30;

/** How long Claude Code keeps a transcript after it was last written. */
export interface Retention {
  days: number;
  /** The settings file that says so. Absent when the client's default applies. */
  setIn?: string;
  /** Where to set it for every project. */
  userSettings: string;
  /** Settings files that were not read or are not valid JSON, so that what they say is not known. */
  unparsed: string[];
}

export function retentionOf(host: Host): Retention {
  const settings = settingsOf(host);
  const deciding = settings.findLast(({ values }) => values?.cleanupPeriodDays !== undefined);
  return {
    days: deciding?.values?.cleanupPeriodDays ?? DEFAULT_DAYS,
    setIn: deciding?.file,
    userSettings: join(claudeFolder(host), "settings.json"),
    unparsed: settings.flatMap(({ file, values }) => (values ? [] : file)),
  };
}
