import { undoingJson, undoingMarkdown } from "../lib/features/lessons/landing/outcome.ts";
import { undoLesson } from "../lib/features/lessons/landing/undo.ts";
import { JSON_OPTION, runCommand } from "./cli/command.ts";

runCommand(
  {
    name: "undo",
    summary: "Take a lesson back: its changes, its guard and its file.",
    operands: ["LESSON"],
    options: {
      "keep-edited": { help: "Leave text that was edited since in place, instead of refusing" },
      ...JSON_OPTION,
    },
    example: "afteraction undo used-yarn-in-an-npm-5c1e9a",
  },
  ({ operands: [name = ""], options, host }) => {
    const undoing = undoLesson(name, host, { keepEdited: options["keep-edited"] });
    return options.json ? undoingJson(undoing) : undoingMarkdown(undoing);
  },
);
