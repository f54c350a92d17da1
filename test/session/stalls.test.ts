import { describe, expect, it } from "vitest";
import { stallsIn } from "../../lib/session/stalls.ts";
import { activeTime, withoutIntervals } from "../../lib/session/time.ts";
import { story } from "../support/story.ts";

type Use = [name: string, input: object, seconds: number];

/** One step whose results come in after the given times. */
function waiting(...uses: Use[]) {
  const told = story().prompt("Tidy the cart");
  told.reply(...uses.map(([name, input], index) => ({ type: "tool_use", id: `use-${index}`, name, input })));
  for (const [index, [, , seconds]] of uses.entries()) {
    told.wait(seconds - 2).user([{ type: "tool_result", tool_use_id: `use-${index}`, content: "" }]);
  }
  return told.say("Done.").session();
}

const read = (seconds: number): Use => ["Read", { file_path: "/home/dev/shop/cart.js" }, seconds];

describe("what a command that took ten minutes was doing", () => {
  it.each([
    ["sed -n '1,9p' cart.js", "permission"],
    ["sed -i 's/a/b/' cart.js", "permission"],
    ["cd src && git diff --stat | tail -5", "permission"],
    ["cat > notes.md <<'EOF'\nnpm test\nEOF", "permission"],
    ["mkdir -p out && ls out", "permission"],
    ["npm run dev", "server"],
    ["cd web && npx vite --port 3000 | head", "server"],
    ["python manage.py runserver", "server"],
    ["tail -f app.log", "server"],
    ["npx tsc --watch", "server"],
    ["npm test", undefined],
    ["npx vite build", undefined],
    ["pytest server", undefined],
    ["npm run build && npm start", undefined],
    ["sleep 600; cat app.log", undefined],
    ["until grep -q ready app.log; do :; done", undefined],
    ["git commit -m 'Tidy'", undefined],
    ["find / -name cart.js", undefined],
    ["grep -rn total /", undefined],
    ["gh run watch 12", undefined],
    ["cat $(./slow.sh)", undefined],
  ])("%s: %s", (command, kind) => {
    expect(stallsIn(waiting(["Bash", { command }, 600]))[0]?.kind).toBe(kind);
  });
});

it("counts calls that waited together once", () => {
  expect(stallsIn(waiting(read(600), read(2))).map(({ ms }) => ms)).toEqual([600_000]);
});

it("does not take a read that queued behind a test run for a prompt", () => {
  expect(stallsIn(waiting(["Bash", { command: "npm test" }, 600], read(2)))).toEqual([]);
});

it("takes what a command lasted beyond its time limit for a wait", () => {
  const stalls = stallsIn(waiting(["Bash", { command: "npm test", timeout: 120_000 }, 600]));
  expect(stalls).toMatchObject([{ kind: "permission", ms: 480_000 }]);
});

it("leaves a stall out of the active time", () => {
  expect(activeTime(waiting(read(960)))).toBe(4000);
});

it("cuts intervals", () => {
  const span = (from: number, to: number) => ({ from, to });
  const left = withoutIntervals([span(0, 10), span(20, 30), span(40, 50)], [span(2, 4), span(8, 32), span(60, 70)]);
  expect(left).toEqual([span(0, 2), span(4, 8), span(40, 50)]);
});
