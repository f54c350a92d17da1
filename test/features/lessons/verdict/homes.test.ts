import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { readSession } from "../../../../lib/clients/catalog.ts";
import { slugOf } from "../../../../lib/clients/claude/transcripts.ts";
import { inventoryOf } from "../../../../lib/features/instructions/inventory.ts";
import { reviewLessons } from "../../../../lib/features/lessons/verdict/review.ts";
import { configFile } from "../../../../lib/util/config.ts";
import { projectHistory } from "../../../support/history.ts";
import { landLesson } from "../../guards/support.ts";

it("counts another account's session, under its own instructions, only while its home is named", () => {
  const space = projectHistory();
  landLesson(space, "use-npm", { watch: { on: "command", program: "yarn" } });
  const told = space.next().bash("yarn add pad");
  const file = told.save(join(space.home, "work", "projects", slugOf(space.project), `${told.id}.jsonl`));
  writeFileSync(join(space.home, "work", "CLAUDE.md"), "Use npm.\n");
  mkdirSync(dirname(configFile(space.host)), { recursive: true });
  const countWith = (config: string) => {
    writeFileSync(configFile(space.host), config);
    const { standings, coverage } = reviewLessons(space.host);
    return [standings[0]?.since.failed, coverage.deleted];
  };
  const named = "homes: { claude: ~/work }";
  expect([named, "", named].map(countWith)).toEqual([
    [1, undefined],
    [0, undefined],
    [1, undefined],
  ]);
  expect(inventoryOf(space.host, readSession(file)).files.map(({ text }) => text)).toEqual(["Use npm.\n"]);
});
