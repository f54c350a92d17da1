// A scripted stand-in for the Messages API.
import { randomUUID } from "node:crypto";
import type { Handler } from "./loopback.ts";

type Block = { type: "text"; text: string } | { type: "tool_use"; name: string; input: object };

export interface ToolResult {
  text: string;
  isError: boolean;
}

/** One request of the client's. */
export interface Request {
  body: any;
  /** Every text in its messages, tool results included. */
  text: string;
  /** The text that followed the model's last reply: a prompt, tool results, a hook's feedback. */
  news: string;
  /** The results of the calls in the model's last reply. */
  results: ToolResult[];
}

/** One response of the model's. A function gets the text of the previous tool result, and the whole request. */
export type Reply = Block | Block[] | ((result: string, request: Request) => Block | Block[]);

export const say = (text: string): Block => ({ type: "text", text });
export const call = (name: string, input: object): Block => ({ type: "tool_use", name, input });
export const bash = (command: string): Block => call("Bash", { command });

/** Answers each request with the next reply, and with "Done." once they have run out. */
export function scriptedModel(replies: Reply[]) {
  const requests: Request[] = [];
  const handle: Handler = (_, body, response) => {
    const request = requestOf(JSON.parse(body.toString()));
    const next = replies[requests.length] ?? say("Done.");
    requests.push(request);
    const blocks = [typeof next === "function" ? next(request.results.at(-1)?.text ?? "", request) : next].flat();
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of eventsOf(blocks, request.body.model)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  };
  return { requests, handle };
}

function requestOf(body: any): Request {
  const latest = body.messages.slice(body.messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const results = latest
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === "tool_result")
    .map((block) => ({ text: textIn(block), isError: block.is_error === true }));
  return { body, text: textIn(body.messages), news: textIn(latest), results };
}

function textIn(content: any): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textIn).join("\n");
  return textIn(content.text ?? content.content ?? "");
}

function* eventsOf(blocks: Block[], model: string) {
  const id = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
  const usage = { input_tokens: 100, output_tokens: 20 };
  yield {
    type: "message_start",
    message: { id: id("msg"), type: "message", role: "assistant", model, content: [], usage },
  };
  for (const [index, block] of blocks.entries()) {
    const [opening, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [
            { id: id("toolu"), input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
          ];
    yield { type: "content_block_start", index, content_block: { ...block, ...opening } };
    yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  const stop_reason = blocks.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  yield { type: "message_delta", delta: { stop_reason }, usage };
  yield { type: "message_stop" };
}
