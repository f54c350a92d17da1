// Citations such as `#7.3`: parsing one, and finding what it cites in a session.
import { UserError } from "../util/user-error.ts";
import type { Session, Step, Turn } from "./model.ts";
import { shortId } from "./query.ts";

export interface Position {
  turn: number;
  step?: number;
  agent?: { id: string; step: number };
}

/** One position, or the range from `from` to `to`. */
interface Citation {
  from: Position;
  to?: Position;
}

// Eight digits are the start of an id, and no turn.
const POSITION = String.raw`(\d{1,7})(?:\.(\d+)(?:/([\w-]+)\.(\d+))?)?`;
const CITATION = new RegExp(`^#?${POSITION}(?:[-–]#?${POSITION})?$`);

/** What a citation stands for: the turns whose prompts it takes in, and its steps. `#7` is the prompt alone. */
export interface Cited {
  prompts: Turn[];
  steps: Step[];
}

export function parseCitation(text: string): Citation | undefined {
  const match = CITATION.exec(text.trim());
  if (!match) return undefined;
  return { from: positionOf(match.slice(1, 5)), to: match[5] ? positionOf(match.slice(5)) : undefined };
}

/** `#7.3-7.9` from its two ends. */
export function citeRange(first: string, last: string): string {
  return first === last ? first : `${first}-${last.slice(1)}`;
}

/** Opens a citation, or throws a message that says what the session does have. */
export function openCitation(session: Session, text: string): Cited {
  const citation = parseCitation(text);
  if (!citation) throw new UserError(`"${text}" is not a citation. Write #7, #7.3, #7.3-7.9 or #7.3/AGENT.5.`);
  const first = locate(session, citation.from);
  const last = citation.to ? locate(session, citation.to) : first;
  if (first.agentId !== last.agentId || last.order < first.order) {
    throw new UserError(`${text} is not a range: both ends must lie in one thread, the earlier one first.`);
  }
  const within = ({ order }: Turn | Step): boolean => order >= first.order && order <= last.order;
  const agent = session.agents.find(({ id }) => id === first.agentId);
  return { prompts: agent ? [] : session.turns.filter(within), steps: (agent ?? session.main).steps.filter(within) };
}

function positionOf([turn, step, agentId, agentStep]: (string | undefined)[]): Position {
  return {
    turn: Number(turn),
    step: step === undefined ? undefined : Number(step),
    agent: agentId === undefined ? undefined : { id: agentId, step: Number(agentStep) },
  };
}

function locate(session: Session, position: Position): Turn | Step {
  const name = `Session ${shortId(session)}`;
  if (position.agent) {
    const { id, step } = position.agent;
    const agent = session.agents.find((candidate) => candidate.id === id);
    if (!agent) throw new UserError(`${name} has no subagent ${id}. \`afteraction trace\` lists its subagents.`);
    return agent.steps[step - 1] ?? missing(`Subagent ${id} has no step ${step}: it has ${agent.steps.length}.`);
  }
  const turn = session.turns.find((candidate) => candidate.turn === position.turn);
  if (!turn) return missing(`${name} has no turn ${position.turn}: its last is ${session.turns.at(-1)?.turn ?? 0}.`);
  if (position.step === undefined) return turn;
  return (
    turn.steps[position.step - 1] ??
    missing(`Turn ${turn.turn} has no step ${position.step}: it has ${turn.steps.length}.`)
  );
}

function missing(message: string): never {
  throw new UserError(message);
}
