// From a finding as the agent wrote it to one whose every citation, quote and lesson is known to exist.

import { isDeepStrictEqual } from "node:util";
import { resolveTarget, type Target } from "../../../clients/target.ts";
import type { Change } from "../../../instructions/patch/change.ts";
import { LIST_MARKER } from "../../../instructions/patch/normalize.ts";
import { parseCitation } from "../../../session/citation.ts";
import type { Session } from "../../../session/model.ts";
import { hashOf } from "../../../util/hash.ts";
import type { Host } from "../../../util/host.ts";
import { lessonIdsIn } from "../../../util/lesson-folder.ts";
import { attempt } from "../../../util/problems.ts";
import { excerpt } from "../../../util/text.ts";
import { UserError } from "../../../util/user-error.ts";
import { withSightingsOpened } from "../ledger/sightings.ts";
import { isInForce, type Lesson, SUCCESSIONS } from "../lesson.ts";
import { checkoutOf, readLesson } from "../lesson-file.ts";
import { homePattern, leakIn, shareable, shareableGap, withoutHome } from "../privacy.ts";
import type { Candidate } from "../verdict/trial.ts";
import type { Proposed } from "./input.ts";
import type { Finding } from "./pending.ts";
import { leastOf, receiptOf } from "./receipt.ts";
import { MAX_EVIDENCE, MAX_SUMMARY, type ProposedFinding } from "./schema.ts";

const SLUG_WORDS = 5;
const MAX_SLUG = 40;
const ID_DIGITS = 6;
const LEAKS = {
  secret: "it seems to hold a secret, and a lesson is committed. Use other words, or a placeholder such as $API_TOKEN.",
  home: "it names a home folder, and a lesson is committed. Use only the part of the path that follows it.",
};

export interface Verification {
  checkout: string;
  host: Host;
  problems: string[];
  /** The sessions read so far, by what the proposal calls them. */
  targets: Map<string | undefined, Target>;
  open(name: string | undefined): Session;
}

export interface Verified {
  finding: Finding;
  /** What is to be tried on the project's history. */
  candidate: Candidate;
  /** The lesson that it follows. */
  earlier?: Lesson;
}

export function startVerification(proposed: Proposed, host: Host): Verification {
  const targets = new Map<string | undefined, Target>();
  const pieces = proposed.findings.flatMap((finding) => finding?.evidence ?? []);
  const cited = pieces.map(({ at }) => parseCitation(at));
  const wholeTurns = cited.flatMap((citation) =>
    citation ? [citation.from.turn, (citation.to ?? citation.from).turn] : [],
  );
  const open = (name = proposed.session): Session => {
    const target = targets.get(name) ?? resolveTarget(name === "--last" ? undefined : name, host, { wholeTurns });
    targets.set(name, target);
    return target.session;
  };
  const startedIn = attempt([], "Session", () => pieces[0] && open(pieces[0].session).cwd);
  const checkout = checkoutOf(host, startedIn);
  return { checkout, host, problems: [...proposed.problems], targets, open };
}

