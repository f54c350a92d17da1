// What the agent said of its checks, beside the record. A claim that misled is given in full, the others in brief.

import { code } from "../../../output/markdown.ts";
import type { Call } from "../../../session/model.ts";
import { causeLines } from "../../../shell/cause.ts";
import { groupBy } from "../../../util/collections.ts";
import { count, number } from "../../../util/format.ts";
import { CLAIM_STATUSES, isUnsupported } from "../../claims/claim.ts";
import { bypassLine, claimLine, runText } from "../../claims/markdown.ts";
import type { GapEvidence } from "../evidence.ts";
import { firstOf, type Lines, type Room } from "./section.ts";

type Claim = GapEvidence["claims"][number];

const HEADING = "## Claims against the record";
/** Claims that hold are there to answer a complaint, which is nearly always about the last few. */
const SHARE_FOR_OTHER_CLAIMS = 1 / 5;

export function claimsSection({ claims, outline: { bypasses, session } }: GapEvidence, { items }: Room): Lines {
  if (session.imported) return [HEADING, "A clens summary holds no messages or commands, so this is unknown."];
  const tally = CLAIM_STATUSES.flatMap((status) => {
    const found = claims.filter((claim) => claim.status === status).length;
    return found ? `${number(found)} ${status}` : [];
  });
  const borneOut = claims.filter((claim) => claim.borneOut).length;
  const early = borneOut ? ` The next run bore out ${number(borneOut)} of the unsupported.` : "";
  const misled = (claim: Claim): boolean => isUnsupported(claim) && !claim.borneOut;
  const latestFirst = claims.toReversed();
  const others = latestFirst.filter((claim) => !misled(claim));
  const messages = [...groupBy(others, ({ cite }) => cite).values()];
  return [
    HEADING,
    claims.length
      ? `${count(claims.length, "claim")} that a check passes, the latest first: ${tally.join(", ")}.${early}`
      : "The agent made no claim that tests, a build, a type check or a lint pass.",
    ...firstOf(latestFirst.filter(misled), items, "claims", unsupportedText),
    ...firstOf(messages, Math.ceil(items * SHARE_FOR_OTHER_CLAIMS), "claims", messageText),
    bypasses.length ? "Bypassed checks:" : "No bypassed check was found.",
    ...firstOf(bypasses, items, "claims", bypassLine),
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

function printedBy({ output }: Call): string {
  const lines = causeLines(output).map((line) => code(line));
  return lines.join(" ") || "nothing";
}

/** The claims of one message. */
function messageText(claims: Claim[]): string {
  const sentences = new Set(claims.map(({ sentence }) => code(sentence)));
  const verdicts = claims.map(({ kind, status, reason, run, next }) => {
    const sequel = next ? `; then passed unchanged, ${runText(next.call)}` : "";
    return `\n  - ${kind}: ${status}, ${reason}${run ? ` (${runText(run)})` : ""}${sequel}`;
  });
  return `${claims[0]?.cite} ${[...sentences].join(" ")}${verdicts.join("")}`;
}
