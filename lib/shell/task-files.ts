// The tasks that a project's files define. The guard hook reads them, so YAML and TOML are read by their lines, without
// a parser: a task in a rarer form is then known by its name alone.
import type { TaskSource } from "./programs.ts";

export interface Task {
  /** `hook`: a step of a git hook, which no runner can be asked for. */
  source: TaskSource | "hook";
  name: string;
  /** Command lines, each of which has to succeed. */
  lines: string[];
  /** The tasks of the same source that run with it. */
  needs: string[];
  /** It may run more than this. */
  partial?: boolean;
}

type Definition = Omit<Task, "source">;

/** By a file's path from the folder whose tasks it holds. */
export const TASK_FILES: Record<string, (text: string) => Task[]> = {
  "package.json": (text) => [...from("package", packageScripts(text)), ...from("hook", stagedCommands(text))],
  "deno.json": (text) => from("deno", jsonTasks(text, "tasks")),
  "composer.json": (text) => from("composer", jsonTasks(text, "scripts")),
  Makefile: (text) => from("make", recipes(text)),
  GNUmakefile: (text) => from("make", recipes(text)),
  justfile: (text) => from("just", recipes(text)),
  Justfile: (text) => from("just", recipes(text)),
  "Taskfile.yml": (text) => from("taskfile", taskfileTasks(text)),
  "Taskfile.yaml": (text) => from("taskfile", taskfileTasks(text)),
  "mise.toml": (text) => from("mise", tomlTasks(text)),
  ".mise.toml": (text) => from("mise", tomlTasks(text)),
  "pyproject.toml": (text) => from("pyproject", tomlTasks(text)),
  "lefthook.yml": (text) => from("hook", hookSteps(text)),
  ".pre-commit-config.yaml": (text) => from("hook", hookSteps(text)),
  ".husky/pre-commit": hookScript,
  ".husky/pre-push": hookScript,
  ".githooks/pre-commit": hookScript,
  ".githooks/pre-push": hookScript,
  ".git/hooks/pre-commit": hookScript,
  ".git/hooks/pre-push": hookScript,
};

const RULE = /^@?([\w][\w:./-]*?)(?: [^:\n]*)?::?(?![=\w:])([^=\n]*)((?:\n(?:[ \t].*|#.*|))*)/gm;
const VARIABLE = /^(?:export )?(\w+) *[:?]?= *"?(.*?)"?$/gm;
const TOML_TASKS =
  /^(?:tasks|tool\.(?:poe\.tasks|taskipy\.tasks|(?:pdm|rye|hatch\.envs\.[\w-]+)\.scripts))(?:\.(.+))?$/;
const TOML_ENTRY = /^"?([\w:.-]+)"? *= *("""[\s\S]{0,2000}?"""|'''[\s\S]{0,2000}?'''|\[[\s\S]{0,2000}?\] *$|.*)/gm;
const TOML_STRING = /"""([\s\S]*?)"""|'''([\s\S]*?)'''|"((?:\\.|[^"\\\n])*)"|'([^'\n]*)'/g;

/** `text` is as saved, with any line ends. A file that cannot be understood defines nothing. */
export function tasksInFile(path: string, text: string): Task[] {
  return TASK_FILES[path]?.(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")) ?? [];
}

function from(source: Task["source"], definitions: Definition[]): Task[] {
  return definitions.map((definition) => ({ ...definition, source }));
}

function fieldsAt(text: string, key: string): [string, unknown][] {
  try {
    return Object.entries(JSON.parse(text)[key] ?? {});
  } catch {
    return [];
  }
}

function textsOf(value: unknown): string[] {
  return [value].flat().filter((one) => typeof one === "string");
}

/** Composer names another script as `@name`. Deno's long form is an object. */
function jsonTasks(text: string, key: string): Definition[] {
  return fieldsAt(text, key).map(([name, value]) => {
    const { command = value, dependencies } = Object(value) as Record<string, unknown>;
    const steps = textsOf(command).map((step) => step.replace(/^@(?=php |composer )/, ""));
    const named = steps.flatMap((step) => (step.startsWith("@") ? step.slice(1) : []));
    return { name, lines: steps.filter((step) => !step.startsWith("@")), needs: [...textsOf(dependencies), ...named] };
  });
}

function packageScripts(text: string): Definition[] {
  const scripts = jsonTasks(text, "scripts");
  const names = new Set(scripts.map(({ name }) => name));
  return scripts.map((script) => ({
    ...script,
    needs: [`pre${script.name}`, `post${script.name}`].filter((name) => names.has(name)),
  }));
}

function stagedCommands(text: string): Definition[] {
  if (!text.includes('"lint-staged"')) return [];
  return fieldsAt(text, "lint-staged").map(([, commands]) => ({ name: "", lines: textsOf(commands), needs: [] }));
}

/** Those of make and of just. A line that starts with `-` may fail, and so checks nothing. */
function recipes(file: string): Definition[] {
  const text = file.replace(/\\\n\s*/g, " ");
  const variables = new Map([["MAKE", "make"]]);
  for (const [, name = "", value = ""] of text.matchAll(VARIABLE)) variables.set(name, value);
  const expand = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]|\{\{ ?(\w+) ?\}\}/g, (_, ofMake, ofJust) => variables.get(ofMake ?? ofJust) ?? "$_");
  return [...text.matchAll(RULE)].map(([, name = "", needs = "", body = ""]) => ({
    name,
    lines: linesOf(body).flatMap((line) => (/^@?-/.test(line) ? [] : expand(line.replace(/^[@+]+/, "")))),
    needs: needs.replace(/#.*/, "").match(/[^\s|&]+/g) ?? [],
  }));
}

