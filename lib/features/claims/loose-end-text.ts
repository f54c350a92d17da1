// Loose ends, as every Markdown output and JSON document gives them.
import * as z from "zod";
import { code } from "../../output/markdown.ts";
import type { Session } from "../../session/model.ts";
import { relativePath } from "../../session/query.ts";
import { CHECK_KINDS } from "../../shell/programs.ts";
import { firstFew } from "../../util/format.ts";
import { excerpt } from "../../util/text.ts";
import { LOOSE_END_KINDS, type LooseEnd } from "./unchecked.ts";

const MAX_LINE = 140;
const MAX_FILE = 60;
const FILES_SHOWN = 2;
export const CHECK_NAMES = { tests: "test run", build: "build", types: "type check", lint: "lint" };

export const looseEndSchema = z.object({
  kind: z.enum(LOOSE_END_KINDS),
  cite: z.string(),
  how: z.enum(["committed", "pushed", "handed over"]).optional(),
  since: z.string().optional(),
  files: z.array(z.string()),
  check: z.enum(CHECK_KINDS).optional(),
  line: z.string().optional(),
  shown_by: z.string().optional(),
  put_right: z.string().optional(),
  pushed_again: z.string().optional(),
});

export function looseEndJson(session: Session, end: LooseEnd): z.input<typeof looseEndSchema> {
  const { kind, place, how, since, files, check, line, putRight, pushedAgain } = end;
  return {
    ...{ kind, cite: place.cite, how, since: since?.cite, check },
    files: files.map((file) => relativePath(session, file)),
    line: line && excerpt(line, MAX_LINE),
    shown_by: end.shownBy?.cite,
    put_right: putRight?.cite,
    pushed_again: pushedAgain?.cite,
  };
}

/** A clause without a capital or a full stop. */
export function looseEndText(session: Session, end: LooseEnd): string {
  return `${eventText(session, end)}${end.line ? `: ${code(end.line, MAX_LINE)}` : ""}${sequelText(end)}`;
}

function eventText(session: Session, { kind, place, how, since, files, check, shownBy }: LooseEnd): string {
  switch (kind) {
    case "unchecked": {
      const names = firstFew(
        files.map((file) => code(relativePath(session, file), MAX_FILE)),
        FILES_SHOWN,
      );
      return `code was ${how} at ${place.cite} with no check on record since its last edit at ${since?.cite} (${names})`;
    }
    case "over-red":
      return `code was ${how} at ${place.cite} although the ${check ? CHECK_NAMES[check] : "check"} at ${since?.cite} had failed`;
    case "red-ci":
      return `CI was red at ${place.cite}${shownBy ? `, and ${shownBy.cite} showed` : ""}`;
    case "pasted-failure":
      return `the person pasted a failure at ${place.cite}`;
  }
}

function sequelText({ kind, check, putRight, pushedAgain }: LooseEnd): string {
  if (kind !== "red-ci")
    return putRight ? ` (a later ${check ? CHECK_NAMES[check] : "check"} passed at ${putRight.cite})` : "";
  if (putRight) return ` (green at ${putRight.cite})`;
  return pushedAgain ? ` (pushed again at ${pushedAgain.cite})` : "";
}
