// The approval gate. Should it fail, nobody is asked, and `apply` and `undo` refuse to write.
// Its argument is the payload, which hooks/hook.cjs has already read.
import { fileURLToPath } from "node:url";
import { hookOutput, parseHookInput } from "../../lib/clients/hooks.ts";
import { gatedCalls } from "../../lib/features/lessons/landing/gate.ts";
import { holdForReply } from "../../lib/features/lessons/landing/reply.ts";
import { currentHost } from "../../lib/util/host.ts";
import { tidyPrivateFiles } from "../../lib/util/private-files.ts";
import { print } from "./print.ts";

async function answer(): Promise<string> {
  const input = parseHookInput(process.argv[2] ?? "");
  if (!input?.call) return "";
  const { id: callId, command, subject, dialect } = input.call;
  const host = { ...currentHost(), cwd: input.cwd ?? process.cwd() };
  const calls = gatedCalls(command ?? subject, dialect, fileURLToPath(new URL("../..", import.meta.url)), host);
  if (calls.length === 0) return "";
  const { sessionId = "unknown", transcript } = input;
  if (!input.canAsk) return hookOutput("PreToolUse", await holdForReply(calls, sessionId, host));
  // Most calls only read, and need not wait for the Markdown parser to load.
  const { gateQuestion } = await import("../../lib/features/lessons/landing/question.ts");
  const { noteQuestion } = await import("../../lib/features/lessons/landing/approval.ts");
  tidyPrivateFiles(host);
  const { text, requests } = gateQuestion(calls, host);
  if (requests.length) noteQuestion(requests, { sessionId, callId, transcript }, host);
  return hookOutput("PreToolUse", { objection: { decision: "ask", reason: text } });
}

answer().then(print, () => {
  process.exitCode = 1;
});