function taskfileTasks(text: string): Definition[] {
  const [, all = ""] = /^tasks:.*\n((?:[ #].*\n?|\n)*)/m.exec(text) ?? [];
  const indent = /^ +(?=[^\s#])/m.exec(all)?.[0] ?? "  ";
  return all.split(new RegExp(`^${indent}(?=[^\\s#])`, "m")).flatMap((block) => {
    const [, name, short = ""] = /^["']?([\w:.-]+)["']?:(?: +(.*))?$/m.exec(block.split("\n", 1)[0] ?? "") ?? [];
    if (!name) return [];
    const steps = [short, ...yamlList(block, "cmds"), ...yamlList(block, "cmd")].filter(Boolean);
    const called = steps.filter((step) => step.startsWith("task: "));
    return {
      name,
      lines: steps.filter((step) => !called.includes(step)).map((step) => unquoted(step.replace(/^cmd: /, ""))),
      needs: [...yamlList(block, "deps"), ...called].map((step) => unquoted(step.replace(/^task: /, ""))),
    };
  });
}

/** The items under a key, whether they stand between brackets or on lines of their own. */
function yamlList(block: string, key: string): string[] {
  const [, , inline = "", below = ""] = new RegExp(`^( +)${key}: *(.*)((?:\\n\\1[ -].*)*)`, "m").exec(block) ?? [];
  if (inline.startsWith("[")) return inline.slice(1, -1).split(/, */);
  const items = [inline, ...linesOf(below).map((line) => line.replace(/^- +/, ""))];
  return items.filter((item) => !/^[|>]?-?$/.test(item));
}

/** Those of mise, and of the runners that pyproject.toml configures. */
function tomlTasks(text: string): Definition[] {
  return text.split(/^\[(?=[\w"])/m).flatMap((table): Definition[] => {
    const heading = TOML_TASKS.exec(table.slice(0, table.indexOf("]")));
    if (!heading) return [];
    const entries = [...table.matchAll(TOML_ENTRY)].map(([, key = "", value = ""]) => ({ key, value }));
    const under = (keys: RegExp): string[] =>
      entries.flatMap(({ key, value }) => (keys.test(key) ? stringsIn(value) : []));
    if (heading[1]) {
      return [
        {
          name: unquoted(heading[1]),
          lines: under(/^(?:run|cmd|shell)$/),
          needs: under(/^(?:depends|deps|sequence)$/),
        },
      ];
    }
    // A list may mix commands with the names of other tasks.
    const names = new Set(entries.map(({ key }) => key));
    return entries.map(({ key, value }) => {
      const steps = stringsIn(value.replace(/\b(?:help|description) *= *"[^"]*"/, ""));
      const needs = steps.filter((step) => step !== key && names.has(step));
      return { name: key, lines: steps.filter((step) => !needs.includes(step)), needs };
    });
  });
}

function stringsIn(value: string): string[] {
  return [...value.matchAll(TOML_STRING)].flatMap((match) => linesOf(match.slice(1).join("").replaceAll('\\"', '"')));
}

/** lefthook's `run` and pre-commit's `entry`, each under the name that stands last before it. */
function hookSteps(text: string): Definition[] {
  let name = "";
  return linesOf(text).flatMap((line) => {
    name = /^- (?:id|name): *(.+)|^([\w-]+):$/.exec(line)?.slice(1).join("") ?? name;
    const command = /^(?:- )?(?:run|entry): *([^\s|>].*)/.exec(line)?.[1];
    return command ? { name, lines: [unquoted(command).replace(/\{\w+\}/g, ".")], needs: [] } : [];
  });
}

function hookScript(text: string): Task[] {
  return [{ source: "hook", name: "", lines: linesOf(text), needs: [] }];
}

function linesOf(text: string): string[] {
  const lines = text.split("\n").map((line) => line.trim());
  return lines.filter((line) => line && !line.startsWith("#"));
}

function unquoted(text: string): string {
  return text.replace(/^(["'])(.*)\1$/, "$2");
}
