// The list of what the person typed. A message is marked by what the record shows around it, and by the themes that
// the agent sorted it into; nothing is guessed from its words.
import type { Quoter } from "../../session/marks.ts";
import type { HumanMessage, Session } from "../../session/model.ts";
import { dayAndTime } from "../../util/format.ts";
import { excerpt } from "../../util/text.ts";
import { type Sign, typedIn } from "../said/facts.ts";
import type { Theme } from "../said/memory.ts";
import { type Content, citeLink, dotted, html, pill } from "./html.ts";

const MAX_MESSAGE = 400;
const KIND_MARKS: Partial<Record<HumanMessage["kind"], string>> = {
  "mid-turn": "in mid-turn",
  feedback: "feedback on a call",
};
const KIND_NOTES: Partial<Record<HumanMessage["kind"], string>> = {
  answer: "answer to a question",
  shell: "shell command",
  blocked: "blocked by a hook",
};
const SIGN_MARKS: { signs: Sign[]; mark: string }[] = [
  { signs: ["refused"], mark: "after a refusal" },
  { signs: ["interrupt"], mark: "after an interrupt" },
  { signs: ["failing"], mark: "pastes a failure" },
  { signs: ["done", "reedited"], mark: "reopens work called done" },
];

/** The words are at hand here, so nothing need say where they stand. */
const unquoted: Quoter = ({ cite }) => ({ cite, message: -1, characters: [0, 0] });

export function messageItems(session: Session, themes: Theme[]): Content[] {
  const signsAt = new Map(typedIn(session, unquoted, []).map((typed) => [keyOf(typed), typed.signs]));
  const sorted = themes.flatMap((theme) =>
    theme.messages.filter((member) => member.session === session.id).map((member) => ({ key: keyOf(member), theme })),
  );
  const typed = session.human.filter(({ agentId, kind, text }) => !agentId && kind !== "builtin" && text.trim());
  return typed.map((message) => {
    const { cite, at, kind, text, order } = message;
    const shown = signsAt.get(keyOf(message)) ?? [];
    const marks = [
      ...sorted
        .filter(({ key }) => key === keyOf(message))
        .map(({ theme }) => `${theme.kind ?? "theme"}: ${theme.name}`),
      ...SIGN_MARKS.filter(({ signs }) => signs.every((sign) => shown.includes(sign))).map(({ mark }) => mark),
      KIND_MARKS[kind] ?? [],
    ].flat();
    return html`<li class="item message ${marks.length > 0 && "marked"}" data-cite="${cite}" data-part="${order}">
      <h3>${dotted(citeLink(cite), at > 0 && dayAndTime(at), KIND_NOTES[kind])} ${marks.map((mark) => [pill("person", mark), " "])}</h3>
      <p>${excerpt(text, MAX_MESSAGE)}</p>
    </li>`;
  });
}

function keyOf({ cite, at }: { cite: string; at: number }): string {
  return `${cite} ${at}`;
}
