// Sees what the person typed, in a client whose hooks cannot ask. Should it fail, nothing is approved.
import { readFileSync } from "node:fs";
import { hookOutput, parseHookInput } from "../../lib/clients/hooks.ts";
import { hearReply } from "../../lib/features/lessons/landing/reply.ts";
import { currentHost } from "../../lib/util/host.ts";
import { print } from "./print.ts";

async function answer(): Promise<string> {
  const input = parseHookInput(readFileSync(0, "utf8"));
  if (input?.typed === undefined || !input.sessionId) return "";
  const host = { ...currentHost(), cwd: input.cwd ?? process.cwd() };
  return hookOutput(input.event, await hearReply(input.typed, input.sessionId, host));
}

answer().then(print, () => {
  process.exitCode = 1;
});
