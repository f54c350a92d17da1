// Claims and bypasses, as every Markdown output shows them.
import { code } from "../../output/markdown.ts";
import type { Call } from "../../session/model.ts";
import { gistOf } from "../../shell/segment.ts";
import type { Bypass } from "./bypasses.ts";
import type { Claim } from "./claims.ts";
import { checksOfHook } from "./runs.ts";

const MAX_SENTENCE = 160;
const MAX_COMMAND = 80;

export function claimLine({ cite, kind, status, sentence, reason, run, change }: Claim): string {
  const grounds = [run && `run ${runText(run)}`, change && `changed at ${change.cite}`].filter(Boolean);
  const line = `${cite} ${code(sentence, MAX_SENTENCE)} · ${kind}: **${status}**, ${reason}`;
  return grounds.length ? `${line} (${grounds.join("; ")})` : line;
}

export function runText(run: Call): string {
  return `${run.cite} ${checksOfHook(run).length ? "in the git hook of " : ""}${code(gistOf(run.subject), MAX_COMMAND)}`;
}

export function bypassLine({ call, what, detail, said, failed, green }: Bypass): string {
  const runs = failed && green ? ` (red at ${failed.cite}, green at ${green.cite})` : "";
  return `${call.cite} ${what}: ${code(detail)}${runs}${saidText(said)}`;
}

export function saidText(said: Bypass["said"]): string {
  return said ? `, after the person said ${code(said.text, MAX_SENTENCE)} (${said.cite})` : "";
}
