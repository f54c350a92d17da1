// The sections of `afteraction gaps`, and those on what happened in the session. Each is a list that is cut to fit.

import { clientOf } from "../../clients/registry.ts";
import { code } from "../../output/markdown.ts";
import { pathCode } from "../../output/session-frame.ts";
import { BRIEF_CAUSES, causeLinesOf } from "../../session/causes.ts";
import type { Call, Session } from "../../session/model.ts";
import { failedOrBlocked } from "../../session/query.ts";
import { groupBy } from "../../util/collections.ts";
import { count, firstFew, number } from "../../util/format.ts";
import { clean } from "../../util/text.ts";
import { callText, causeOf } from "../backtrack/describe.ts";
import { CLAIM_STATUSES, isUnsupported } from "../claims/claims.ts";
import { looseEndText } from "../claims/loose-end-text.ts";
import { bypassLine, claimLine, runText } from "../claims/markdown.ts";
import { checksOfHook } from "../claims/runs.ts";
import { eventLines, suspectLines } from "../trace/suspects.ts";
import { NOTE_LABELS, OPENER_LABELS, outcomeText } from "../trace/view/exchange.ts";
import type { CommandUse, GapEvidence } from "./evidence.ts";
import type { Place } from "./incident.ts";
import { type Message, RECENT_MESSAGES } from "./messages.ts";
import { firstItems, type Lines, MAX_IN_A_LINE, type Part, type SectionLimits } from "./parts.ts";
import { constitutionSection, frequencySection, hooksSection, skillsSection } from "./setup-sections.ts";

const SPEAKERS = { ...OPENER_LABELS, ...NOTE_LABELS, agent: "Agent" };
const SHARE_FOR_CALLS = 1 / 6;

type Claim = GapEvidence["claims"][number];

const CLAIMS_HEADING = "## Claims against the record";
/** Claims that hold are there to answer a complaint, which is nearly always about the last few. */
const SHARE_FOR_OTHER_CLAIMS = 1 / 5;

export const SECTIONS: Record<Part, (evidence: GapEvidence, limits: SectionLimits) => Lines> = {
  incident: incidentSection,
  trouble: troubleSection,
  claims: claimsSection,
  messages: messagesSection,
  commands: commandsSection,
  skills: skillsSection,
  hooks: hooksSection,
  frequency: frequencySection,
  constitution: constitutionSection,
};

function incidentSection({ incident, target: { session } }: GapEvidence, { width }: SectionLimits): Lines {
  if (!incident) return [];
  const { words, places, absent } = incident;
  return [
    `## Places that match ${code(words.join(" "))}`,
    ...places.map((place) => placeItem(session, place, width)),
    absent.length > 0 && `Not in the main thread's messages, commands or edits: ${code(absent.join(" "))}.`,
    "A match is not yet the incident: open it.",
  ];
}

function placeItem(session: Session, { message, text, call, around, answers }: Place, width: number): string {
  // Redacted whole, since a cut could part a secret from the words that give it away.
  const safe = clean(text);
  const start = safe.length > width ? Math.max(0, safe.search(around) - Math.round(width / 3)) : 0;
  const match = text !== call?.subject && code(`${start ? "…" : ""}${safe.slice(start)}`, width);
  const did = call && callText(session, call, width / 2) + endingText(call, width / 3);
  const after = answers && `\n  - after the agent said at ${answers.cite}: ${code(answers.text, width)}`;
  return `- ${message.cite} **${SPEAKERS[message.from]}:** ${[did, match].filter(Boolean).join(": ")}${after ?? ""}`;
}

function troubleSection({ outline, messages }: GapEvidence, { items, width }: SectionLimits): Lines {
  const others = { ...outline, unsupportedClaims: [], bypasses: [], looseEnds: [], spikes: [] };
  const spots = [...eventLines(outline), ...suspectLines(others, undefined).toReversed()];
  const earlier = messages.slice(0, -RECENT_MESSAGES).filter(({ from }) => from !== "agent" && from !== "builtin");
  // The first says what the task was.
  const picked = [...earlier.slice(0, 1), ...earlier.slice(1).reverse()];
  return [
    "## Trouble spots",
    spots.length === 0 && "No retry, failure, refusal or interrupt.",
    ...firstItems(spots, items, "trouble", (line) => line.replace(/^- /, "")),
    earlier.length > 0 && "What the person said before the last messages (the first, then the latest):",
    ...firstItems(picked, items, "trouble", ({ cite, text }) => `${cite} ${code(text, width / 2)}`),
  ];
}

