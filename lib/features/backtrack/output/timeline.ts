import { blocks, fence } from "../../../output/markdown.ts";
import type { Session } from "../../../session/model.ts";
import { relativePath } from "../../../session/query.ts";
import { gistOf } from "../../../shell/segment.ts";
import { clock, count, duration } from "../../../util/format.ts";
import { excerpt } from "../../../util/text.ts";
import type { Episode } from "../explain/episode.ts";
import { type Happening, surroundingsOf } from "../explain/timeline.ts";
import { toolName } from "./phrases.ts";

const MAX_EVENT = 64;
const MAX_PAUSES = 2;
const MAX_TOOLS = 5;

export function timelineOf(session: Session, episode: Episode): string {
  const { before, meanwhile, after, pauses, toolSwitch } = surroundingsOf(session, episode.thread, episode);
  const { attempts, last, calls, number } = episode;
  const [first] = attempts;
  const line = (happening: Happening, mark = "·"): string =>
    `${mark.padEnd(5)} ${happening.at ? `${clock(happening.at)} ` : ""}${happening.cite} ${describe(session, happening)}`;
  const between = calls.filter(({ order }) => order > first.order && order < last.order).length;
  const lines = [
    ...before.map((happening) => line(happening)),
    line(first, "START"),
    ...(between ? [`·     (${count(between, "call")} on it in between, attempts included)`] : []),
    ...meanwhile.map((happening) => line(happening)),
    ...(last === first ? [] : [line(last, "END")]),
    ...after.map((happening) => line(happening)),
  ];
  const tools = toolSwitch?.slice(0, MAX_TOOLS).map((tool) => toolName({ tool }));
  const notes = [
    tools && `Switched tool: ${tools.join(" → ")}.`,
    ...pauses.slice(0, MAX_PAUSES).map(({ at, ms }) => `Pause of ${duration(ms)} from ${clock(at)}.`),
  ];
  return blocks([`**Backtrack ${number}.**`, ...notes].filter(Boolean).join(" "), fence(lines.join("\n"), Infinity));
}

function describe(session: Session, happening: Happening): string {
  if ("tool" in happening) {
    const { tool, file, subject, outcome } = happening;
    const what = excerpt(`${tool} ${file ? relativePath(session, file) : gistOf(subject)}`, MAX_EVENT);
    return outcome === "ok" ? what : `${what} [${outcome}]`;
  }
  const isHuman = session.human.some((message) => message === happening);
  return excerpt(`${isHuman ? "person" : happening.kind}: ${happening.text}`, MAX_EVENT).replace(/:$/, "");
}
