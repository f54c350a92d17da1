// The hooks that Codex is configured with, and why it would not run some of them.
import { dirname, join, relative, sep } from "node:path";
import { readFileText, whyUnread } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { once } from "../../util/memoize.ts";
import type { Hook, InstructionRules } from "../instruction-rules.ts";
import { firstText, isObject, type JsonObject, parseObject } from "../values.ts";
import { type Config, configOf } from "./config.ts";
import { contentHash, declarationHash } from "./hook-trust.ts";
import { type Plugin, pluginsOf } from "./plugins.ts";

/** It ignores any other without a word, such as Claude Code's PostToolUseFailure. */
const EVENTS =
  /^(?:Session(?:Start|End)|UserPromptSubmit|(?:Pre|Post)(?:ToolUse|Compact|ModelRequest)|PermissionRequest|Subagent(?:Start|Stop)|Stop|Interrupt)$/;
const TRUST = "Open `/hooks` in Codex and trust them.";

interface Source extends Pick<Hook, "file" | "scope" | "plugin"> {
  /** Groups of hooks by event. Undefined for a file that cannot be read. */
  events?: JsonObject;
  /** What the keys in `[hooks.state]` start with. */
  key: string;
  content?: () => ReturnType<typeof contentHash>;
}

export function hooksOf(host: Host): ReturnType<InstructionRules["hooks"]> {
  const config = configOf(host);
  const switches = config.layers.map(({ file, values }) => ({ file, on: values.features?.hooks }));
  const deciding = switches.findLast(({ on }) => on !== undefined);
  if (deciding?.on === false) return { hooks: [], broken: [], hooksOffIn: deciding.file };
  const sources = [...ownSources(config), ...pluginsOf(config, host).flatMap(pluginSources)];
  return {
    hooks: sources.flatMap((source) => hooksIn(source, config)),
    broken: sources.flatMap(({ file, events }) => (events ? [] : file)),
  };
}

function ownSources({ user, layers }: Config): Source[] {
  return layers.flatMap((layer) => {
    const scope = layer === user ? "user" : "project";
    const json = join(dirname(layer.file), "hooks.json");
    return [
      { file: json, scope, key: json, events: eventsIn(json) },
      { file: layer.file, scope, key: layer.file, events: layer.values.hooks ?? {} },
    ];
  });
}

function pluginSources({ id, name, folder, hookFiles }: Plugin): Source[] {
  const content = once(() => contentHash(folder));
  return hookFiles.map((file) => {
    const key = `${id}:${relative(folder, file).replaceAll(sep, "/")}`;
    return { file, scope: "plugin", plugin: name, key, events: eventsIn(file), content };
  });
}

function eventsIn(file: string): JsonObject | undefined {
  const text = readFileText(file)?.text;
  if (text === undefined) return whyUnread(file) ? undefined : {};
  const parsed = parseObject(text);
  return parsed && (isObject(parsed.hooks) ? parsed.hooks : {});
}

function hooksIn(source: Source, { user }: Config): Hook[] {
  const { file, scope, plugin, key, events = {} } = source;
  // A project cannot trust its own hooks.
  const states = isObject(user.values.hooks?.state) ? user.values.hooks.state : {};
  const listOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
  return Object.entries(events).flatMap(([event, groups]) =>
    listOf(EVENTS.test(event) && groups).flatMap((group, groupIndex) =>
      listOf(group.hooks).map((hook, index) => {
        const label = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
        const matcher = firstText(group, ["matcher"]);
        const state = states[`${key}:${label}:${groupIndex}:${index}`];
        const idle = whyIdle(isObject(state) ? state : {}, declarationHash(label, matcher, hook), source);
        const runs = firstText(hook, ["command", "tool", "prompt"]) ?? "";
        return { event, matcher: matcher || undefined, runs, file, scope, plugin, idle };
      }),
    ),
  );
}

function whyIdle(state: JsonObject, declared: string | undefined, source: Source): Hook["idle"] {
  const content = source.content?.();
  if (content && "link" in content) {
    return { why: "in a plugin that holds a link", fix: `Remove ${content.link} and any other link there.` };
  }
  if (state.enabled === false) return { why: "switched off", fix: "Open `/hooks` in Codex and switch them on." };
  if (!state.trusted_hash) return { why: "waiting to be trusted", fix: TRUST };
  const differs = (kept: unknown, now: string | undefined): boolean => Boolean(kept && now && kept !== now);
  const isChanged = differs(state.trusted_hash, declared) || differs(state.trusted_content_hash, content?.hash);
  return isChanged ? { why: "waiting to be trusted again, after a change", fix: TRUST } : undefined;
}
