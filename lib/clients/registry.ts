// The clients that afteraction knows. Code outside this folder asks here, and names none of them.
import type { Host } from "../util/host.ts";
import { claude } from "./claude/client.ts";
import { clens } from "./clens/client.ts";
import type { Client, CodingAgent } from "./client.ts";
import { codex } from "./codex/client.ts";

export const CLIENTS: Client[] = [claude, codex, clens];

/** The client that is meant wherever no session or option names another. */
export const DEFAULT_AGENT: CodingAgent = claude;

/** Set for the commands of agents whose transcripts afteraction does not read. */
const OTHER_AGENT_VARIABLES = ["CURSOR_AGENT", "GEMINI_CLI", "OPENCODE"];

interface RunningAgent {
  /** Whether its client can put a hook's question to the person. */
  canAsk: boolean;
  sessionId?: string;
}

export function clientIds(): string[] {
  return CLIENTS.map(({ id }) => id);
}

export function codingAgents(): CodingAgent[] {
  return CLIENTS.filter((client) => client.kind === "agent");
}

/** Undefined for an id that a newer version stored. */
export function findClient(id: string): Client | undefined {
  return CLIENTS.find((client) => client.id === id);
}

export function clientOf(id: string): Client {
  const client = findClient(id);
  if (!client) throw new Error(`No client has the id ${id}`);
  return client;
}

/** The agent that ran a client's sessions. */
export function agentOf(id: string): CodingAgent {
  const client = clientOf(id);
  return client.kind === "agent" ? client : client.describes;
}

export function isSecondary({ client }: { client: string }): boolean {
  return findClient(client)?.kind === "secondary";
}

/** For a message: the environment variables that move the transcripts, as "A or B". */
export function homeVariables(): string {
  return codingAgents()
    .map(({ home }) => home.variable)
    .join(" or ");
}

/** Undefined when a person, and not a coding agent, runs this process. */
export function runningAgent(host: Host): RunningAgent | undefined {
  const running = codingAgents().flatMap((agent) => {
    const session = agent.runningSession(host);
    return session ? { canAsk: agent.hooksCanAsk, ...session } : [];
  });
  // One agent can start another, which inherits its variables. So any that cannot ask decides.
  const cannotAsk = running.some(({ canAsk }) => !canAsk) || OTHER_AGENT_VARIABLES.some((name) => host.env[name]);
  return cannotAsk ? { canAsk: false } : running[0];
}
