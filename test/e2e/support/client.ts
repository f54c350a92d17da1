// Drives the real Claude Code in a workspace, against a scripted model and a scripted person:
//   const run = await converse(space, "/backtrack --last", { replies: [bash("afteraction backtrack --last")] });
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT, type Workspace } from "../../support/workspace.ts";
import { type Handler, serving } from "./loopback.ts";
import { type Reply, scriptedModel } from "./model.ts";
import { type Answer, PERMISSION_TOOL, scriptedPerson } from "./person.ts";
import { execute } from "./process.ts";

export { bash, call, say } from "./model.ts";

/** Some seconds after it starts, the client deletes transcripts older than 30 days, as every story is. */
export const SETTINGS = { cleanupPeriodDays: 36_500 };

type Place = Pick<Workspace, "home" | "project" | "env">;

export interface Script {
  /** The model's responses, in order. */
  replies?: Reply[];
  /** What the person says to each permission question. By default no. */
  answer?: Answer;
  /** The id of a session to continue. */
  resume?: string;
  mode?: "manual" | "acceptEdits" | "plan" | "dontAsk";
  /** The plugin's folder, by default this checkout. With `false`, only what is installed in the workspace is loaded. */
  plugin?: string | false;
  /** Further arguments for the client, such as `["--allowedTools", "Bash"]`. */
  args?: string[];
}

/** Types one prompt and lets the turn run to its end. */
export async function converse(place: Place, prompt: string, script: Script = {}) {
  const { replies = [], answer = "no", resume, mode = "manual", plugin = ROOT, args = [] } = script;
  const model = scriptedModel(replies);
  const person = scriptedPerson(answer);
  const route: Handler = (request, body, response) => {
    const path = request.url?.split("?")[0];
    if (path === "/v1/messages") model.handle(request, body, response);
    else if (path === "/person") person.handle(request, body, response);
    else response.writeHead(404).end();
  };
  const { status, stdout, stderr } = await serving(route, (url) => {
    const servers = { mcpServers: { person: { type: "http", url: `${url}/person` } } };
    const flags = [
      ...["--output-format", "json", "--permission-mode", mode, "--settings", JSON.stringify(SETTINGS)],
      ...["--mcp-config", JSON.stringify(servers), "--permission-prompt-tool", PERMISSION_TOOL],
      ...(plugin ? ["--plugin-dir", plugin] : []),
      ...(resume ? ["--resume", resume] : []),
    ];
    return runClient(place, ["-p", ...flags, ...args, "--", prompt], { ANTHROPIC_BASE_URL: url });
  });
  if (status !== 0) throw new Error(`Claude Code exited with ${status}:\n${stderr}${stdout}`);
  const { session_id: sessionId, result } = JSON.parse(stdout);
  return {
    sessionId: sessionId as string,
    /** What the person is shown at the end of the turn. */
    printed: result as string,
    stderr,
    requests: model.requests,
    /** Every tool result that reached the model, in order. */
    results: model.requests.flatMap((request) => request.results),
    questions: person.questions,
  };
}

/** Runs the client, as in `["plugin", "list"]`, with nothing of this machine's own in its environment. */
export async function claude(place: Place, args: string[], env: NodeJS.ProcessEnv = {}) {
  return serving(
    (_request, _body, response) => response.writeHead(404).end(),
    (url) => runClient(place, args, { ...env, ANTHROPIC_BASE_URL: url }),
  );
}

function runClient(place: Place, args: string[], extra: NodeJS.ProcessEnv) {
  return execute(clientProgram(), args, { cwd: place.project, env: clientEnvironment(place, extra) });
}

export function clientEnvironment({ home, env }: Place, extra: NodeJS.ProcessEnv) {
  const temporary = join(home, "tmp");
  mkdirSync(temporary, { recursive: true });
  return {
    ...env,
    TMPDIR: temporary,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    ...extra,
  };
}

// Install scripts are off, so the program stays in the package that npm chose for this platform.
export function clientProgram() {
  const scope = join(ROOT, "test", "e2e", "node_modules", "@anthropic-ai");
  const native = readdirSync(scope).find((name) => name.startsWith("claude-code-"));
  if (!native) throw new Error(`Claude Code has no build for ${process.platform} on ${process.arch}.`);
  return join(scope, native, process.platform === "win32" ? "claude.exe" : "claude");
}

/** Runs each chosen eval case of this checkout once, with the plugin and a scripted model. */
export async function evaluate(place: Place, args: string[], replies: Reply[]) {
  const model = scriptedModel(replies);
  const flags = ["--trust-plugin", "--no-publish", "--runs", "1", "--ablation", "none", "--output-dir", place.home];
  const run = await serving(
    (request, body, response) =>
      request.url?.startsWith("/v1/messages?") ? model.handle(request, body, response) : response.writeHead(404).end(),
    (url) => runClient(place, ["plugin", "eval", ROOT, "--json", ...flags, ...args], { ANTHROPIC_BASE_URL: url }),
  );
  return { ...run, requests: model.requests };
}
