import { firesIn, recordingOf } from "../../../lib/features/guards/recording.ts";
import { guardSchema } from "../../../lib/features/guards/schema.ts";
import { FORMAT, lessonSchema } from "../../../lib/features/lessons/lesson.ts";
import { lessonText } from "../../../lib/features/lessons/lesson-file.ts";
import { LESSONS_FOLDER } from "../../../lib/util/lesson-folder.ts";
import type { Story } from "../../support/story.ts";
import type { Workspace } from "../../support/workspace.ts";

export const NO_YARN = { on: "command", program: "yarn", action: "deny", message: "Use npm ci." };

export function guard(fields: object) {
  const action = "contains" in fields ? "warn" : "deny";
  return guardSchema.parse({ action, message: "Do it the other way.", ...fields });
}

/** The citations at which a guard fires in a story. */
export function citesFired(fields: object, story: Story) {
  return firesIn(guard(fields), recordingOf(story.session(), ["/home/dev/shop"])).map(({ place }) => place.cite);
}

/** Writes a lesson's file as `apply` would have on the first of March. */
export function landLesson(space: Workspace, id: string, fields: object) {
  const facts = { format: FORMAT, id, kind: "drift", summary: "A lesson", proposal: "0a1b2c3d", finding: 1 };
  const lesson = lessonSchema.parse({ ...facts, landed: "2026-03-01T00:00:00Z", ...fields });
  return space.write(`${LESSONS_FOLDER}/${id}.md`, lessonText(lesson));
}
