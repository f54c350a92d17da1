// The paths and scripts that an instruction file tells the agent to use. Whatever may be an example, a prohibition or
// something yet to be made is left out: a missed line costs little, and a false report costs trust.

import type { Nodes } from "mdast";
import { usualFileNames } from "../../../clients/instruction-paths.ts";
import { nodesIn, parseMarkdown } from "../../../instructions/markdown.ts";
import { hasRole, operandsOf } from "../../../shell/action.ts";
import { programNamed } from "../../../shell/programs.ts";
import { type Segment, segmentsOf } from "../../../shell/segments.ts";

const anyOf = (...words: string[]): RegExp => new RegExp(`\\b(?:${words.join("|")})\\b|❌`, "i");

/** Anywhere on a line, these say that what it names need not be there. */
const IN_DOUBT = anyOf(
  "e\\.g|examples?|for instance|placeholder|hypothetical|optional\\w*|planned|todo|exists?|present|missing|absent",
  "removed|deleted|renamed|moved|replaced|deprecated|legacy|no longer|gone|created|generated|gitignored|branch(?:es)?",
  "wrong|incorrect|invalid|(?:another|other|sibling|separate|external|their|user.?s|target) (?:repo\\w*|projects?)",
);
/** These say so of what follows them in their sentence. */
const LEADS_TO_DOUBT = anyOf(
  "such as|like|never|don.t|no|not|avoid|instead of|rather than|bad|old|former\\w*|was|were|used to|upstream|their",
  "remove|delete|creat\\w+|generat\\w+|writ(?:es?|ten)|sav(?:es?|ed)|stor(?:es?|ed)|outputs?|emits?|produces?",
  "add|new|put|place|go(?:es)? in|into",
);
/** Right after a name, these tell its history. */
const PAST = /^[*_]{0,3} (?:was|were|had|used to)\b/;
/** Instructions speak of such files in general. */
const GENERIC_FILES = ["SKILL.md", ...usualFileNames()];
const MAX_LINE = 2000;
const SHELL_FENCE = /^(?:(?:ba|z)?sh|shell|console)?$/;
const PLAIN_PATH = /^(?![-@])[\p{L}\p{N}_.@+-]+(?:\/[\p{L}\p{N}_.@+-]+)*\/?$/u;
const PLACEHOLDER =
  /(?:^|[/_.:-])(?:foo|bar|baz|x+|my|your|some|example|name|path|file|specific|yyyy|nnn+)(?:$|[/_.:-])|\.\./i;
const PLACEHOLDER_WORD = /\b(?:My|Your)[A-Z]|^[A-Z_]+$/;
const SCRIPT_FILE = /\.(?:sh|bash|ps1|py|rb|[cm]?[jt]s)$/;
const TASK_NAME = /^\w[\w:-]*$/;
/** These take the command to a folder or a file that is not known here. */
const ELSEWHERE = /^(?:-C|-f|--file|--directory|--justfile|--if-present|-g|--global)$/;
const MAX_CODE = 5000;

export interface Reference {
  line: number;
  /** A `path` is only named. A `file` is run or linked to, so it is surely meant to be there. */
  kind: "path" | "file" | "script" | "make target" | "just recipe";
  name: string;
}

