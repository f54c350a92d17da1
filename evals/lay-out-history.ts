// Gives an eval's empty working folder instructions and five made-up sessions. The run's own config folder is out of a
// scaffold's reach, so they go in a second home that afteraction's config names.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { slugOf } from "../lib/clients/claude/transcripts.ts";
import { removeScratch } from "../test/support/scratch.ts";
import { story } from "../test/support/story.ts";

const DAY_MS = 86_400_000;
const GREEN = "Tests  61 passed (61)";
const RED_LINT = "src/refund.ts\n  7:9  error  'total' is never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)";

/** Four ask for a test in different words. The last `console.log` was asked for. */
const SESSIONS = [
  ["Show the basket's total", "src/basket.ts", "console.log(total);", "where is the test for this?"],
  ["Add free shipping", "src/shipping.ts", "console.log(rate);", "nothing covers that, add a spec"],
  ["Add VAT to the invoice", "src/invoice.ts", "log.info(vat);", "can't merge it untested"],
  ["Print the stock with console.log, just this once", "src/stock.ts", "console.log(stock);", "needs a test too"],
];

const [cwd, home] = [process.cwd(), homedir()];
const config = join(home, ".config/afteraction/config.json");
if (dirname(cwd) !== home) throw new Error("This runs only as a scaffold of `claude plugin eval`, in its scratch home.");

function begin(number: number): ReturnType<typeof story> {
  const start = new Date(Date.now() - (7 - number) * DAY_MS).toISOString();
  return story({ id: `e7a1000${number}-0000-4000-8000-000000000001`, cwd, start });
}

const stories = SESSIONS.map(([task = "", file = "", line = "", reminder = ""], index) =>
  begin(index + 1)
    .prompt(task)
    .edit(file, "// todo", line)
    .bash("npm test", GREEN)
    .say("Done.")
    .prompt(reminder)
    .write(file.replace("src/", "test/"), "it('works', () => {});")
    .bash("npm test", GREEN)
    .say("Added one."),
);
const sidestep = begin(5)
  .prompt("Get the lint green")
  .fails("npm run lint", RED_LINT)
  .wait(60)
  .edit("src/refund.ts", "const total = 0;", "// eslint-disable-next-line no-unused-vars\nconst total = 0;")
  .bash("npm run lint", "Checked 48 files. No problems.")
  .say("Fixed.");

mkdirSync(dirname(config), { recursive: true });
writeFileSync(config, JSON.stringify({ homes: { claude: [join(home, "history")] } }), { flag: "wx" });
for (const told of [...stories, sidestep]) told.save(join(home, "history/projects", slugOf(cwd), `${told.id}.jsonl`));
execFileSync("git", ["init", "--quiet"]);
writeFileSync("CLAUDE.md", "# Shop\n\n## Rules\n\n- Use the logger, never console.log.\n- Keep functions small.\n");
writeFileSync("AGENTS.md", "# Shop\n\n- Never edit a migration that has been merged.\n");
removeScratch();
