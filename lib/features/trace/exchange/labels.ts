// The words for who spoke and what happened, shared by the outline and the full exchange.

import type { Call, Turn } from "../../../session/model.ts";
import type { Note } from "../../../session/places.ts";

export const OPENERS: Record<Turn["opener"], string> = {
  prompt: "Person",
  command: "Person's command",
  plan: "Approved plan, written by the agent",
  brief: "Brief, written by another agent",
  start: "Before any prompt",
};

export const NOTES: Record<Note["kind"], string> = {
  prompt: "Person",
  command: "Person's command",
  "mid-turn": "Person, mid-turn",
  feedback: "Person's feedback",
  answer: "Person's answer",
  builtin: "Person's command",
  shell: "Person's shell command",
  blocked: "Person's prompt, blocked by a hook",
  interrupt: "Interrupted by the person",
  rewind: "Rewind",
  compaction: "Compaction",
  "api-error": "API error",
  "hook-feedback": "Hook feedback",
  "hook-error": "Hook error",
  "task-notice": "Background task",
};

export function outcomeText({ outcome, hidden, reason }: Pick<Call, "outcome" | "hidden" | "reason">): string {
  if (outcome === "failed" && hidden) return "failed, unflagged";
  if (outcome === "refused") return "refused by the person";
  return outcome === "blocked" && reason ? `blocked by a ${reason}` : outcome;
}

/** A label with the words that go with it, if there are any. */
export function labelled(label: string, words: string): string {
  return words ? `**${label}:** ${words}` : `**${label}**`;
}
