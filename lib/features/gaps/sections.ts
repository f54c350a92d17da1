// The sections of `afteraction gaps`: what happened in the session, then what the project has in place now.
// Each is a list that is cut to fit.

import { agentOf, clientOf, DEFAULT_AGENT } from "../../clients/registry.ts";
import { type Clause, CONSTITUTION_FILES } from "../../instructions/constitution.ts";
import type { Skill } from "../../instructions/loaded.ts";
import { code } from "../../output/markdown.ts";
import { pathCode, targetWord } from "../../output/session-frame.ts";
import { BRIEF_CAUSES, causeLinesOf } from "../../session/causes.ts";
import type { Call, Session } from "../../session/model.ts";
import { failedOrBlocked, workOf } from "../../session/query.ts";
import { groupBy } from "../../util/collections.ts";
import { count, firstFew, number } from "../../util/format.ts";
import { callText, causeOf } from "../backtrack/describe.ts";
import { CLAIM_STATUSES, isUnsupported } from "../claims/claims.ts";
import { looseEndText } from "../claims/loose-end-text.ts";
import { bypassLine, claimLine, runText } from "../claims/markdown.ts";
import { checksOfHook } from "../claims/runs.ts";
import { describeGuard } from "../guards/describe.ts";
import { gitHookLine } from "../instructions/git-hooks.ts";
import { suspectLines } from "../trace/suspects.ts";
import { NOTE_LABELS, OPENER_LABELS, outcomeText } from "../trace/view/exchange.ts";
import { type CommandUse, type GapEvidence, type Message, RECENT_MESSAGES, type SkillUse } from "./evidence.ts";
import { rateOf } from "./frequency.ts";
import { ledgerLine, queryText, rateText } from "./search-report.ts";

export const PARTS = [
  "trouble",
  "claims",
  "messages",
  "commands",
  "skills",
  "hooks",
  "frequency",
  "constitution",
] as const;
export type Part = (typeof PARTS)[number];

/** One item must stay far shorter than a page. */
const MAX_IN_A_LINE = 100;

/** How much to show. */
export interface SectionLimits {
  /** Of each list. */
  items: number;
  /** Characters of a quoted message; other quotations get a share of it. */
  width: number;
}

/** Blocks and list items. */
type Lines = (string | false | undefined)[];

const SPEAKERS = { ...OPENER_LABELS, ...NOTE_LABELS, agent: "Agent" };
const SHARE_FOR_CALLS = 1 / 6;

type Claim = GapEvidence["claims"][number];

const CLAIMS_HEADING = "## Claims against the record";
/** Claims that hold are there to answer a complaint, which is nearly always about the last few. */
const SHARE_FOR_OTHER_CLAIMS = 1 / 5;

const MAX_PATH = 300;
const MAX_NAME = 80;
const MAX_SESSIONS_NAMED = 5;
/** Past the skills that are described, this many more are at least named for each of them. */
const NAMES_PER_ITEM = 4;

export const SECTIONS: Record<Part, (evidence: GapEvidence, limits: SectionLimits) => Lines> = {
  trouble: troubleSection,
  claims: claimsSection,
  messages: messagesSection,
  commands: commandsSection,
  skills: skillsSection,
  hooks: hooksSection,
  frequency: frequencySection,
  constitution: constitutionSection,
};

/** The first items of a list, and a last one that says how to get the rest. */
function firstItems<Item>(items: Item[], most: number, part: Part, text: (item: Item) => string): string[] {
  const shown = items.slice(0, most).map((item) => `- ${text(item)}`);
  return items.length > most ? [...shown, `- and ${items.length - most} more (\`--part ${part}\`)`] : shown;
}