/** Notes what is wrong with the finding, and returns as much of it as can still be checked further. */
export function verifyFinding(written: ProposedFinding, number: number, verification: Verification): Verified {
  const { checkout, host, problems, open } = verification;
  const evidence = written.evidence.flatMap((piece, index) => {
    const session = attempt(problems, "Session", () => open(piece.session));
    const where = `Finding ${number}, evidence ${index + 1}`;
    const opened =
      session && attempt(problems, where, () => receiptOf(session, piece, host.home, written.watch?.on === "theme"));
    return opened ? { session, ...opened } : [];
  });
  const homes = homePattern(
    host.home,
    evidence.map(({ session }) => session.cwd),
  );
  const proposed = forSharing(written, homes);
  for (const key of ["guard", "watch", "gap"] as const) {
    const leak = leakIn(proposed[key], homes);
    if (leak) problems.push(`Finding ${number}, ${key}: ${LEAKS[leak]}`);
  }
  const how = SUCCESSIONS.find((key) => proposed[key]);
  const where = `Finding ${number}, ${how}`;
  const earlier = how && attempt(problems, where, () => lessonInForce(checkout, proposed[how] ?? ""));
  const { to } = proposed;
  const rewording = earlier && to ? attempt(problems, where, () => rewordingOf(earlier, to)) : undefined;
  const carriedOn = how === "retire" ? undefined : earlier;
  const own = evidence.map(({ receipt }) => receipt);
  const inherited = earlier?.receipts.filter(
    (old) => !own.some(({ session, at }) => session === old.session && at === old.at),
  );
  const content = {
    kind: proposed.kind ?? earlier?.kind ?? (proposed.gap && "friction"),
    summary: excerpt(shareable(proposed.summary ?? earlier?.summary ?? standInSummary(proposed), homes), MAX_SUMMARY),
    follows: how && earlier ? { how, lesson: earlier.id } : undefined,
    guard: proposed.guard ?? carriedOn?.guard,
    receipts: [...own, ...(inherited ?? []).map((old) => leastOf(old, homes))].slice(0, MAX_EVIDENCE),
    changes: rewording ? [rewording, ...proposed.change] : proposed.change,
    rule: proposed.rule,
    gap: proposed.gap && withSightingsOpened(proposed.gap, host, problems, `Finding ${number}, gap`),
  };
  // A guard that is carried on was proved when it landed, and its transcripts may be gone.
  const isComplete = evidence.length === proposed.evidence.length;
  return {
    finding: { ...content, id: lessonIdOf(content, checkout), finding: number, cited: own.length, seen: [] },
    candidate: {
      guard: isComplete ? proposed.guard : undefined,
      watch: proposed.watch ?? carriedOn?.watch,
      isNewWatch: isComplete && proposed.watch !== undefined && !isDeepStrictEqual(proposed.watch, carriedOn?.watch),
      cited: evidence,
    },
    earlier,
  };
}

/** Prose is masked. What must match exactly cannot be, and is refused instead. */
function forSharing(proposed: ProposedFinding, homes: RegExp): ProposedFinding {
  const { guard, gap, to, change } = proposed;
  const rule = (text?: string): string | undefined => text && withoutHome(text, homes);
  return {
    ...proposed,
    guard: guard && { ...guard, message: withoutHome(guard.message, homes) },
    gap: gap && shareableGap(gap, homes),
    to: rule(to),
    change: change.map((one) => ({
      ...one,
      section: rule(one.section),
      add: rule(one.add),
      with: rule(one.with),
      create: rule(one.create),
    })),
  };
}

/** Without a summary, a finding goes by what it asks for, or else by what it cites. */
function standInSummary({ change: [first], rule, guard, gap, evidence: [piece] }: ProposedFinding): string {
  const changed =
    first && (first.add ?? first.with ?? `${first.remove ? "Remove a line from" : "Create"} ${first.file}`);
  return changed ?? rule?.text ?? guard?.message ?? gap?.name ?? piece?.quote ?? `At ${piece?.at}`;
}

function lessonInForce(checkout: string, name: string): Lesson {
  const lesson = readLesson(checkout, name);
  if (isInForce(lesson)) return lesson;
  const instead = lesson.ended?.how === "retire" || !lesson.ended ? "" : ` ${lesson.ended.lesson} took its place.`;
  throw new UserError(`${lesson.id} is no longer in force.${instead} \`afteraction lessons\` lists those that are.`);
}

function rewordingOf({ id, rules }: Lesson, words: string): Change {
  const [rule, other] = rules.filter(({ how }) => how !== "created");
  if (rule && !other) return { file: rule.file, replace: rule.text.replace(LIST_MARKER, "").trim(), with: words };
  throw new UserError(
    `${id} has ${other ? "several rules" : "no rule"}. Use \`strengthen: ${id}\` with a \`change\` that says what to write.`,
  );
}

/** The summary's first words and a hash: the same finding gets the same id, unless it writes to a file anew. */
function lessonIdOf(content: Pick<Finding, "summary" | "changes">, checkout: string): string {
  const words = content.summary
    .normalize("NFKD")
    .replace(/\p{M}|['’]/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["lesson"];
  const slug = words.slice(0, SLUG_WORDS).join("-").slice(0, MAX_SLUG).replace(/-$/, "");
  const taken = new Set(content.changes.length ? lessonIdsIn(checkout) : []);
  for (let round = 0; ; round++) {
    const id = `${slug}-${hashOf(JSON.stringify([content, round]), ID_DIGITS)}`;
    if (!taken.has(id)) return id;
  }
}
