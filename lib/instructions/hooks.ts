import { join } from "node:path";
import type { Host } from "../util/host.ts";
import { pluginsOf, type Settings, setting, settingsIn, settingsOf } from "./settings.ts";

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
