import { halfMadeWarning } from "../lib/features/lessons/landing/write-plan.ts";
import { setGapStatuses } from "../lib/features/lessons/ledger/plan.ts";
import { checkoutOf, readLesson } from "../lib/features/lessons/lesson-file.ts";
import { lessonsJson } from "../lib/features/lessons/verdict/json.ts";
import { lessonsMarkdown } from "../lib/features/lessons/verdict/markdown.ts";
import { gapStatusesOf, reviewLessons } from "../lib/features/lessons/verdict/review.ts";
import { progressOn } from "../lib/output/progress.ts";
import { JSON_OPTION, runCommand, wholeNumber } from "./cli/command.ts";

runCommand(
  {
    name: "lessons",
    summary: "Say whether each approved change worked, from the sessions since it landed.",
    operands: ["[LESSON]"],
    options: { ...JSON_OPTION, page: { value: "N", help: "Show that page of a long list" } },
    example: "afteraction lessons",
  },
  ({ operands: [name], options, host }) => {
    const page = wholeNumber("page", options.page);
    const named = name === undefined ? undefined : readLesson(checkoutOf(host), name);
    // The record of a retirement is shown as the lesson that it retired.
    const only = named?.follows?.how === "retire" ? named.follows.lesson : named?.id;
    const progress = progressOn(process.stderr);
    const review = reviewLessons(host, progress.show);
    progress.clear();
    const halfMade = halfMadeWarning(review.checkout, host);
    review.coverage.warnings.unshift(...halfMade);
    // Writing the ledger now would keep that half from being taken back.
    const ledgerNotes = halfMade.length ? [] : setGapStatuses(review.checkout, gapStatusesOf(review));
    const view = { only, page, ledgerNotes };
    return options.json ? lessonsJson(review, view) : lessonsMarkdown(review, view);
  },
);
