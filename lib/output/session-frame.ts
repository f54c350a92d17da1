// The lines that every output about one session opens and ends with.

import { CLIENTS, clientOf, findClient } from "../clients/registry.ts";
import type { Target } from "../clients/target.ts";
import { type Spend, totalTokens } from "../session/cost.ts";
import { unknownRecords } from "../session/coverage.ts";
import type { Coverage, Session } from "../session/model.ts";
import { relativePath } from "../session/query.ts";
import { count, dayAndTime, firstFew, number } from "../util/format.ts";
import { ending, singleQuoted } from "../util/text.ts";
import { explainedCost } from "./cost.ts";
import { code } from "./markdown.ts";

const HOW_CHOSEN = { named: "", current: " (the current session)", latest: " (the project's latest with work in it)" };
const MAX_UNKNOWN_TYPES = 5;
const MAX_PATH = 90;

/** Its title, else the first thing asked for. */
export function titleOf(session: Session): string {
  const asked = session.turns.find((turn) => turn.text && !turn.own)?.text ?? "";
  return session.title ?? asked.replace(/^Implement the following plan:[\s#]*/, "").slice(0, 5000);
}

export function sessionLine({ session, chosen }: Target): string {
  const client = [clientOf(session.client).name, /^[\w.-]{1,20}$/.exec(session.version ?? "")?.[0]].join(" ").trim();
  const facts = [code(titleOf(session), 80), dayAndTime(session.startedAt), client, code(session.cwd ?? "", 120)];
  return `Session ${code(session.id)}${HOW_CHOSEN[chosen]} · ${facts.filter(Boolean).join(" · ")}`;
}

/** A recorded path as a code span, relative to the session's folder. A long one keeps its end. */
export function pathCode(session: Pick<Session, "cwd">, file: string): string {
  return code(ending(relativePath(session, file), MAX_PATH));
}

export function spendText(spend: Spend): string {
  if (totalTokens(spend) === 0) return "tokens and cost not recorded";
  return `${count(totalTokens(spend), "token")} (${number(spend.tokens.output)} output), ${explainedCost(spend)}`;
}

/** What was read and what was not. `cut` holds sentences on what this output left out and how to get it. */
export function coverageLine(coverage: Coverage, cut: (string | false | undefined)[] = []): string {
  const types = Object.keys(coverage.unknown).map((type) => code(type));
  const read =
    `${count(coverage.files, "file")} and ${count(coverage.lines, "line")} read; ` +
    `${number(coverage.damaged)} damaged and ${number(unknownRecords(coverage))} unknown records skipped` +
    `${types.length ? ` (${firstFew(types, MAX_UNKNOWN_TYPES)})` : ""}.`;
  return ["Coverage:", read, ...coverage.warnings, ...cut].filter(Boolean).join(" ");
}

/** How to name the session in a suggested command: the start of its id where that finds it, else its file. */
export function targetWord({ id, client, file }: Pick<Session, "id" | "client" | "file">): string {
  const findable = /^[\w-]+$/.test(id) && file.includes(id) && CLIENTS.some(({ isUsualPath }) => isUsualPath(file));
  if (findable) return findClient(client)?.shortId(id) ?? id;
  return /^[\w./-]+$/.test(file) ? file : singleQuoted(file);
}
