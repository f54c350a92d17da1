// The guard hook. Its argument lists, one to a line, the checkouts in which hooks/hook.cjs found guards.
import { readFileSync } from "node:fs";
import { hookOutput, parseHookInput } from "../../lib/clients/hooks.ts";
import { enforceGuards } from "../../lib/features/guards/enforce.ts";
import { currentHost } from "../../lib/util/host.ts";
import { excerpt } from "../../lib/util/text.ts";
import { print } from "./print.ts";

const MAX_PROBLEM = 200;

async function answer(): Promise<string> {
  const input = parseHookInput(readFileSync(0, "utf8"));
  const roots = (process.argv[2] ?? "").split("\n").filter(Boolean);
  return input ? hookOutput(input.event, await enforceGuards(input, roots, currentHost())) : "";
}

answer()
  .catch((error) =>
    hookOutput("", { notice: `afteraction: guards were skipped (${excerpt(`${error}`, MAX_PROBLEM)}).` }),
  )
  .then(print);