function messagesSection({ messages, target: { session } }: GapEvidence, limits: SectionLimits): Lines {
  const recent = messages.slice(-RECENT_MESSAGES);
  return [
    recent.length < messages.length
      ? `## The last ${recent.length} of ${count(messages.length, "message")}`
      : "## Messages",
    ...recent.map((message) => messageItem(session, message, limits)),
  ];
}

function messageItem(
  session: Session,
  { number, cite, turn, from, text, calls }: Message,
  { items, width }: SectionLimits,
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
  if (call.outcome !== "ok") return ` (${outcomeText(call)}${failedOrBlocked(call) ? `: ${causeOf(call, max)}` : ""})`;
  const checks = checksOfHook(call);
  return checks.length ? ` (its git hook passed ${checks.join(", ")})` : "";
}

function commandsSection({ commands, edits, target: { session } }: GapEvidence, { items }: SectionLimits): Lines {
  const checks = commands.filter(({ results }) => results.length > 0);
  const others = commands.filter(({ results }) => results.length === 0);
  const brief = ({ name, calls }: CommandUse): string =>
    `${code(name, 50)} ×${calls.length} (last ${calls.at(-1)?.cite})`;
  return [
    "## Commands that ran",
    checks.length === 0 && "- No command that runs tests, a build, a type check or a lint.",
    ...firstItems(checks, items, "commands", (use) => {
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

/** A claim that misled is given in full, the others in brief. */
function claimsSection(evidence: GapEvidence, { items }: SectionLimits): Lines {
  const { claims, blocked } = evidence;
  const { bypasses, looseEnds, session } = evidence.outline;
  if (session.lacks?.details) {
    const { name } = clientOf(session.client);
    return [CLAIMS_HEADING, `A ${name} summary holds no messages or commands, so this is unknown.`];
  }
  const tally = CLAIM_STATUSES.flatMap((status) => {
    const found = claims.filter((claim) => claim.status === status).length;
    return found ? `${number(found)} ${status}` : [];
  });
  const borneOut = claims.filter((claim) => claim.borneOut).length;
  const early = borneOut ? ` The next run confirmed ${number(borneOut)} of the unsupported.` : "";
  const misled = (claim: Claim): boolean => isUnsupported(claim) && !claim.borneOut;
  const latestFirst = claims.toReversed();
  const others = latestFirst.filter((claim) => !misled(claim));
  const messages = [...groupBy(others, ({ cite }) => cite).values()];
  return [
    CLAIMS_HEADING,
    claims.length
      ? `${count(claims.length, "claim")} that a check passes, the latest first: ${tally.join(", ")}.${early}`
      : "The agent made no claim that tests, a build, a type check or a lint pass.",
    ...firstItems(latestFirst.filter(misled), items, "claims", unsupportedText),
    ...firstItems(messages, Math.ceil(items * SHARE_FOR_OTHER_CLAIMS), "claims", messageText),
    bypasses.length ? "Bypassed checks:" : "No bypassed check was found.",
    ...firstItems(bypasses, items, "claims", bypassLine),
    blocked.length > 0 && "Tried and stopped, so not bypassed:",
    ...firstItems(blocked, items, "claims", bypassLine),
    looseEnds.length > 0 && "Unchecked work and failures found elsewhere, the latest first:",
    ...firstItems(looseEnds.toReversed(), items, "claims", (end) => looseEndText(session, end)),
  ];
}

function unsupportedText(claim: Claim): string {
  const { status, run, next } = claim;
  const after = next && `the next such run, ${runText(next.call)}`;
  return [
    claimLine(claim),
    status === "contradicted" && run && `that run printed: ${printedBy(run)}`,
    next?.status === "failed" && `${after}, failed: ${printedBy(next.call)}`,
    next?.status === "passed" && `${after}, passed`,
  ]
    .filter(Boolean)
    .join("\n  - ");
}

function printedBy(call: Call): string {
  const lines = causeLinesOf(call, BRIEF_CAUSES).map((line) => code(line));
  return lines.join(" ") || "nothing";
}

/** The claims of one message. */
function messageText(claims: Claim[]): string {
  const sentences = new Set(claims.map(({ sentence }) => code(sentence)));
  const statuses = claims.map(({ kind, status, reason, run, next }) => {
    const followUp = next ? `; then passed unchanged, ${runText(next.call)}` : "";
    return `\n  - ${kind}: ${status}, ${reason}${run ? ` (${runText(run)})` : ""}${followUp}`;
  });
  return `${claims[0]?.cite} ${[...sentences].join(" ")}${statuses.join("")}`;
}
