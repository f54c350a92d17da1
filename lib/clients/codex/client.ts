// Codex.
import type { CodingAgent } from "../client.ts";
import { instructions } from "./instructions.ts";
import { readCodex } from "./read.ts";
import { joinThreads } from "./threads.ts";
import { codexFolder, folders, lastActive, list, readHeader, recognises, wasStartedIn } from "./transcripts.ts";

export const codex: CodingAgent = {
  kind: "agent",
  id: "codex",
  name: "Codex",
  home: { alias: "~/.codex", variable: "CODEX_HOME", path: codexFolder },
  // Its ids begin with the time, so sessions of the same minute share their start.
  shortId: (id) => id,
  folders,
  list,
  join: joinThreads,
  wasStartedIn,
  isUsualPath: (file) => /[\\/]\w*sessions[\\/]/.test(file),
  recognises,
  readHeader,
  lastActive,
  read: readCodex,
  instructions,
  retention: () => undefined,
  hooksCanAsk: false,
  runningSession({ env }) {
    const sessionId = env.CODEX_THREAD_ID || env.CODEX_SESSION_ID || undefined;
    return sessionId || env.CODEX_SANDBOX ? { sessionId } : undefined;
  },
};
