// Stands in for the person at a permission prompt. In print mode the client puts each question to an MCP tool.
import { type Handler, sendJson } from "./loopback.ts";

export const PERMISSION_TOOL = "mcp__person__answer";

export interface Question {
  tool: string;
  input: any;
}

export type Answer = "yes" | "no" | ((question: Question) => "yes" | "no");

export function scriptedPerson(answer: Answer) {
  const questions: Question[] = [];

  function decide({ tool_name: tool, input }: any) {
    questions.push({ tool, input });
    const said = typeof answer === "function" ? answer({ tool, input }) : answer;
    return said === "yes"
      ? { behavior: "allow", updatedInput: input }
      : { behavior: "deny", message: "The user said no." };
  }

  const methods: Record<string, (params: any) => object> = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "person", version: "1" },
    }),
    "tools/list": () => ({ tools: [{ name: "answer", inputSchema: { type: "object" } }] }),
    "tools/call": (params) => ({ content: [{ type: "text", text: JSON.stringify(decide(params.arguments)) }] }),
  };

  const handle: Handler = (request, body, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(body.toString());
    if (id === undefined) return response.writeHead(202).end();
    const result = methods[method]?.(params);
    sendJson(response, { jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: method } }) });
  };
  return { questions, handle };
}
