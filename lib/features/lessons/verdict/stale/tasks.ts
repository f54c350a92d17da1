// Whether a script, target or recipe is defined anywhere in the project.
import { basename, dirname, join } from "node:path";
import { filesNamed } from "../../../../instructions/files.ts";
import { jsonOf, readFileText, statOf } from "../../../../util/files.ts";
import type { Mention } from "./mentions.ts";

type TaskKind = Exclude<Mention["kind"], "path" | "file">;

interface TaskFile {
  names: string[];
  /** True also where the file can define tasks that its text does not spell out. */
  mayDefine(file: string, text: string, task: string): boolean;
}

/** A Makefile that is generated from one of these is in no fresh clone. */
const MAKEFILE_SOURCES = ["CMakeLists.txt", "Makefile.am", "Makefile.in"];

const TASK_FILES: Record<TaskKind, TaskFile> = {
  // Most package managers also run a dependency's program, or a file, by that word.
  script: {
    names: ["package.json"],
    mayDefine: (file, text, task) =>
      jsonOf(file) === undefined ||
      [`"${task}"`, `/${task}"`, `"@${task}/`].some((name) => text.includes(name)) ||
      (task === "tsc" && text.includes('"typescript"')) ||
      [`node_modules/.bin/${task}`, `${task}.ts`, `${task}.js`].some((path) => statOf(join(dirname(file), path))),
  },
  "make target": {
    names: ["Makefile", "makefile", "GNUmakefile", ...MAKEFILE_SOURCES],
    mayDefine: (file, text, task) =>
      MAKEFILE_SOURCES.includes(basename(file)) ||
      /^-?include\s|^(?!\s|#)[^:=\n]{0,200}[%$][^:=\n]{0,200}:(?!=)/m.test(text) ||
      namesTarget(text, task),
  },
  "just recipe": {
    names: ["justfile", "Justfile", ".justfile"],
    mayDefine: (_, text, task) => /^(?:import|mod)\b/m.test(text) || namesTarget(text, task),
  },
};

/** A test for tasks of one kind. With no such file in the project, or folders that were not looked in, none is missing. */
export function missingTaskTest(kind: TaskKind, checkout: string): (task: string) => boolean {
  const { names, mayDefine } = TASK_FILES[kind];
  const { files, unread } = filesNamed(checkout, names);
  const texts = files.map((file) => ({ file, text: readFileText(file)?.text }));
  return (task) =>
    unread.length === 0 &&
    files.length > 0 &&
    !texts.some(({ file, text }) => text === undefined || mayDefine(file, text, task));
}

function namesTarget(text: string, task: string): boolean {
  const heads = text.split("\n").filter((line) => /^[^\s#.]/.test(line) && line.includes(":"));
  return heads.some((line) =>
    line
      .slice(0, line.lastIndexOf(":"))
      .replaceAll("\\:", ":")
      .split(/[\s@]+|:(?=\s|$)/)
      .includes(task),
  );
}
