// Who is speaking in a `user` record that is not a tool result. Much of it is the client and not a person.
import { addEvent, addHuman, advanceClock, type Moment, openTurn, rewind } from "../../session/builder.ts";
import type { Turn } from "../../session/model.ts";
import { tagged } from "../values.ts";
import { personsWords } from "../wrappers.ts";
import { notePrompt, noteRecorded } from "./queue.ts";
import type { UserRecord } from "./records.ts";
import { noteInterrupt, readTaskNotice } from "./results.ts";
import type { ReaderState } from "./state.ts";
import { isOwnCommand } from "./tools.ts";
import { isClientText, typedText } from "./typed-text.ts";

const COMPACTION_SUMMARY = "This session is being continued from a previous conversation";
/** Older clients do not mark these as their own. */
const HOOK_TEXT = /^(?:Operation stopped by hook|\w+ hook feedback|\w+ operation blocked by hook):/;
const PLAN_LEAD = "Implement the following plan:";
const PLAN_FEEDBACK_LEAD = "\n\nUser feedback on this plan:";

export function readUserText(state: ReaderState, moment: Moment, record: UserRecord, parent?: string | null): void {
  const { builder } = state;
  const text = typedText(record.message.content);
  if (!moment.agent && isFromChannel(record, text)) {
    // It opens no turn, so that the numbers in stored citations hold.
    advanceClock(builder, moment, "waiting");
    readMidTurn(state, moment, text, true);
    return;
  }
  if (record.isMeta) {
    if (text.startsWith("Stop hook feedback")) addEvent(builder, moment, { kind: "hook-feedback", text });
    // The body of a custom command follows it. A built-in command has none.
    else if (!isClientText(text)) state.openCommand?.();
    return;
  }
  if (text.startsWith("<task-notification>")) readTaskNotice(state, moment, text);
  else if (text.startsWith("[Request interrupted by user")) {
    advanceClock(builder, moment, "working");
    noteInterrupt(state, moment);
  } else if (moment.agent) {
    advanceClock(builder, moment, "waiting");
    moment.agent.brief ||= text;
  } else if (record.isCompactSummary || text.startsWith(COMPACTION_SUMMARY)) {
    // The oldest clients write no boundary record before it.
    const last = builder.session.events.at(-1);
    const marked = last?.kind === "compaction" && last.order === builder.order;
    if (!marked) addEvent(builder, moment, { kind: "compaction", text: "" });
  } else readPerson(state, moment, record, text, parent ?? (record.turnPosition ? "start" : undefined));
}

/** A message that the model was given within a turn. */
export function readMidTurn(state: ReaderState, moment: Moment, text: string, mayBePersons: boolean): void {
  noteRecorded(state, text);
  const words = mayBePersons && !isClientText(text) ? personsWords(text) : "";
  if (words) addHuman(state.builder, moment, { kind: "mid-turn", text: words });
}

/** `/name arguments`, as it was typed. */
export function commandLine(record: string): string {
  const name = (tagged(record, "command-name") ?? tagged(record, "command-message") ?? "").replace(/^\//, "");
  // The arguments are not escaped, so they run to the last closing tag.
  const start = record.indexOf("<command-args>");
  const args = start < 0 ? "" : record.slice(start + "<command-args>".length, record.lastIndexOf("</command-args>"));
  return `/${name} ${args}`.trim();
}

/** The client files a message from a chat with its own text, though a person may have written it. */
function isFromChannel({ origin, isMeta }: UserRecord, text: string): boolean {
  return (origin ? origin.kind === "channel" : isMeta === true) && text.slice(0, 300).includes("<channel ");
}

function readPerson(state: ReaderState, moment: Moment, record: UserRecord, text: string, parent?: string): void {
  const { builder } = state;
  state.openCommand = undefined;
  const kind = record.origin?.kind;
  if (kind !== undefined && kind !== "human") return;
  if (!text || (kind !== "human" && isClientText(text))) return;
  advanceClock(builder, moment, "waiting");
  notePrompt(state, moment, text);

  if (text.startsWith("<bash-input>")) {
    addHuman(builder, moment, { kind: "shell", text: tagged(text, "bash-input") ?? "" });
  } else if (text.startsWith("<command-")) {
    readCommand(state, moment, text, kind === "human" || record.promptSource === "sdk", parent);
  } else if (record.planContent !== undefined || text.startsWith(PLAN_LEAD)) {
    const [plan = "", feedback] = text.split(PLAN_FEEDBACK_LEAD);
    beginTurn(state, moment, { opener: "plan", text: plan }, parent);
    if (feedback) addHuman(builder, moment, { kind: "feedback", text: feedback.trim() });
  } else if (builder.session.parentId) beginTurn(state, moment, { opener: "brief", text }, parent);
  else {
    const isFromHook = HOOK_TEXT.test(text);
    const words = (isFromHook ? "" : personsWords(text)) || (record.promptSource === "typed" ? text : "");
    // A machine's message keeps its turn, so that the numbers in stored citations hold.
    beginTurn(state, moment, { opener: words ? "prompt" : "brief", text: words }, parent);
    if (isFromHook && !words) addEvent(builder, moment, { kind: "hook-feedback", text });
  }
}

function readCommand(state: ReaderState, moment: Moment, record: string, isPrompt: boolean, parent?: string): void {
  const { builder } = state;
  const text = commandLine(record);
  const command = text.slice(1).split(/\s/)[0] ?? "";
  const open = (): void =>
    beginTurn(state, moment, { opener: "command", text, command, own: isOwnCommand(command) }, parent);
  // A custom command's record opens with its message, a built-in one's with its name.
  if (isPrompt || record.startsWith("<command-message>")) {
    open();
    return;
  }
  addHuman(builder, moment, { kind: "builtin", text });
  const { order } = builder;
  state.openCommand = () => {
    if (builder.order !== order) return;
    builder.session.human.pop();
    open();
  };
}

function beginTurn(
  state: ReaderState,
  moment: Moment,
  opening: Pick<Turn, "opener" | "text" | "command" | "own">,
  parent?: string,
): void {
  const sibling = parent === undefined ? undefined : state.turnAfter.get(parent);
  if (sibling) abandon(state, moment, sibling);
  const turn = openTurn(state.builder, moment, opening);
  state.liveTurns.push(turn);
  if (parent !== undefined) state.turnAfter.set(parent, turn);
}

/** A second prompt under one parent: the first was rewound, or stopped before any reply. */
function abandon(state: ReaderState, moment: Moment, first: Turn): void {
  const { liveTurns } = state;
  const abandoned = liveTurns.splice(liveTurns.findLastIndex(({ order }) => order < first.order) + 1);
  if (abandoned.every((turn) => turn.steps.length === 0)) {
    noteInterrupt(state, moment);
    return;
  }
  rewind(state.builder, moment, first, abandoned);
}
