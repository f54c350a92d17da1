// A lesson is for every coding agent that works in the project. These say where one would go without it.
import { transcriptsOf } from "../../../clients/catalog.ts";
import type { CodingAgent } from "../../../clients/client.ts";
import { projectOf } from "../../../clients/project.ts";
import { agentOf, codingAgents, DEFAULT_AGENT } from "../../../clients/registry.ts";
import { instructionsOf } from "../../../instructions/loaded.ts";
import { changedFiles, type Draft } from "../../../instructions/patch/draft.ts";
import { nameOf } from "../../../instructions/patch/place.ts";
import { textsOf, whenLoaded } from "../../../instructions/patch/reach.ts";
import { code } from "../../../output/markdown.ts";
import type { Host } from "../../../util/host.ts";
import type { Lesson } from "../lesson.ts";

/** For a preview: the other agents that have sessions here, and would get none of the rules that the lessons add. */
export function unreachedNotes({ lessons, draft }: { lessons: Lesson[]; draft: Draft }): string[] {
  const names = lessons.flatMap(({ rules }) => rules.filter(({ how }) => how === "added").map(({ file }) => file));
  const written = changedFiles(draft).filter(({ name, personal }) => names.includes(name) && !personal);
  if (written.length === 0) return [];
  const host = { ...draft.host, cwd: draft.checkout };
  const own = agentOf(lessons[0]?.receipts[0]?.client ?? DEFAULT_AGENT.id);
  return agentsAtWork(host).flatMap((agent) => {
    if (agent === own) return [];
    const instructions = instructionsOf(host, agent.id, textsOf(draft));
    if (written.some(({ real }) => whenLoaded(real, instructions))) return [];
    const loaded = instructions.files.find(({ scope, loads }) => scope === "project" && loads === "always");
    const file = loaded ? nameOf(loaded.file, draft.checkout, host) : agent.instructions.fileNames[0];
    return (
      `${agent.name} also works in this project, and does not load ${written.map(({ name }) => name).join(" or ")}. ` +
      `To serve it too, give this finding the same change for ${file}.`
    );
  });
}

/** After `apply`: whether a guard runs, for the agent of its session and any other that has sessions here. */
export function guardSentences(own: CodingAgent, host: Host): string[] {
  const obstacles = [...new Set([own, ...agentsAtWork(host)])].flatMap((agent) => {
    const { hooks, hooksOffIn } = agent.instructions.hooks(host);
    if (hooksOffIn) return `No guard runs in ${agent.name} while ${code(hooksOffIn)} turns hooks off.`;
    const ours = hooks.filter(({ plugin }) => plugin === "afteraction");
    const idle = ours.find((hook) => hook.idle)?.idle;
    if (idle) return `Guards do not hold in ${agent.name} yet: afteraction's hooks are ${idle.why}. ${idle.fix}`;
    // The default agent can also load a plugin for one session, which its settings do not show.
    return ours.length || agent === DEFAULT_AGENT
      ? []
      : `No guard runs in ${agent.name} until the plugin is installed there.`;
  });
  return obstacles.length ? obstacles : ["A guard holds at once."];
}

function agentsAtWork(host: Host): CodingAgent[] {
  const transcripts = [...transcriptsOf(host, projectOf(host.cwd))];
  return codingAgents().filter(({ id }) => transcripts.some(({ client }) => client === id));
}
