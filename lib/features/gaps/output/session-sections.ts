// The sections on what happened in the session.

import { code } from "../../../output/markdown.ts";
import { pathCode } from "../../../output/session-frame.ts";
import type { Call, Session } from "../../../session/model.ts";
import { count, firstFew } from "../../../util/format.ts";
import { callText, causeOf } from "../../backtrack/output/phrases.ts";
import { checksOfHook } from "../../claims/runs.ts";
import { NOTES, OPENERS, outcomeText } from "../../trace/exchange/labels.ts";
import { wentWrong } from "../../trace/outline/streaks.ts";
import { suspectLines } from "../../trace/outline/suspects.ts";
import type { CommandUse, Message } from "../activity.ts";
import { type GapEvidence, RECENT_MESSAGES } from "../evidence.ts";
import { firstOf, type Lines, MAX_IN_A_LINE, type Room } from "./section.ts";

const SPEAKERS = { ...OPENERS, ...NOTES, agent: "Agent" };
const SHARE_FOR_CALLS = 1 / 6;

export function troubleSection({ outline, messages }: GapEvidence, { items, width }: Room): Lines {
  const spots = suspectLines({ ...outline, claims: [], bypasses: [], spikes: [] }, undefined);
  const earlier = messages.slice(0, -RECENT_MESSAGES).filter(({ from }) => from !== "agent" && from !== "builtin");
  // The first says what the task was.
  const picked = [...earlier.slice(0, 1), ...earlier.slice(1).reverse()];
  return [
    "## Trouble spots",
    spots.length === 0 && "No retry, failure, refusal or interrupt.",
    ...firstOf(spots, items, "trouble", (line) => line.replace(/^- /, "")),
    earlier.length > 0 && "What the person said before the last messages (the first, then the latest):",
    ...firstOf(picked, items, "trouble", ({ cite, text }) => `${cite} ${code(text, width / 2)}`),
  ];
}

export function messagesSection({ messages, target: { session } }: GapEvidence, room: Room): Lines {
  const recent = messages.slice(-RECENT_MESSAGES);
  return [
    recent.length < messages.length
      ? `## The last ${recent.length} of ${count(messages.length, "message")}`
      : "## Messages",
    ...recent.map((message) => messageItem(session, message, room)),
  ];
}

function messageItem(
  session: Session,
  { number, cite, turn, from, text, calls }: Message,
  { items, width }: Room,
): string {
  const rewound = session.turns.some((one) => one.turn === turn && one.rewound);
  const said = code(text, from === "agent" ? width : 2 * width);
  const did = calls.map((call) => callText(session, call, width / 3) + endingText(call, width / 3));
  const calling = did.length > 0 && `→ ${firstFew(did, Math.ceil(items * SHARE_FOR_CALLS), "; ")}`;
  return [`- [${number}] ${cite} **${SPEAKERS[from]}${rewound ? ", rewound" : ""}:**`, said, calling]
    .filter(Boolean)
    .join(" ");
}

function endingText(call: Call, max: number): string {
  if (call.outcome !== "ok") return ` (${outcomeText(call)}${wentWrong(call) ? `: ${causeOf(call, max)}` : ""})`;
  const checks = checksOfHook(call);
  return checks.length ? ` (its git hook passed ${checks.join(", ")})` : "";
}

export function commandsSection({ commands, edits, target: { session } }: GapEvidence, { items }: Room): Lines {
  const checks = commands.filter(({ results }) => results.length > 0);
  const others = commands.filter(({ results }) => results.length === 0);
  const brief = ({ name, calls }: CommandUse): string =>
    `${code(name, 50)} ×${calls.length} (last ${calls.at(-1)?.cite})`;
  return [
    "## Commands that ran",
    checks.length === 0 && "- No command that runs tests, a build, a type check or a lint.",
    ...firstOf(checks, items, "commands", (use) => {
      const failed = use.results.filter((status) => status === "failed").length;
      return `${brief(use)}: a check; ${failed} failed; last result: ${use.results.at(-1)}`;
    }),
    others.length > 0 && `- Others: ${firstFew(others.map(brief), Math.min(items, MAX_IN_A_LINE))}`,
    edits.length > 0 &&
      `- Files, each with its last edit: ${firstFew(
        edits.map(({ file, call }) => `${pathCode(session, file)} ${call.cite}`),
        Math.min(items, MAX_IN_A_LINE),
      )}`,
  ];
}
