// The made-up history behind `npm run sample` and the README: eight weeks of work on a small shop.
import { type Story, story } from "./story.ts";
import { type Workspace, workspace } from "./workspace.ts";

const DAY_MS = 86_400_000;
const GREEN = "Test Files  9 passed (9)\n     Tests  61 passed (61)";
const INSTRUCTIONS = `# Shop

## Commands

- Run the tests with \`npm test\`, and the linter with \`npm run lint\`.
- Check the types with \`npm run typecheck\`.
`;

/** The grouping by meaning, which the agent does in a real run. */
const THEMES = [
  {
    name: "Asks for a test with each change",
    kind: "reminder",
    wordings: ["where is the test for this?", "this needs a test too", "no test? please add one before we merge"],
  },
  {
    name: "Money is kept in whole cents",
    kind: "correction",
    wordings: ["no floats for money, we keep cents", "that's a float again. integer cents please"],
  },
  {
    name: "Back to main after a merge",
    kind: "chore",
    wordings: ["merged. go back to main, pull, and delete the branch"],
  },
];

type Episode = (told: Story, file: string, nth: number) => Story;

function wording(theme: number, nth: number) {
  const { wordings } = THEMES[theme];
  return wordings[nth % wordings.length];
}

const typecheck: Episode = (told) =>
  told
    .fails("npm run typecheck", 'npm error Missing script: "typecheck"')
    .read("package.json")
    .bash("npm run check:types");
const lint: Episode = (told) => told.bash("npm run lint", "Checked 48 files. No problems.");
const push: Episode = (told) => told.bash("git commit -am 'Update the shop' && git push").say("Done and pushed.");
const needsTest: Episode = (told, file, nth) =>
  told
    .prompt(wording(0, nth))
    .read(file)
    .wait(70)
    .write(file.replace("src/", "test/").replace(".ts", ".test.ts"), "it('adds up', () => {});")
    .bash("npm test", GREEN)
    .bash("npm run lint", "Checked 49 files. No problems.")
    .say("Added one.");
const cents: Episode = (told, file, nth) =>
  lint(told.prompt(wording(1, nth)).read(file).wait(90).edit(file, "* 0.01", "").bash("npm test", GREEN), file, nth);
const redCi: Episode = (told, file, nth) =>
  lint(
    told
      .prompt(
        `CI is red:\n> eslint .\n${file}\n  3:10  error  'round' is defined but never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)`,
      )
      .read(file)
      .wait(45)
      .edit(file, "import { round } from './money';", "")
      .bash("npm test", GREEN),
    file,
    nth,
  );
const merged: Episode = (told, _file, nth) =>
  told.prompt(wording(2, nth)).bash("git switch main && git pull && git branch -d work").say("You are on main.");

const SESSIONS: [task: string, file: string, ...Episode[]][] = [
  ["Show the basket's total in the header", "basket", typecheck, lint, push, needsTest],
  ["Add free shipping above 50 euros", "shipping", push, redCi, cents],
  ["Let customers save an address", "address", lint, push, merged],
  ["Sort the catalogue by price", "catalogue", typecheck, push, needsTest],
  ["Send a receipt by mail", "receipt", lint, push],
  ["Add VAT to the invoice", "invoice", push, redCi, needsTest, merged],
  ["Hide items that are out of stock", "stock", typecheck, lint, push],
  ["Accept gift cards", "gift-card", lint, push, cents, needsTest],
  ["Page the order list", "orders", push, merged],
  ["Refund part of an order", "refund", typecheck, push, redCi, needsTest],
  ["Search by article number", "search", lint, push],
  ["Show prices in pounds", "currency", lint, push, cents, merged],
  ["Remember the last payment method", "payment", typecheck, push, needsTest],
  ["Add a wish list", "wish-list", push, redCi],
  ["Limit a code to one use", "codes", lint, push, needsTest],
  ["Export orders as CSV", "export", typecheck, push, needsTest, merged],
];

/** A scratch home that holds the history up to today, with its messages sorted into themes. */
export function sampleHistory(): Workspace {
  const place = workspace();
  place.write("CLAUDE.md", INSTRUCTIONS);
  for (const [nth, [task, name, ...episodes]] of SESSIONS.entries()) {
    const start = new Date(Date.now() - (SESSIONS.length - nth) * 3.5 * DAY_MS).toISOString();
    const id = `${((nth + 1) * 0x0e3779b1).toString(16).padStart(8, "0")}-0000-4000-8000-000000000001`;
    const file = `src/${name}.ts`;
    const told = story({ id, start, cwd: place.project }).prompt(task).read(file).read("src/money.ts");
    told.wait(150).edit(file, "export {}", "export function add() {}").bash("npm test", GREEN);
    for (const episode of episodes) episode(told, file, nth);
    place.add(withGrowingContext(told));
  }
  sortMessages(place);
  return place;
}

/** A story's replies all cost the same few tokens. */
function withGrowingContext(told: Story): Story {
  const replies = (told.records as any[]).filter(({ type }) => type === "assistant");
  for (const [index, { message }] of replies.entries()) {
    const cached = { cache_read_input_tokens: 38_000 + index * 4000, cache_creation_input_tokens: 4000 };
    message.usage = { input_tokens: 6, output_tokens: 900, ...cached };
  }
  return told;
}

function sortMessages(place: Workspace) {
  const { messages } = JSON.parse(place.run(["said", "--json"]).stdout);
  const themes = THEMES.map(({ name, kind, wordings }) => ({
    name,
    kind,
    messages: messages.filter(({ text }: any) => wordings.includes(text)).map(({ id }: any) => id),
  }));
  const read = place.run(["said"]).stdout.match(/\w+(?=\s*$)/)?.[0];
  place.run(["tally"], { input: JSON.stringify({ read, themes }) });
}
