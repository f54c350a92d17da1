// Drives Claude Code's terminal interface, in a terminal that util-linux's `script` provides.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { vi } from "vitest";
import { ROOT, type Workspace } from "../../support/workspace.ts";
import { clientEnvironment, clientProgram, SETTINGS } from "./client.ts";
import { type Handler, serving } from "./loopback.ts";
import { say, scriptedModel } from "./model.ts";

const REPLY = "Mock-has-answered";

/** Starts with one prompt, and leaves once it is answered. The screen is given without its spaces, which are not all printed. */
export async function inTerminal(space: Workspace, prompt: string, args: string[] = []) {
  const settled = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy"] },
    projects: { [space.project]: { hasTrustDialogAccepted: true } },
  };
  mkdirSync(space.config, { recursive: true });
  writeFileSync(join(space.config, ".claude.json"), JSON.stringify(settled));
  // The client also asks for a title.
  const model = scriptedModel(Array(5).fill(say(REPLY)));
  const route: Handler = (request, body, response) =>
    request.url?.startsWith("/v1/messages?") ? model.handle(request, body, response) : response.writeHead(404).end();
  const flags = ["--plugin-dir", ROOT, "--permission-mode", "manual", "--settings", JSON.stringify(SETTINGS), ...args];
  const words = [clientProgram(), ...flags, "--", prompt].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  let printed = "";
  const screen = () => stripVTControlCharacters(printed).replace(/\s/g, "");
  await serving(route, async (url) => {
    const env = clientEnvironment(space, { ANTHROPIC_BASE_URL: url, TERM: "xterm-256color" });
    const command = `stty cols 250 rows 50; exec ${words.join(" ")}`;
    const child = spawn("script", ["-qec", command, "/dev/null"], { cwd: space.project, env });
    const closed = once(child, "close");
    child.stdout.setEncoding("utf8").on("data", (text) => (printed += text));
    try {
      await vi.waitFor(() => {
        if (!screen().includes(REPLY)) throw new Error(`No answer came. The screen shows: ${screen()}`);
      }, 60_000);
    } finally {
      child.kill();
      await closed;
    }
  });
  return { screen: screen(), requests: model.requests };
}