export function referencesIn(text: string): Reference[] {
  const references: Reference[] = [];
  const lines = text.split(/\r\n|[\r\n]/);
  let inExamples = false;
  for (const node of nodesIn(parseMarkdown(text))) {
    const { line = 1, column = 1 } = node.position?.start ?? {};
    const own = lines[line - 1] ?? "";
    if (node.type === "heading") inExamples = /\b(?:example|template)s?\b/i.test(own);
    if (inExamples || own.length > MAX_LINE) continue;
    if (node.type === "code") {
      if (!isDoubtful(lines[line - 2] || lines[line - 3])) references.push(...fencedReferences(node, line));
      continue;
    }
    const found = inlineReferences(node);
    // A sentence may have begun on the line above, unless this one opens an item of its own.
    const above = /^\s*(?:[-*+|#]|\d+\.)/.test(own) ? "" : `${(lines[line - 2] ?? "").slice(-MAX_LINE)} `;
    const isHistory = PAST.test(own.slice((node.position?.end.column ?? 1) - 1));
    if (found.length && !isHistory && !isDoubtful(own, above + own.slice(0, column - 1))) {
      references.push(...found.map((reference) => ({ ...reference, line })));
    }
  }
  return references.filter(({ name }) => !PLACEHOLDER.test(name) && !PLACEHOLDER_WORD.test(name));
}

function isDoubtful(line = "", lead = line): boolean {
  const prose = (text: string): string => text.replace(/`[^`]*`|\]\([^)]{0,300}\)/g, "");
  return (
    IN_DOUBT.test(prose(line)) ||
    LEADS_TO_DOUBT.test(
      prose(lead)
        .split(/[.;!]\s/)
        .at(-1) ?? "",
    )
  );
}

function fencedReferences({ lang, value }: Nodes & { type: "code" }, fenceLine: number): Reference[] {
  // After a clone or a scaffold, the commands are about another project.
  if (!SHELL_FENCE.test(lang ?? "") || value.length > MAX_CODE || /\b(?:clone|init|create|new)\b|<</.test(value))
    return [];
  const lines = value.split(/\r\n|[\r\n]/);
  return lines.flatMap((text, index) => {
    const comments = [lines[index - 1], text].map((line) => /(?:^|\s)#.*/.exec(line ?? "")?.[0] ?? "");
    if (isDoubtful(comments.join(" "))) return [];
    return commandReferences(text.replace(/^\s*\$ /, "")).map((reference) => ({
      ...reference,
      line: fenceLine + 1 + index,
    }));
  });
}

function inlineReferences(node: Nodes): Omit<Reference, "line">[] {
  if (node.type === "link") {
    const [target = ""] = node.url.split("#");
    return PLAIN_PATH.test(target) && /\.md$|^\.\//.test(target) ? [{ kind: "file", name: target }] : [];
  }
  if (node.type !== "inlineCode" || node.value.length > MAX_CODE) return [];
  const path = node.value.replace(/:\d+(?:-\d+)?$/, "");
  const run = commandReferences(node.value);
  return run.length === 0 && PLAIN_PATH.test(path) && !GENERIC_FILES.includes(path.split("/").at(-1) ?? "")
    ? [{ kind: "path", name: path }]
    : run;
}

function commandReferences(command: string): Omit<Reference, "line">[] {
  return segmentsOf(command).flatMap((segment) => referenceOf(segment) ?? []);
}

function referenceOf(segment: Segment): Omit<Reference, "line"> | undefined {
  const { program, path, args } = segment;
  const [first = "", second = ""] = operandsOf(segment);
  if (args.some((arg) => ELSEWHERE.test(arg))) return undefined;
  const script =
    hasRole(segment, "interpreter") || hasRole(segment, "runsFile") ? (first === "run" ? second : first) : path;
  const isRun = script !== path || (path.startsWith("./") && path.endsWith("sh")) || args.length > 0;
  if (isRun && script.includes("/") && SCRIPT_FILE.test(script) && PLAIN_PATH.test(script)) {
    return { kind: "file", name: script };
  }
  if (program === "cd" && PLAIN_PATH.test(first)) return { kind: "path", name: `${first.replace(/\/$/, "")}/` };
  if (programNamed(program).job === "node packages") {
    // Without `run`, only a name with a colon is surely no subcommand.
    const name = first === "run" ? second : first.includes(":") ? first : "";
    return TASK_NAME.test(name) ? { kind: "script", name } : undefined;
  }
  // More words than one are likelier a sentence: "make sure that …".
  if (!TASK_NAME.test(first) || (second && !second.includes("="))) return undefined;
  if (program === "make") return { kind: "make target", name: first };
  return program === "just" ? { kind: "just recipe", name: first } : undefined;
}
