// How two sessions are linked: by a fork, a mention, a hand-off, shared files, overlapping time or a short pause.

import { usualFileNames } from "../../../clients/instruction-paths.ts";
import { findClient } from "../../../clients/registry.ts";

import { activeTime } from "../../../session/time.ts";
import { DOCUMENT, type Footprint, type GitChange, type Touch } from "./footprint.ts";

export const STRENGTHS = ["strong", "medium", "weak"] as const;
export const LINK_KINDS = ["fork", "mention", "hand-off", "same-files", "overlap", "neighbour"] as const;
type Strength = (typeof STRENGTHS)[number];

/** One reason to think that two sessions belong together. */
export interface Link {
  kind: (typeof LINK_KINDS)[number];
  strength: Strength;
  /** The session that came first in this respect: it was forked, is mentioned, wrote the file, or ran before. */
  from: "this" | "other";
  /** Where it shows in this session, and in the other. */
  here?: string;
  there?: string;
  /** A hand-off without a file is an approved plan. */
  files?: string[];
  /** The later session read these files and did not edit them. */
  onlyRead?: boolean;
  /** The length of an overlap, or of the pause between neighbours. */
  ms?: number;
  /** The git commands with which overlapping sessions changed one checkout, and how far apart they began. */
  clash?: { here: string; there: string; ms: number };
}

export interface Relation {
  other: Footprint;
  strength: Strength;
  links: Link[];
}

const HAND_OFF_NAME =
  /(?:^|[^a-z])(?:plans?|notes?|hand-?(?:off|over)s?|todos?|specs?|progress|tasks?|scratch)(?![a-z])/i;
/** So many sessions touch these that sharing one says nothing. */
const COMMON_DOCUMENTS = ["README.md", "CHANGELOG.md", "MEMORY.md", "SKILL.md", ...usualFileNames()];
const MAX_HAND_OFFS = 3;
const MANY_FILES = 3;
const MAX_NEIGHBOUR_GAP_MS = 24 * 3_600_000;

const MIN_OVERLAP_MS = 30_000;
/** What one session has staged is there for the other to commit, and a commit's hooks take a while. */
const MAX_CLASH_MS = 60_000;

/** The strongest first, then the nearest in time. */
export function relationsOf(own: Footprint, others: Footprint[]): Relation[] {
  const neighbours = neighboursOf(own, others);
  const relations = others.flatMap((other) => {
    const found = linksBetween(own, other);
    const neighbour = found[0]?.kind === "fork" ? undefined : neighbours.get(other);
    const links = [...found, ...(neighbour ? [neighbour] : [])].sort((a, b) => rank(a) - rank(b));
    return links[0] ? { other, strength: links[0].strength, links } : [];
  });
  return relations.sort((a, b) => rank(a) - rank(b) || gapBetween(own, a.other) - gapBetween(own, b.other));
}

function rank({ strength }: { strength: Strength }): number {
  return STRENGTHS.indexOf(strength);
}

function gapBetween(a: Footprint, b: Footprint): number {
  return Math.max(0, a.startedAt - b.endedAt, b.startedAt - a.endedAt);
}

function linksBetween(own: Footprint, other: Footprint): Link[] {
  const fork = forkBetween(own, other);
  // The history that a fork copied would show as every other kind of link too.
  if (fork) return [fork];
  const reversed = (link: Link): Link => ({ ...link, from: "other", here: link.there, there: link.here });
  const directed = [...linksFrom(own, other), ...linksFrom(other, own).map(reversed)];
  const handedOff = new Set(directed.flatMap(({ files }) => files ?? []));
  const files =
    own.startedAt <= other.startedAt
      ? sameFiles(own, other, handedOff)
      : sameFiles(other, own, handedOff).map(reversed);
  return [...directed, ...files, ...overlapOf(own, other, files.length > 0)];
}

function forkBetween(own: Footprint, other: Footprint): Link | undefined {
  const copied = [...own.responses.keys()].findLast((id) => other.responses.has(id));
  const recorded = own.forkedFrom === other.id || other.forkedFrom === own.id;
  if (!recorded && !copied) return undefined;
  const isParent = recorded ? other.forkedFrom === own.id : own.endedAt <= other.endedAt;
  const places = copied && { here: own.responses.get(copied)?.cite, there: other.responses.get(copied)?.cite };
  return { kind: "fork", strength: "strong", from: isParent ? "this" : "other", ...places };
}

/** What passed from `source` to `successor`, seen from `source`. */
function linksFrom(source: Footprint, successor: Footprint): Link[] {
  const links: Link[] = [];
  const short = findClient(source.client)?.shortId(source.id) ?? source.id;
  const mention = successor.mentions.get(source.id) ?? successor.mentions.get(short);
  if (mention)
    links.push({ kind: "mention", strength: mention.opening ? "strong" : "medium", from: "this", there: mention.cite });
  const handOff = (given: Touch, taken: Touch, strength: Strength, files?: string[]): void => {
    links.push({ kind: "hand-off", strength, from: "this", here: given.cite, there: taken.cite, files });
  };
  for (const [plan, made] of source.plansMade) {
    const given = successor.plansGiven.get(plan);
    if (given) handOff(made, given, "strong");
  }
  for (const [file, written] of source.edited) {
    if (!isHandOff(file, successor.named) || links.length > MAX_HAND_OFFS) continue;
    const named = successor.named.get(file.slice(file.lastIndexOf("/") + 1));
    const taken = successor.read.get(file) ?? (HAND_OFF_NAME.test(file) ? named : undefined);
    if (!taken || taken.at < written.at || (successor.edited.get(file)?.at ?? Infinity) < taken.at) continue;
    handOff(written, taken, "strong", [file]);
  }
  return links;
}