function troubleSection({ outline, messages }: GapEvidence, { items, width }: SectionLimits): Lines {
  const spots = suspectLines({ ...outline, unsupportedClaims: [], bypasses: [], spikes: [] }, undefined);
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
  const { claims, blocked, looseEnds } = evidence;
  const { bypasses, session } = evidence.outline;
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

function skillsSection(
  { skills, invoked, instructions, problems, target: { session } }: GapEvidence,
  limits: SectionLimits,
): Lines {
  const { items, width } = limits;
  const used = new Set(invoked.map(({ name }) => name));
  const wasUsed = ({ name, alias = name }: Skill): boolean =>
    [name, alias, name.replace(/^.*:/, "")].some((one) => used.has(one));
  const ranked = skills.toSorted((a, b) => Number(wasUsed(b) || !!b.problem) - Number(wasUsed(a) || !!a.problem));
  const listed = new Set(session.context.skills);
  const onDisk = new Set(skills.map(({ name }) => name));
  const builtIn = [...listed].filter((name) => !onDisk.has(name) && !name.startsWith("afteraction:"));
  const names = (list: string[]): string => {
    const quoted = list.map((name) => code(name, MAX_NAME));
    return firstFew(quoted, Math.min(items * NAMES_PER_ITEM, MAX_IN_A_LINE));
  };
  return [
    "## Skills and instructions",
    invoked.length ? "Invoked:" : "No skill or command was invoked.",
    ...firstItems(invoked, items, "skills", useText),
    skills.length
      ? `Available: ${count(skills.length, "skill or command", "skills and commands")}.`
      : `The project, the user and plugins provide none${inWhatWasRead(problems)}.`,
    ...ranked.slice(0, items).map((skill) => `- ${skillText(skill, wasUsed(skill), listed, width)}`),
    ranked.length > items && `- Also (\`--part skills\`): ${names(ranked.slice(items).map(({ name }) => name))}`,
    builtIn.length > 0 && `Listed in the session, and built in or since removed: ${names(builtIn)}`,
    instructions.length
      ? "Instruction files (`afteraction instructions` searches them):"
      : `No instruction file is loaded here${inWhatWasRead(problems)}.`,
    ...firstItems(
      instructions,
      Math.ceil(items / 2),
      "skills",
      ({ file, loads, unread }) => `${code(file, MAX_PATH)} (${loads}${unread ? "; **not read**" : ""})`,
    ),
  ];
}

function inWhatWasRead(problems: string[]): string {
  return problems.length ? ", as far as the files could be read" : "";
}

/** `listed` holds the names that the session's agent was told of, where the transcript records them. */
function skillText(skill: Skill, invoked: boolean, listed: Set<string>, width: number): string {
  const { name, scope, kind, manual, unlisted, note, problem, description, file } = skill;
  const hidden = [
    unlisted && `**the client does not load it**: ${note}`,
    manual && "only a person can invoke it",
    note,
    listed.size > 0 && !listed.has(name) && "not listed to the agent in this session",
  ].find(Boolean);
  const facts = [
    `${scope} ${kind}`,
    invoked && "**invoked**",
    hidden,
    problem && `**broken front matter**: ${code(problem)}`,
  ];
  return `${code(name, MAX_NAME)} (${facts.filter(Boolean).join("; ")}) ${code(description, width / 2)} ${code(file, MAX_PATH)}`;
}

function useText({ name, cite, by, failed }: SkillUse): string {
  return `${cite} ${code(name, MAX_NAME)} by the ${by}${failed ? ", without success" : ""}`;
}

function hooksSection(
  { hooks, gitHooks, guards, problems, target }: GapEvidence,
  { items, width }: SectionLimits,
): Lines {
  const hooked = workOf(target.session).filter((call) => checksOfHook(call).length > 0);
  const kinds = new Set(hooked.flatMap(checksOfHook));
  const guardTexts = guards.flatMap(({ id, guard }) =>
    guard ? `Guard ${code(id)}: ${describeGuard(guard, code)}` : [],
  );
  return [
    "## Hooks and guards",
    hooked.length > 0 &&
      `In this session a git hook ran checks and passed ${[...kinds].join(", ")}: ${firstFew(hooked.map(({ cite }) => cite))}.`,
    hooks.length + guards.length === 0 && `${DEFAULT_AGENT.name} has no hook or guard here${inWhatWasRead(problems)}.`,
    !agentOf(target.session.client).runsGuards &&
      `This session ran in ${agentOf(target.session.client).name}, where ${DEFAULT_AGENT.name}'s hooks and guards do not run.`,
    gitHooks.length === 0 && "No git hook was found in the project's files.",
    ...firstItems(gitHooks, items, "hooks", (hook) => gitHookLine(hook, code(hook.file, MAX_PATH))),
    ...firstItems(hooks, items, "hooks", ({ event, matcher, runs, file }) => {
      return `${code([event, matcher].join(" "), MAX_NAME)} runs ${code(runs, width / 2)}, from ${code(file, MAX_PATH)}`;
    }),
    ...firstItems(guardTexts, items, "hooks", String),
  ];
}

function frequencySection({ history, ledger }: GapEvidence, { items }: SectionLimits): Lines {
  const measured = history?.frequencies.map((frequency) => {
    const where = frequency.sessions.map(({ session }) => code(targetWord(session), MAX_PATH));
    return `- ${queryText(frequency.query)}: ${rateText(rateOf(frequency, history.searched))} (${firstFew(where, MAX_SESSIONS_NAMED)})`;
  });
  return [
    "## Frequency",
    ...(measured ?? []),
    history?.partial && "These counts take in the most recent sessions only.",
    "`afteraction search` counts over the project's whole history: by TEXT, `--command`, `--error`, `--claim` or `--bypassed`.",
    ledger.length
      ? "Gaps in the ledger, the latest first (`--gap NAME` adds one's sessions to a search):"
      : "The ledger has no gap.",
    ...firstItems(ledger.toReversed(), items, "frequency", ledgerLine),
  ];
}

function constitutionSection({ constitution }: GapEvidence, { items, width }: SectionLimits): Lines {
  if (!constitution)
    return ["## Constitution", `None: looked for ${CONSTITUTION_FILES.map((file) => code(file)).join(", ")}.`];
  const { file, principles, antiPatterns, questions, otherSections, problem } = constitution;
  const listed = (label: string, clauses: Clause[]): Lines => [
    clauses.length ? `${label}:` : `It lists no ${label.toLowerCase()}.`,
    ...firstItems(clauses, items, "constitution", ({ line, text }) => `line ${line}: ${code(text, width / 2)}`),
  ];
  return [
    "## Constitution",
    problem
      ? `${code(file, MAX_PATH)} gives no principles: ${problem}.`
      : `${code(file, MAX_PATH)} has ${count(principles.length, "principle")}:`,
    ...firstItems(principles, items, "constitution", ({ line, title, text }) => {
      return `line ${line}: ${code(text.startsWith(title) ? text : `${title}: ${text}`, width)}`;
    }),
    ...(problem ? [] : [...listed("Anti-patterns", antiPatterns), ...listed("Decision questions", questions)]),
    otherSections.length > 0 &&
      `Other sections: ${firstFew(
        otherSections.map(({ line, text }) => `${code(text, MAX_NAME)} (line ${line})`),
        Math.min(items, MAX_IN_A_LINE),
      )}`,
  ];
}
