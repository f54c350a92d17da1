// Takes the agent's themes into the memory. Every id must exist, and one fault keeps all of it out.
import * as z from "zod";
import { rememberProject } from "../../clients/known-projects.ts";
import { groupBy, listOf } from "../../util/collections.ts";
import type { Host } from "../../util/host.ts";
import { once } from "../../util/memoize.ts";
import { attempt, refuseIfAny } from "../../util/problems.ts";
import { clean } from "../../util/text.ts";
import { UserError } from "../../util/user-error.ts";
import { describeIssues, missingKey, parseYamlInput } from "../../util/yaml-input.ts";
import { MAX_THEME_NAME, type Memory, THEME_KINDS, type Theme, themeCalled, updateMemory } from "./memory.ts";
import { isSorted, type Message, messagesIn, type Said, type Watched, withMemory } from "./messages.ts";
import { readShown, type Shown } from "./shown.ts";
import type { PatternRow } from "./themes.ts";
import { foldKeyOf } from "./wording.ts";

const HOW = "Pipe YAML with `read` and `themes` to `afteraction tally`; its --help has an example.";
const REFUSED = "The tally was refused, and nothing was remembered. Fix this and send all of it again:";

const name = z
  .string()
  .overwrite((text) => clean(text).replace(/\s+/g, " ").trim())
  .min(1)
  .max(MAX_THEME_NAME);
/** A list, or one text with spaces or commas between the ids. */
const ids = z.preprocess(
  (value) => listOf(value).flatMap((item) => (typeof item === "string" ? (item.match(/[^\s,]+/g) ?? []) : item)),
  z.array(z.string()),
);

const entrySchema = z.strictObject({
  name,
  kind: z
    .string()
    .overwrite((kind) => kind.toLowerCase().replace(/[-_]/, " "))
    .pipe(z.enum(THEME_KINDS))
    .optional(),
  messages: ids,
  patterns: ids,
  remove: ids,
  rename: name.optional(),
  merge: z.preprocess(listOf, z.array(name)),
  drop: z.stringbool().optional(),
});
const requestSchema = z.strictObject({ read: ids, themes: z.preprocess(listOf, z.array(entrySchema)) });

export type TallyRequest = z.output<typeof requestSchema>;
type Entry = z.output<typeof entrySchema>;

interface Context {
  /** The messages that an id stands for. */
  find(id: string): Message[];
  rows: PatternRow[];
  watched: Watched[];
  problems: string[];
}

/** Undefined for blank input. */
export function parseTally(bytes: Buffer): TallyRequest | undefined {
  const data = parseYamlInput(bytes, "tally", HOW);
  const parsed = data && requestSchema.safeParse(data, { error: missingKey });
  if (parsed?.error) refuseIfAny(describeIssues(parsed.error, "The tally"), REFUSED);
  return parsed?.data;
}

/** Gives `said` with the request taken in. For one project, that is remembered. */
export function tally(said: Said, request: TallyRequest, known: Pick<Context, "rows" | "watched">, host: Host): Said {
  const problems: string[] = [];
  const keys = new Set(messagesIn(said).map(({ key }) => key));
  const pages = request.read.flatMap((token): Shown[] => {
    const shown = readShown(token, host);
    if (shown?.keys.some((key) => keys.has(key))) return [shown];
    problems.push(`read: no page of these sessions has the token "${token}". Run \`afteraction said\` again.`);
    return [];
  });
  const change = (before: Memory): Memory => {
    const memory = structuredClone({ ...before, round: before.round + 1 });
    for (const theme of pages.flatMap(({ watched }) => watched)) {
      if (!themeCalled(memory.themes, theme)) addTheme(theme, memory);
    }
    const context = { ...known, find: messageFinder(said), problems };
    for (const entry of request.themes) attempt(problems, `"${entry.name}"`, () => take(entry, memory, context));
    refuseIfAny(problems, REFUSED);
    return withSessions(memory, said, new Set(pages.flatMap((page) => page.keys)));
  };
  if (!said.project) return withMemory(said, change(said.memory));
  rememberProject(said.project, host);
  return withMemory(said, updateMemory(said.project, host, change));
}

function addTheme(name: string, memory: Memory): Theme {
  const theme = { name, formerNames: [], round: memory.round, messages: [], patterns: [] };
  memory.themes.push(theme);
  return theme;
}