/** Files that both edited count; for files that the later one only read, it takes several. */
function sameFiles(earlier: Footprint, later: Footprint, handedOff: Set<string>): Link[] {
  const written = [...earlier.edited.keys()].filter((file) => !handedOff.has(file) && !isCommonDocument(file));
  const edited = written.filter((file) => later.edited.has(file));
  const read = written.filter((file) => later.read.has(file) && !later.edited.has(file));
  const files = edited.length ? edited : read;
  const [first] = files;
  if (!first || (edited.length === 0 && read.length < MANY_FILES)) return [];
  const soonAfter = gapBetween(earlier, later) <= MAX_NEIGHBOUR_GAP_MS;
  const close =
    edited.length >= MANY_FILES ||
    (soonAfter && (edited.length > 1 || (edited.length === 1 && later.edited.size <= 2)));
  const places = {
    here: earlier.edited.get(first)?.cite,
    there: (later.edited.get(first) ?? later.read.get(first))?.cite,
  };
  return [
    {
      kind: "same-files",
      strength: close ? "medium" : "weak",
      from: "this",
      files,
      onlyRead: edited.length === 0,
      ...places,
    },
  ];
}

/** The session that ended last before this one began, and the one that began first after it ended. */
function neighboursOf(own: Footprint, others: Footprint[]): Map<Footprint, Link> {
  const near = others
    .filter((other) => other.responses.size > 0 && gapBetween(own, other) <= MAX_NEIGHBOUR_GAP_MS)
    .sort((a, b) => gapBetween(own, a) - gapBetween(own, b));
  const sides = [
    { from: "other", other: near.find(({ endedAt }) => endedAt <= own.startedAt) },
    { from: "this", other: near.find(({ startedAt }) => startedAt >= own.endedAt) },
  ] as const;
  const neighbours = new Map<Footprint, Link>();
  for (const { from, other } of sides) {
    if (other) neighbours.set(other, { kind: "neighbour", strength: "weak", from, ms: gapBetween(own, other) });
  }
  return neighbours;
}

/** Whether two sessions ran at once and interfered. `onSameFiles` is set when both worked on some file, in whichever checkout. */
function overlapOf(own: Footprint, other: Footprint, onSameFiles: boolean): Link[] {
  const ms = activeTime(own, other.active);
  const link = { kind: "overlap", from: own.startedAt <= other.startedAt ? "this" : "other", ms } as const;
  const [here, there] = ms > 0 ? nearestGitChanges(own, other) : [];
  if (here && there) {
    const clash = { here: here.action, there: there.action, ms: Math.abs(here.at - there.at) };
    return [{ ...link, strength: "strong", here: here.cite, there: there.cite, clash }];
  }
  if (ms < MIN_OVERLAP_MS) return [];
  // Two sessions that both change one checkout also share its builds and its test runs.
  const inEachOthersWay = onSameFiles || (own.cwd === other.cwd && own.edited.size > 0 && other.edited.size > 0);
  const places = { here: firstStepBeside(own, other), there: firstStepBeside(other, own) };
  return [{ ...link, strength: inEachOthersWay ? "medium" : "weak", ...places }];
}

/** One of each session's, in the same folder and close in time. */
function nearestGitChanges(own: Footprint, other: Footprint): GitChange[] {
  const mine = new Set(own.gitChanges);
  const all = [...mine, ...other.gitChanges].sort((a, b) => a.folder.localeCompare(b.folder) || a.at - b.at);
  const pairs = all.flatMap((later, index) => {
    const earlier = all[index - 1];
    if (earlier?.folder !== later.folder || mine.has(earlier) === mine.has(later)) return [];
    return { ms: later.at - earlier.at, changes: mine.has(earlier) ? [earlier, later] : [later, earlier] };
  });
  return pairs.filter(({ ms }) => ms <= MAX_CLASH_MS).sort((a, b) => a.ms - b.ms)[0]?.changes ?? [];
}

/** Its first step while the other was active, or else the one that was under way when the other began. */
function firstStepBeside({ responses }: Footprint, other: Footprint): string | undefined {
  const steps = [...responses.values()];
  const beside = steps.find(({ at }) => activeTime(other, [{ from: at, to: at + 1 }]) > 0);
  return (beside ?? steps.findLast(({ at }) => at <= other.startedAt))?.cite;
}

/** A document named like notes or a plan, or one that the person `named`. */
export function isHandOff(file: string, named: Footprint["named"]): boolean {
  const wasNamed = named.has(file.slice(file.lastIndexOf("/") + 1));
  return DOCUMENT.test(file) && !isCommonDocument(file) && (wasNamed || HAND_OFF_NAME.test(file));
}

function isCommonDocument(file: string): boolean {
  return COMMON_DOCUMENTS.some((name) => `/${file}`.toLowerCase().endsWith(`/${name.toLowerCase()}`));
}
