// Drives the real Codex in a workspace, against a scripted stand-in for the Responses API:
//   const run = await converse(space, "Run the tests", { replies: [shell("npm test"), say("They pass.")] });
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT, type Workspace } from "../../support/workspace.ts";
import { type Handler, serving } from "./loopback.ts";
import { execute } from "./process.ts";

type Place = Pick<Workspace, "home" | "project" | "env">;
type Item = { type: string; [field: string]: unknown };

/** One request of the client's. */
export interface Request {
  body: any;
  /** Its instructions and every text in its input, tool results included. */
  text: string;
  /** The results of the calls in the model's last reply. */
  results: string[];
}

/** One response of the model's. A function gets the text of the previous tool result, and the whole request. */
export type Reply = Item | Item[] | ((result: string, request: Request) => Item | Item[]);

export interface Script {
  /** The model's responses, in order. "Done." follows once they have run out. */
  replies?: Reply[];
  /** The id of a thread to continue. */
  resume?: string;
  sandbox?: "read-only" | "workspace-write";
  /** Further arguments for `codex exec`, such as `["-c", "project_doc_max_bytes=10"]`. */
  args?: string[];
}

/** It calls its tools directly, where newer models write a script. */
const MODEL = "gpt-5.5";

/** Without these, Codex reports usage and fetches its curated plugins. */
const OFFLINE = [
  "analytics.enabled=false",
  "feedback.enabled=false",
  "check_for_update_on_startup=false",
  "features.apps=false",
  "features.remote_plugin=false",
  'otel.metrics_exporter="none"',
];

export const say = (text: string): Item => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text }],
});
export const call = (name: string, input: object): Item => ({
  type: "function_call",
  name,
  arguments: JSON.stringify(input),
});
/** It waits for as long as Codex allows, and not the usual ten seconds, before it leaves a command running. */
export const shell = (cmd: string): Item => call("exec_command", { cmd, yield_time_ms: 30_000 });
export const patch = (input: string): Item => ({ type: "custom_tool_call", name: "apply_patch", input });

/** Types one prompt and lets the turn run to its end. */
export async function converse(place: Place, prompt: string, script: Script = {}) {
  const { replies = [], resume, sandbox = "workspace-write", args = [] } = script;
  const { requests, handle } = scriptedModel(replies);
  const flags = ["--json", "--skip-git-repo-check", "--model", MODEL, "--sandbox", sandbox, ...args];
  const { status, stdout, stderr } = await serving(handle, (url) =>
    runClient(place, ["exec", ...flags, ...(resume ? ["resume", resume] : []), "--", prompt], url),
  );
  if (status !== 0) throw new Error(`Codex exited with ${status}:\n${stderr}${stdout}`);
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return {
    sessionId: events.find(({ type }) => type === "thread.started").thread_id as string,
    /** What `codex exec --json` printed. */
    events,
    stderr,
    requests,
    /** Every tool result that reached the model, in order. */
    results: requests.flatMap((request) => request.results),
  };
}

/** Runs the client, as in `["plugin", "list"]`, with nothing of this machine's own in its environment. */
export function codex(place: Place, args: string[]) {
  return serving(refuse, (url) => runClient(place, args, url));
}

const refuse: Handler = (_request, _body, response) => response.writeHead(404).end();

function runClient(place: Place, words: string[], url: string) {
  const { program, args, options } = invocation(place, words, url);
  return execute(program, args, options);
}

function invocation({ home, project, env }: Place, [command = "", ...args]: string[], url: string) {
  const temporary = join(home, "tmp");
  for (const folder of [temporary, env.CODEX_HOME]) mkdirSync(folder, { recursive: true });
  const settings = [
    ...OFFLINE,
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_API_KEY",wire_api="responses"}`,
    `chatgpt_base_url="${url}"`,
  ];
  // Whatever else it would fetch goes to the mock as well, which turns it away.
  const proxy = { HTTPS_PROXY: url, HTTP_PROXY: url, ALL_PROXY: url, NO_PROXY: "127.0.0.1" };
  return {
    program: clientProgram(),
    args: [command, ...settings.flatMap((setting) => ["-c", setting]), ...args],
    options: { cwd: project, env: { ...env, ...proxy, TMPDIR: temporary, MOCK_API_KEY: "dummy" } },
  };
}

// The package's own launcher would cost a start of Node each time.
function clientProgram() {
  const vendor = join(ROOT, "test/e2e/node_modules/@openai", `codex-${process.platform}-${process.arch}`, "vendor");
  return join(vendor, readdirSync(vendor)[0], "bin", process.platform === "win32" ? "codex.exe" : "codex");
}

function scriptedModel(replies: Reply[]) {
  const requests: Request[] = [];
  const handle: Handler = ({ url }, body, response) => {
    if (url !== "/v1/responses") return void response.writeHead(404).end();
    const request = requestOf(JSON.parse(body.toString()));
    const next = replies[requests.length] ?? say("Done.");
    requests.push(request);
    const items = [typeof next === "function" ? next(request.results.at(-1) ?? "", request) : next].flat();
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of eventsOf(items)) response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  };
  return { requests, handle };
}

function requestOf(body: any): Request {
  const isModels = ({ type = "", role = "" }) => role === "assistant" || type.endsWith("_call");
  const latest = body.input.slice(body.input.findLastIndex(isModels) + 1);
  const results = latest.filter(({ type }) => type?.endsWith("_call_output")).map(textIn);
  return { body, text: textIn([body.instructions ?? "", body.input]), results };
}

function textIn(content: any): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textIn).join("\n");
  return textIn(content.text ?? content.content ?? content.output ?? "");
}

function* eventsOf(items: Item[]) {
  const id = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
  const response = { id: id("resp") };
  yield { type: "response.created", response };
  for (const item of items) {
    const ids = item.type === "message" ? { id: id("msg") } : { call_id: id("call") };
    yield { type: "response.output_item.done", item: { ...ids, ...item } };
  }
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  yield { type: "response.completed", response: { ...response, usage } };
}

/** The hooks as Codex itself lists them for review, each with its `key`, `currentHash` and `trustStatus`. */
export async function listedHooks(place: Place): Promise<any[]> {
  return (await askServer(place, "hooks/list", { cwds: [place.project] })).data[0].hooks;
}

/** Has Codex store a user's "Trust all", by the request that its terminal interface makes. */
export async function trustHooks(place: Place) {
  const entries = (await listedHooks(place)).map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
  const edit = { keyPath: "hooks.state", value: Object.fromEntries(entries), mergeStrategy: "upsert" };
  await askServer(place, "config/batchWrite", { edits: [edit] });
}

function askServer(place: Place, method: string, params: object) {
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "0" } } },
    { method: "initialized" },
    { id: 2, method, params },
  ];
  return serving(refuse, async (url) => {
    const { program, args, options } = invocation(place, ["app-server"], url);
    const server = spawn(program, args, { ...options, stdio: ["pipe", "pipe", "ignore"] });
    const closed = once(server, "close");
    server.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
    try {
      for await (const line of createInterface(server.stdout)) {
        const { id, result } = JSON.parse(line);
        if (id === 2 && result) return result;
        if (id === 2) throw new Error(`Codex refused ${method}: ${line}`);
      }
      throw new Error(`Codex did not answer ${method}`);
    } finally {
      server.kill();
      await closed;
    }
  });
}
