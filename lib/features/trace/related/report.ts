// `afteraction related` as Markdown and JSON.
import * as z from "zod";
import type { Target } from "../../../clients/target.ts";
import { coverageSchema, documentText, sessionJson, sessionSchema } from "../../../output/json.ts";
import { blocks, bullets, code, DATA_NOTICE, largestThatFits } from "../../../output/markdown.ts";
import { coverageLine, pathCode, sessionLine, targetWord } from "../../../output/session-frame.ts";
import type { Session } from "../../../session/model.ts";
import { count, dayAndTime, duration, firstFew } from "../../../util/format.ts";
import { excerpt } from "../../../util/text.ts";
import type { Nearby } from "./footprint.ts";
import { LINK_KINDS, type Link, type Relation, STRENGTHS } from "./relations.ts";

const MAX_SHOWN = 15;
/** Past these, more sessions that touched one of the same files tell a reader nothing new. */
const MAX_WEAK = 4;
const MAX_TITLE = 80;

const relatedSchema = z.object({
  kind: z.literal("afteraction.related/1"),
  session: sessionSchema,
  related: z.array(
    z.object({
      session: sessionSchema,
      strength: z.enum(STRENGTHS),
      evidence: z.array(
        z.object({
          kind: z.enum(LINK_KINDS),
          strength: z.enum(STRENGTHS),
          from: z.enum(["this", "other"]),
          cite: z.string().optional(),
          other_cite: z.string().optional(),
          files: z.array(z.string()).optional(),
          duration_ms: z.number().optional(),
        }),
      ),
    }),
  ),
  /** Sessions that this one came from or names by their transcript, which is not here. */
  missing: z.array(z.string()),
  compared: z.number(),
  not_read: z.number(),
  coverage: coverageSchema,
});

export function relatedJson(session: Session, relations: Relation[], { others, unread, missing }: Nearby): string {
  return documentText(relatedSchema, {
    kind: "afteraction.related/1",
    session: sessionJson(session),
    related: relations.map(({ other, strength, links }) => ({
      session: { ...other, title: excerpt(other.title, MAX_TITLE), start_t: other.startedAt, end_t: other.endedAt },
      strength,
      evidence: links.map((link) => ({ ...link, cite: link.here, other_cite: link.there, duration_ms: link.ms })),
    })),
    missing,
    compared: others.length,
    not_read: unread,
    coverage: session.coverage,
  });
}

export function relatedMarkdown(target: Target, relations: Relation[], { others, unread, missing }: Nearby): string {
  const firm = relations.filter(({ strength }) => strength !== "weak").length;
  return largestThatFits(Math.min(relations.length, firm + MAX_WEAK, MAX_SHOWN), (shown) =>
    blocks(
      "# Related sessions",
      sessionLine(target),
      relations.length ? DATA_NOTICE : "No related session was found.",
      missing.length > 0 &&
        `It came from or names ${firstFew(missing.map((id) => code(id)))}, of which there is no transcript here.`,
      ...relations.slice(0, shown).map(relationBlock),
      shown > 0 && "`afteraction view SESSION --at N.M` opens a citation: `here` is this session, `there` the other.",
      coverageLine(target.session.coverage, [
        `Compared with ${count(others.length, "other session")}.`,
        unread > 0 && `Not read: ${count(unread, "more transcript")}; \`--all\` reads every one.`,
        shown < relations.length &&
          `Left out: ${count(relations.length - shown, "further relation")}; \`--json\` has all.`,
      ]),
    ),
  );
}

function relationBlock({ other, strength, links }: Relation): string {
  const facts = [strength, code(targetWord(other), 400), dayAndTime(other.startedAt), code(other.title, MAX_TITLE)];
  const lines = links.map((link) => {
    const places = [link.here && `${link.here} here`, link.there && `${link.there} there`].filter(Boolean);
    return `**${link.kind}** (${link.strength}): ${linkText(link)}${places.length ? ` (${places.join(", ")})` : ""}`;
  });
  return blocks(`## ${facts.filter(Boolean).join(" · ")}`, bullets(lines));
}

function linkText({ kind, strength, from, files = [], onlyRead, here, ms = 0, clash }: Link): string {
  const [first, second] = from === "this" ? ["this session", "that one"] : ["that session", "this one"];
  const paths = firstFew(files.map((file) => pathCode({}, file)));
  switch (kind) {
    case "fork":
      return here ? "they share their history up to a step" : `${first} was forked into ${second}`;
    case "mention":
      return `${first} is named in ${second}`;
    case "hand-off":
      return files.length
        ? `${first} wrote ${paths} and ${second} used it`
        : `${first} made the plan that ${second} was given`;
    case "same-files":
      return `${first} edited ${paths}, ${onlyRead ? `which ${second} read` : `and so did ${second}`}`;
    case "overlap": {
      const together = `both were active at once for ${duration(ms)}`;
      if (!clash) return strength === "weak" ? together : `${together}, changing the same folder or files`;
      return `${together} in one checkout, where ${code(clash.here)} here and ${code(clash.there)} there began ${duration(clash.ms)} apart`;
    }
    case "neighbour":
      return `${first} ended ${duration(ms)} before ${second} began`;
  }
}
