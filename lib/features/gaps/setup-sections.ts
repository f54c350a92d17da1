// The sections of `afteraction gaps` on what the project has in place now.

import { agentOf } from "../../clients/registry.ts";
import { type Clause, CONSTITUTION_FILES } from "../../instructions/constitution.ts";
import type { Skill } from "../../instructions/loaded.ts";
import { code } from "../../output/markdown.ts";
import { targetWord } from "../../output/session-frame.ts";
import { workOf } from "../../session/query.ts";
import { count, firstFew } from "../../util/format.ts";
import { checksOfHook } from "../claims/runs.ts";
import { describeGuard } from "../guards/describe.ts";
import { gitHookLine } from "../instructions/git-hooks.ts";
import type { GapEvidence, SkillUse } from "./evidence.ts";
import { rateOf } from "./frequency.ts";
import { firstItems, type Lines, MAX_IN_A_LINE, type SectionLimits } from "./parts.ts";
import { ledgerLine, queryText, rateText } from "./search-report.ts";

const MAX_PATH = 300;
const MAX_NAME = 80;
const MAX_SESSIONS_NAMED = 5;
/** So many are described, those that bear on the complaint first. The others are only named. */
const FEW_SKILLS = 5;
const NAMES_PER_ITEM = 2;

export function skillsSection(
  { skills, invoked, instructions, incident, problems, target: { session } }: GapEvidence,
  limits: SectionLimits,
): Lines {
  const { items, width } = limits;
  const used = new Set(invoked.map(({ name }) => name));
  const wasUsed = ({ name, alias = name }: Skill): boolean =>
    [name, alias, name.replace(/^.*:/, "")].some((one) => used.has(one));
  const isAbout = ({ name, description }: Skill): boolean =>
    incident?.telling.some((word) => word.test(`${name} ${description}`)) ?? false;
  const rankOf = (skill: Skill): number => (wasUsed(skill) || skill.problem ? 2 : Number(isAbout(skill)));
  const ranked = skills.toSorted((a, b) => rankOf(b) - rankOf(a));
  const pressing = Math.min(items, ranked.filter((skill) => rankOf(skill) === 2).length);
  const described = items === Infinity ? items : Math.max(pressing, FEW_SKILLS);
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
    ...ranked.slice(0, described).map((skill) => `- ${skillText(skill, wasUsed(skill), listed, width)}`),
    ranked.length > described &&
      `- Also (\`--part skills\`): ${names(ranked.slice(described).map(({ name }) => name))}`,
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

export function hooksSection(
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
    hooks.length + guards.length === 0 &&
      `${agentOf(target.session.client).name} has no hook or guard here${inWhatWasRead(problems)}.`,
    gitHooks.length === 0 && "No git hook was found in the project's files.",
    ...firstItems(gitHooks, items, "hooks", (hook) => gitHookLine(hook, code(hook.file, MAX_PATH))),
    ...firstItems(hooks, items, "hooks", ({ event, matcher, runs, file }) => {
      return `${code([event, matcher].join(" "), MAX_NAME)} runs ${code(runs, width / 2)}, from ${code(file, MAX_PATH)}`;
    }),
    ...firstItems(guardTexts, items, "hooks", String),
  ];
}

export function frequencySection({ history, ledger }: GapEvidence, { items }: SectionLimits): Lines {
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

export function constitutionSection({ constitution }: GapEvidence, { items, width }: SectionLimits): Lines {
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
