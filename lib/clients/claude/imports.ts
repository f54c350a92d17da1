// What a file of Claude Code's says about other files: its `@` imports, and the `paths` that it is limited to.
import { dirname, extname, resolve } from "node:path";
import { realPath, statOf } from "../../util/files.ts";
import { expandHome, type Host } from "../../util/host.ts";
import { instructionFile, never } from "../instruction-files.ts";
import type { FileSearch, InstructionFile, MarkdownParser } from "../instruction-rules.ts";

const MAX_HOPS = 4;
const IMPORT = /(?:^|\s)@((?:\\ |[^\s\\])+)/g;

/** The endings that the client imports, besides none at all. It passes over any other without a word. */
export const IMPORTED_TYPES = `md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv html htm css scss
  sass less js ts tsx jsx mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift
  sh bash zsh fish ps1 bat cmd env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug
  jade php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle
  sbt lock log diff patch`.split(/\s+/);

interface Group {
  files: InstructionFile[];
  /** Says whether one of them, or a file that it imports, loads. */
  judge(found: InstructionFile): InstructionFile;
}

/** Each file and then what it imports, once, however many links or imports lead to it. Those never loaded come last. */
export function withImports(host: Host, search: FileSearch, groups: Group[]): InstructionFile[] {
  const loaded = new Map<string, InstructionFile>();
  const passedOver: InstructionFile[] = [];
  const add = (found: InstructionFile, group: Group, hops: number): void => {
    const known = loaded.get(realPath(found.file));
    if (found.loads === "never") passedOver.push(found);
    if (found.loads === "never" || (known && (known.loads === "always" || found.loads !== "always"))) return;
    loaded.set(realPath(found.file), found);
    // A rule's `paths` do not hold back what it imports.
    const isAtStart = found.paths && !search.nested.some((folder) => found.file.startsWith(resolve(folder, ".claude")));
    const how = { scope: found.scope, loads: isAtStart ? "always" : found.loads, importedBy: found.file } as const;
    for (const path of importsOf(found.file, found.text, host, search.markdown)) {
      for (const imported of instructionFile(path, how, search.drafted)) {
        // A picture or an archive holds no rules.
        if (isImportedType(path) || !(imported.unread || imported.text.includes("\0")))
          add(group.judge(checked(imported, hops)), group, hops + 1);
      }
    }
  };
  for (const group of groups) for (const found of group.files) add(group.judge(found), group, 0);
  return [...loaded.values(), ...passedOver];
}

/** The paths that a file's `@` words name, whether or not they exist. Those in code or in a comment are not imports. */
export function importsOf(file: string, text: string, { home }: Host, markdown: MarkdownParser): string[] {
  if (!/(?:^|[\s*_[>])@\S/.test(text)) return [];
  const folder = dirname(realPath(file));
  return markdown.proseWithAtSign(text).flatMap((words) =>
    [...words.matchAll(IMPORT)].map(([, path = ""]) => {
      const plain = path.replace(/#.*/, "").replaceAll("\\ ", " ");
      const whole = resolve(folder, expandHome(plain, home));
      // It may end a sentence.
      return statOf(whole) ? whole : whole.replace(/[.,;:!?)]{1,3}$/, "");
    }),
  );
}

/** The globs in front matter's `paths`. Undefined when they leave no file out. */
export function globsOf(frontMatter: Record<string, unknown>): string[] | undefined {
  const listed = [frontMatter.paths].flat().filter((globs) => typeof globs === "string");
  const globs = listed.flatMap((some) => some.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []).map((glob) => glob.trim());
  return globs.every((glob) => glob === "**" || glob === "") ? undefined : globs.filter(Boolean);
}

function isImportedType(file: string): boolean {
  const type = extname(file).slice(1).toLowerCase();
  return type === "" || IMPORTED_TYPES.includes(type);
}

function checked(imported: InstructionFile, hops: number): InstructionFile {
  if (!isImportedType(imported.file)) {
    return never(
      imported,
      "of a type that Claude Code does not import",
      "Put its text in a `.md` file, and import that.",
    );
  }
  return hops < MAX_HOPS
    ? imported
    : never(imported, `more than ${MAX_HOPS} imports deep`, "Import it from CLAUDE.md.");
}
