// Who is speaking in a `user` record that is no tool result. Much of it is the client and not a person.
import { addEvent, addHuman, advanceClock, type Moment, openTurn } from "../../session/draft.ts";
import type { Turn } from "../../session/model.ts";
import { tagged, textsOfContent } from "../values.ts";
import type { Reading } from "./reading.ts";
import type { Content, UserRecord } from "./records.ts";
import { noteInterrupt, readTaskNotice } from "./results.ts";
import { isOwnCommand } from "./tools.ts";

const CLIENT_TEXT =
  /^(?:<(?:local-command-|bash-std|system-reminder>|user-prompt-submit-hook>|teammate-message)|Caveat: The messages below|Unknown (?:skill|slash command): |Tool loaded\.$)/;
const COMPACTION_SUMMARY = "This session is being continued from a previous conversation";
const PLAN_LEAD = "Implement the following plan:";
const PLAN_FEEDBACK_LEAD = "\n\nUser feedback on this plan:";
const PASTE_MARKS = /\n{0,2}<pasted_content\b[^<>\n]{0,60}>\n?|\n?<\/pasted_content\b[^<>\n]{0,60}>/g;
/** The client puts these before a person's words. */
const PREAMBLES = ["ide_opened_file", "ide_selection", "system-reminder"];

export function readUserText(reading: Reading, moment: Moment, record: UserRecord, parent?: string | null): void {
  const { draft } = reading;
  const text = typedText(record.message.content);
  if (record.isMeta) {
    if (text.startsWith("Stop hook feedback")) addEvent(draft, moment, { kind: "hook-feedback", text });
    // The body of a custom command follows it. A built-in command has none.
    else if (!CLIENT_TEXT.test(text)) reading.openCommand?.();
    return;
  }
  if (text.startsWith("<task-notification>")) readTaskNotice(reading, moment, text);
  else if (text.startsWith("[Request interrupted by user")) {
    advanceClock(draft, moment, "working");
    noteInterrupt(reading, moment);
  } else if (moment.agent) {
    advanceClock(draft, moment, "waiting");
    moment.agent.brief ||= text;
  } else if (record.isCompactSummary || text.startsWith(COMPACTION_SUMMARY)) {
    // The oldest clients write no boundary record before it.
    const last = draft.session.events.at(-1);
    const marked = last?.kind === "compaction" && last.order === draft.order;
    if (!marked) addEvent(draft, moment, { kind: "compaction", text: "" });
  } else readPerson(reading, moment, record, text, parent ?? (record.turnPosition ? "start" : undefined));
}

function readPerson(reading: Reading, moment: Moment, record: UserRecord, text: string, parent?: string): void {
  const { draft } = reading;
  reading.openCommand = undefined;
  const kind = record.origin?.kind;
  if (kind !== undefined && kind !== "human") return;
  if (!text || (kind !== "human" && CLIENT_TEXT.test(text))) return;
  advanceClock(draft, moment, "waiting");

  if (text.startsWith("<bash-input>")) {
    addHuman(draft, moment, { kind: "shell", text: tagged(text, "bash-input") ?? "" });
  } else if (text.startsWith("<command-")) {
    readCommand(reading, moment, text, kind === "human" || record.promptSource === "sdk", parent);
  } else if (record.planContent !== undefined || text.startsWith(PLAN_LEAD)) {
    const [plan = "", feedback] = text.split(PLAN_FEEDBACK_LEAD);
    beginTurn(reading, moment, { opener: "plan", text: plan }, parent);
    if (feedback) addHuman(draft, moment, { kind: "feedback", text: feedback.trim() });
  } else beginTurn(reading, moment, { opener: draft.session.parentId ? "brief" : "prompt", text }, parent);
}

/** `/name arguments`, as it was typed. */
export function commandLine(record: string): string {
  const name = (tagged(record, "command-name") ?? tagged(record, "command-message") ?? "").replace(/^\//, "");
  // The arguments are not escaped, so they run to the last closing tag.
  const start = record.indexOf("<command-args>");
  const args = start < 0 ? "" : record.slice(start + "<command-args>".length, record.lastIndexOf("</command-args>"));
  return `/${name} ${args}`.trim();
}

function readCommand(reading: Reading, moment: Moment, record: string, isPrompt: boolean, parent?: string): void {
  const { draft } = reading;
  const text = commandLine(record);
  const command = text.slice(1).split(/\s/)[0] ?? "";
  const open = (): void =>
    beginTurn(reading, moment, { opener: "command", text, command, own: isOwnCommand(command) }, parent);
  // A custom command's record opens with its message, a built-in one's with its name.
  if (isPrompt || record.startsWith("<command-message>")) {
    open();
    return;
  }
  addHuman(draft, moment, { kind: "builtin", text });
  const { order } = draft;
  reading.openCommand = () => {
    if (draft.order !== order) return;
    draft.session.human.pop();
    open();
  };
}

function beginTurn(
  reading: Reading,
  moment: Moment,
  opening: Pick<Turn, "opener" | "text" | "command" | "own">,
  parent?: string,
): void {
  const sibling = parent === undefined ? undefined : reading.turnAfter.get(parent);
  if (sibling) abandon(reading, moment, sibling);
  const turn = openTurn(reading.draft, moment, opening);
  reading.standing.push(turn);
  if (parent !== undefined) reading.turnAfter.set(parent, turn);
}

/** A second prompt under one parent: the first was rewound, or stopped before any reply. */
function abandon(reading: Reading, moment: Moment, first: Turn): void {
  const { standing } = reading;
  const abandoned = standing.splice(standing.findLastIndex(({ order }) => order < first.order) + 1);
  if (abandoned.every((turn) => turn.steps.length === 0)) {
    noteInterrupt(reading, moment);
    return;
  }
  for (const turn of abandoned) turn.rewound = true;
  addEvent(reading.draft, moment, { kind: "rewind", text: `back to before ${first.cite}` });
}

/** The text of a message without what the editor or the client put in front of it. */
export function typedText(content: Content): string {
  return textsOfContent(content).map(withoutPreambles).filter(Boolean).join("\n").replace(PASTE_MARKS, "");
}

function withoutPreambles(block: string): string {
  let text = block.trim();
  for (;;) {
    const name = PREAMBLES.find((candidate) => text.startsWith(`<${candidate}>`));
    const end = name ? text.indexOf(`</${name}>`) : -1;
    if (!name || end < 0) return text;
    text = text.slice(end + name.length + 3).trimStart();
  }
}
