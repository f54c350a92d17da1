// Opens a citation wherever its evidence still is: in the transcript, else in a lesson's receipt.

import { readSession } from "../../../clients/catalog.ts";
import { resolveTarget, type Target } from "../../../clients/target.ts";
import { parseCitation } from "../../../session/citation.ts";
import { shortId } from "../../../session/query.ts";
import type { Host } from "../../../util/host.ts";
import { UserError } from "../../../util/user-error.ts";
import { checkoutOf, type FoundReceipt, findReceipt } from "../../lessons/lesson-file.ts";
import { citeOfId, type Exchange, exchangeAt } from "./exchange.ts";

/** The citation that ends a rule. The rest of the rule may come with it, wrapped and in a quotation. */
const IN_A_RULE = /afteraction:([\w-]+)[\s>]+(#[\w./–#-]*\w)/g;
const MAX_WHOLE_TURNS = 200;

interface Request {
  session?: string;
  /** A citation or an id. This or `session` may instead be a citation as it stands in a rule. */
  at?: string;
  context?: number;
}

type Opened = { target: Target; exchange: Exchange } | FoundReceipt;

export function lookUp(request: Request, host: Host): Opened {
  const tag = [...`${request.session ?? ""} ${request.at ?? ""}`.replaceAll("\\", "").matchAll(IN_A_RULE)].at(-1);
  const name = tag?.[1] ?? request.session?.replace(/^\(?afteraction:/, "");
  const at = (tag?.[2] ?? request.at)?.trim();
  if (!at) {
    throw new UserError(
      "`view` needs --at with a citation or a message id, as in `--at 7.3`. Quote one with a # in it, which the shell takes for a comment.",
    );
  }
  const stored = name ? findReceipt(checkoutOf(host), name, at) : undefined;
  let target: Target;
  try {
    target = resolveTarget(name, host, { wholeTurns: turnsIn(at) });
  } catch (error) {
    if (stored && error instanceof UserError) return stored;
    throw error;
  }
  // Turn and step numbers can shift after a rule is written; the uuid in its receipt cannot.
  const recorded = tag && stored?.receipt.at === at && stored.receipt.uuid;
  const id = recorded || (parseCitation(at) ? undefined : at);
  const found = id ? citeOfId(target.session, id) : at;
  if (!found) {
    if (stored) return stored;
    throw new UserError(
      `"${at}" is no citation, and no message or call of session ${shortId(target.session)} has that id. Write 7, 7.3, 7.3-7.9 or 7.3/AGENT.5.`,
    );
  }
  const unmoved = at === found || at.startsWith(`${found}-`);
  if (!unmoved) target.session = readSession(target.session.file, { wholeTurns: turnsIn(found) });
  return { target, exchange: exchangeAt(target.session, unmoved ? at : found, request.context) };
}

function turnsIn(at: string): number[] {
  const citation = parseCitation(at);
  if (!citation) return [];
  const { from, to = from } = citation;
  return Array.from({ length: Math.min(MAX_WHOLE_TURNS, to.turn - from.turn + 1) }, (_, index) => from.turn + index);
}
