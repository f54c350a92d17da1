// What the project's other sessions say about one session. It is optional context, so it never waits for a long scan.

import type { Transcripts } from "../../clients/catalog.ts";
import type { Transcript } from "../../clients/client.ts";
import { uncopied } from "../../history/forks.ts";
import { bytesOf } from "../../history/scope.ts";
import { readHistory } from "../../history/walk.ts";
import type { Session } from "../../session/model.ts";
import type { Host } from "../../util/host.ts";
import type { Comparison } from "../backtrack/comparison.ts";
import { compareWith } from "./compare.ts";
import { SUMMARISER } from "./summariser.ts";

const MAX_SESSIONS = 100;
/** This much that has no summary yet is read at once, in about half a second. */
const SMALL_HISTORY_BYTES = 32_000_000;
/** Of a larger history, each run summarises this much. */
const INSTALMENT_BYTES = 2_000_000;

/** `listing` saves listing the project's transcripts again. */
export function contextOf(session: Session, host: Host, listing?: Transcripts): Comparison {
  const cwd = listing ? host.cwd : session.cwd;
  if (!cwd) return { ...compareWith(session, []), unread: 0, hasOlder: false };
  const scope = { latest: MAX_SESSIONS, except: session, listing };
  const { sessions, unread, unreadable, hasOlder } = readHistory(scope, { ...host, cwd }, SUMMARISER, { affordable });
  const others = sessions.map((walked) => ({
    ...walked.summary,
    turns: uncopied(walked, ({ turns }) => turns),
    incidents: uncopied(walked, ({ incidents }) => incidents),
  }));
  return { ...compareWith(session, others), unread: unread + unreadable, hasOlder };
}

function affordable(missing: Transcript[]): Transcript[] {
  let allowance = bytesOf(missing) <= SMALL_HISTORY_BYTES ? SMALL_HISTORY_BYTES : INSTALMENT_BYTES;
  return missing.filter(({ bytes }) => {
    if (bytes > allowance) return false;
    allowance -= bytes;
    return true;
  });
}
