// `afteraction gaps`: all the sections in one output, or one of them in full.

import { blocks, code, DATA_NOTICE } from "../../output/markdown.ts";
import { pageOf } from "../../output/pages.ts";
import { coverageLine, sessionLine, targetWord } from "../../output/session-frame.ts";
import type { GapEvidence } from "./evidence.ts";
import { PARTS, type Part, type SectionLimits } from "./parts.ts";
import { SECTIONS } from "./sections.ts";

/** The first that fits is used. */
const LIMITS: [SectionLimits, ...SectionLimits[]] = [
  { items: 15, width: 300 },
  { items: 10, width: 240 },
  { items: 6, width: 180 },
  { items: 3, width: 120 },
];
const LIMITS_FOR_ONE_PART: SectionLimits = { items: Infinity, width: 1500 };
const MAX_PROBLEMS = 5;

export function gapsMarkdown(evidence: GapEvidence, part?: Part, page?: number): string {
  const { target, project, elsewhere, problems } = evidence;
  const word = targetWord(target.session);
  const fellBack = target.chosen === "latest" && "No current session holds work, so this is the previous one.";
  return pageOf(
    {
      head: blocks(
        "# Gap evidence",
        sessionLine(target),
        fellBack,
        elsewhere &&
          `**This session ran in another project.** Skills, hooks, ledger and constitution are those of ${code(project.checkout, 300)}.`,
        DATA_NOTICE,
      ),
      details: part ? [LIMITS_FOR_ONE_PART] : LIMITS,
      body: (limits) =>
        (part ? [part] : PARTS).flatMap((name) => SECTIONS[name](evidence, limits).flatMap((line) => line || [])),
      foot: (_, more) =>
        coverageLine(target.session.coverage, [
          ...problems.slice(0, MAX_PROBLEMS).map((problem) => code(problem, 400)),
          "Skills, hooks and the constitution are read as they stand now.",
          `Quotations are shortened: \`afteraction view ${word} --at PLACE\` opens one`,
          part
            ? "in full."
            : `in full, and \`afteraction gaps ${word} --part NAME\` shows all of one section (${PARTS.join(", ")}).`,
          more,
        ]),
    },
    page,
  );
}
