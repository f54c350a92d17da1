// How a client's rules for instruction files, skills and hooks are described.
import type { Session } from "../session/model.ts";
import type { FileText } from "../util/files.ts";
import type { Host } from "../util/host.ts";

export interface InstructionRules {
  /** The names of the files that it loads from a project's folders, the usual one first. */
  fileNames: [string, ...string[]];
  /** The hidden folders of a project that it reads, such as `.claude`. */
  projectFolders: string[];
  /** The folders of Markdown that it reads in those and in its home, such as `skills`. */
  subfolders: string[];
  /** The files that it loads from its home. */
  userFileNames: string[];
  /** In the order loaded, with those that it passes over. */
  files(host: Host, search: FileSearch): InstructionFile[];
  /** For a client that records several files as one text: what it recorded of each. `files` are today's. */
  splitRecord?(recorded: RecordedFile[], files: InstructionFile[], host: Host): RecordedFile[];
  /** Whether a comment on its own lines is kept from the agent. */
  dropsComments: boolean;
  /** Where one file can stop another from loading. */
  switchOff: SwitchOff | undefined;
  skills: {
    /** The project's, the user's, then those of plugins. */
    folders(host: Host, search: FileSearch): SkillFolder[];
    namedBy: "folder" | "front-matter";
    /** Whether it finds `skills/<category>/<name>/`, and a skill inside a skill. */
    findsNested: boolean;
    /** A test of how each of the skills that were found is offered. Without one, all are offered plainly. */
    offers?(found: FoundSkill[], host: Host): (skill: FoundSkill) => Offer;
    /** How a transcript shows that one was used: by a call of the kind `skill`, or by a look at its file. */
    loadedBy: "tool" | "file";
  };
  /** Where the agent keeps its own notes, whether or not there are any. To `write`, not one that a repository chose. */
  memoryFolder(host: Host, purpose?: "write"): string | undefined;
  /** The hooks that are configured, the settings files that are not valid, and the one that turns all hooks off. */
  hooks(host: Host): { hooks: Hook[]; broken: string[]; hooksOffIn?: string };
}

export type RecordedFile = Session["context"]["instructions"][number];

/** Texts that stand in for what is on the disk, by real path. Undefined is a file that is not there. */
export type Drafted = Map<string, string | undefined>;

export interface FileSearch {
  /** The project's other folders that hold one of any client's `fileNames` or `projectFolders`, in any case. */
  nested: string[];
  drafted: Drafted;
  /** Takes the folders that could not be looked into. */
  unread: Unread[];
  markdown: MarkdownParser;
}

/** It is passed in, since every command loads the clients and few need a Markdown parser. */
export interface MarkdownParser {
  frontMatterOf(text: string): { data: Record<string, unknown>; bodyStart: number; problem?: string };
  withoutComments(text: string): string;
  /** The runs of plain text, outside code and comments, that hold an `@`. */
  proseWithAtSign(text: string): string[];
}

export interface SwitchOff {
  /** The files that would stop loading because of a write. */
  filesLost(write: PlannedWrite, host: Host, markdown: MarkdownParser): string[];
  /** Follows "this would switch off FILE, " in a refusal. */
  explanation: string;
  /** For a write that is made all the same. */
  warning(written: string, lost: string): string;
}

export interface PlannedWrite {
  /** As named, and with every link followed. */
  path: string;
  real: string;
  before: string;
  after: string;
  /** The files that are created along with it. */
  created: string[];
  /** What the client loads today in a session that starts in a folder. */
  loadedIn(folder: string): InstructionFile[];
}

/** A folder that a client looks in, or one file that a plugin's manifest names. */
export interface SkillFolder {
  path: string;
  holds: "skill" | "command";
  scope: "project" | "user" | "plugin";
  plugin?: string;
  /** When its skills are offered, if not from the start. */
  deferred?: string;
}

export interface FoundSkill extends Pick<SkillFolder, "scope" | "deferred"> {
  name: string;
  kind: "skill" | "command";
  file: string;
  /** The folders between `skills/` and its own, as in `skills/<category>/<name>/`. */
  category?: string;
  frontMatter: Record<string, unknown>;
}

export interface Offer {
  /** The agent is not told of it: only a person can invoke it. */
  manual?: boolean;
  /** Nobody can invoke it. */
  unlisted?: boolean;
  /** The agent is told of it only later in a session. */
  onDemand?: boolean;
  /** The agent is told its name, but not what it is for. */
  nameOnly?: boolean;
  /** Why, or when. */
  note?: string;
}

export interface Hook {
  event: string;
  /** The tools it runs for. Absent for all. */
  matcher?: string;
  /** Its command, prompt or address. */
  runs: string;
  file: string;
  scope: "user" | "project" | "local" | "plugin";
  /** The name of its plugin, from a client that runs a plugin's hooks only once they are trusted. */
  plugin?: string;
  /** Set if the client would not run it. `why` completes "it is". */
  idle?: { why: string; fix: string };
}

/** `parent` lies above the project, `nested` below the folder that a session starts in. A `setting` gives or names it. */
export type Scope = "user" | "parent" | "project" | "local" | "nested" | "rule" | "memory" | "skill" | "setting";

export interface InstructionFile extends FileText {
  /** Absolute, as the client finds it: a link is not resolved. */
  file: string;
  scope: Scope;
  /** `always` is at the start of every session. */
  loads: "always" | "on-demand" | "never";
  /** When it is loaded, why it is not, or what is wrong with it. */
  note?: string;
  /** What would make the part of it load that does not. */
  fix?: string;
  /** The file in which an `@` line would make it load. It may not exist yet. */
  importInto?: string;
  /** The file whose `@` line brings it in. */
  importedBy?: string;
  /** The globs that a rule is limited to. */
  paths?: string[];
  /** Only this many lines reach the agent, so a rule added at the end would not. */
  linesLoaded?: number;
  /** Why afteraction did not read it. `text` is then empty, and says nothing of what the file holds. */
  unread?: string;
}

/** A file or folder that was not read, or not wholly. Nothing may be said of what it holds. */
export interface Unread {
  file: string;
  why: string;
}

export type Loading = Omit<InstructionFile, keyof FileText | "file">;