function take(entry: Entry, memory: Memory, context: Context): void {
  const known = themeCalled(memory.themes, entry.name);
  if (!known && (entry.drop || entry.messages.length + entry.patterns.length + entry.merge.length === 0)) {
    throw new UserError("no theme has this name, and a new one needs `messages` or `patterns`.");
  }
  const theme = known ?? addTheme(entry.name, memory);
  if (entry.drop) {
    const watcher = context.watched.find((one) => themeCalled([theme], one.theme));
    if (watcher) throw new UserError(`the lesson ${watcher.lesson} watches it. Retire or undo that first.`);
    memory.themes = memory.themes.filter((other) => other !== theme);
    return;
  }
  for (const other of entry.merge) merge(other, theme, memory);
  theme.kind = entry.kind ?? theme.kind;
  changeMembers(entry, theme, context);
  if (!entry.rename) return;
  if ((themeCalled(memory.themes, entry.rename) ?? theme) !== theme) {
    throw new UserError(`another theme is or was called "${entry.rename}". To join the two, use \`merge\`.`);
  }
  theme.formerNames = [...new Set([...theme.formerNames, theme.name])];
  theme.name = entry.rename;
}

function merge(name: string, theme: Theme, memory: Memory): void {
  const other = themeCalled(memory.themes, name);
  if (!other) throw new UserError(`there is no theme "${name}" to merge. \`afteraction tally\` lists the themes.`);
  if (other === theme) return;
  theme.formerNames.push(other.name, ...other.formerNames);
  theme.kind ??= other.kind;
  theme.round = Math.min(theme.round, other.round);
  theme.messages = theme.messages.concat(other.messages);
  theme.patterns = theme.patterns.concat(other.patterns);
  memory.themes = memory.themes.filter((one) => one !== other);
}

function changeMembers(entry: Entry, theme: Theme, { find, rows, problems }: Context): void {
  const refuse = (ids: string[], why: string): void => {
    if (ids.length > 0) problems.push(`"${entry.name}": ${why}: ${ids.join(", ")}.`);
  };
  const members = new Map(theme.messages.map((member) => [member.key, member]));
  const patterns = new Set([...theme.patterns, ...entry.patterns]);
  for (const { key, session, cite, at, turn } of entry.messages.flatMap(find)) {
    members.set(key, { key, session, cite, at, turn });
  }
  const remove = (id: string): boolean =>
    patterns.delete(id) || find(id).filter(({ key }) => members.delete(key)).length > 0;
  refuse(
    entry.messages.filter((id) => find(id).length === 0),
    "no message in these sessions has the id",
  );
  refuse(
    entry.patterns.filter((id) => !rows.some((row) => row.id === id)),
    "no pattern in these sessions has the id",
  );
  refuse(
    entry.remove.filter((id) => !remove(id)),
    "it does not hold",
  );
  theme.messages = [...members.values()];
  theme.patterns = [...patterns];
}

function messageFinder(said: Said): Context["find"] {
  const messages = messagesIn(said);
  const byId = new Map(messages.map((message) => [message.id, message]));
  const folds = once(() =>
    groupBy(
      messages.filter((message) => message.text() !== undefined),
      foldKeyOf,
    ),
  );
  return (id) => {
    const message = byId.get(id.replace(/\+$/, ""));
    if (!message) return [];
    return (id.endsWith("+") && message.text() !== undefined && folds().get(foldKeyOf(message))) || [message];
  };
}

/** Notes the messages that were read as sorted in this round, and which transcripts that leaves with none to sort. */
function withSessions(memory: Memory, said: Said, read: Set<string>): Memory {
  const sessions = new Map(memory.sessions.map((session) => [session.id, session]));
  const live = said.sessions.filter(({ stamp }) => stamp);
  for (const { id, startedAt, endedAt, toSort } of live) {
    const now = toSort.filter((key) => read.has(key)).map((key) => [key, memory.round]);
    sessions.set(id, { id, startedAt, endedAt, sorted: { ...sessions.get(id)?.sorted, ...Object.fromEntries(now) } });
  }
  const after = withMemory(said, { ...memory, sessions: [...sessions.values()] });
  const stamps = new Map(memory.sessions.map(({ id, stamp }) => [id, stamp]));
  for (const session of live) {
    const kept = sessions.get(session.id);
    // Of a session that began before `since`, only a part is in sight.
    const isWhole = session.startedAt >= (said.scope.since ?? 0) || stamps.get(session.id) === session.stamp;
    if (kept && isWhole && isSorted(after, session)) kept.stamp = session.stamp;
  }
  return after.memory;
}
