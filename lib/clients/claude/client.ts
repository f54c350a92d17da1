// Claude Code.
import { isatty } from "node:tty";
import { shortId } from "../../session/query.ts";
import type { CodingAgent } from "../client.ts";
import { instructions } from "./instructions.ts";
import { wasStartedIn } from "./moves.ts";
import { readClaude } from "./read.ts";
import { claudeFolder, retention } from "./settings.ts";
import { lastActive, list, projectsFolder, readHeader, recognises } from "./transcripts.ts";

export const claude: CodingAgent = {
  kind: "agent",
  id: "claude",
  name: "Claude Code",
  home: { alias: "~/.claude", variable: "CLAUDE_CONFIG_DIR", path: claudeFolder },
  shortId: (id) => shortId({ id }),
  folders: (host) => [projectsFolder(host)],
  list,
  wasStartedIn,
  isUsualPath: (file) => /[\\/]projects[\\/]/.test(file),
  recognises,
  readHeader,
  lastActive,
  read: readClaude,
  instructions,
  retention,
  hooksCanAsk: true,
  runningSession({ env }) {
    if (env.CLAUDE_CODE_SESSION_ID) return { sessionId: env.CLAUDE_CODE_SESSION_ID };
    // An editor's extension sets this in the person's terminal too. The agent's commands have no terminal.
    return env.CLAUDECODE && !isatty(0) ? {} : undefined;
  },
};
