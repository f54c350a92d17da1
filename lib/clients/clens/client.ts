// clens, which keeps its own account of Claude Code's sessions.
import { claude } from "../claude/client.ts";
import type { SecondarySource } from "../client.ts";
import { readClens } from "./read.ts";
import { endOf, looksDistilled, present, readDistilled } from "./records.ts";
import { folders, list, projectFolderOf } from "./transcripts.ts";

export const clens: SecondarySource = {
  kind: "secondary",
  id: "clens",
  name: "clens",
  describes: claude,
  shortId: claude.shortId,
  folders,
  list,
  isUsualPath: (file) => /[\\/]distilled[\\/]/.test(file),
  recognises: looksDistilled,
  readHeader: (file) => ({ folders: present([projectFolderOf(file)]), delegated: false }),
  lastActive: (file) => endOf(readDistilled(file)),
  read: readClens,
};
