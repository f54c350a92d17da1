import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decode } from "../../../../lib/instructions/patch/lines.ts";
import { TAG, yarnProject } from "../../../support/yarn-project.ts";

const SEED = 20260401;
const MARKED = "Prefer the marked line";
const PIECES = [
  ...[
    "",
    "",
    " ",
    "\t",
    "Some text.",
    "wrapped and",
    "日本語の規則。",
    "😀",
    "# Title",
    "## Commands",
    "### Deep",
    "===",
    "---",
  ],
  ...["- item", "* item", "  - inner", "1. step", "> quote", "    code", "```", "```sh", "~~~", "<!--", "-->", "<div>"],
  ...["| a | b |", "[x]: y", "key: value", "\0", "$& $1 \\", "\u2028"],
];
const STRAY_BYTES = ["\udcff", "caf\udce9", "\udcc3"];

const line = (pieces: string[]) =>
  fc
    .tuple(fc.constantFrom(...pieces), fc.constantFrom("\n", "\n", "\r\n", "\r\n", "\r"))
    .map((parts) => parts.join(""));
const markdown = (pieces: string[]) =>
  fc
    .tuple(
      fc.constantFrom("", "---\nname: x\n---\n", "---\r\nname: x\r\n---\r\n"),
      fc.array(line(pieces), { maxLength: 8 }),
      fc.constantFrom(`- ${MARKED}.`, MARKED, `So. ${MARKED}, always.`),
      fc.array(
        line(pieces).map((text) => `\n${text}`.replace(/\r?\n$/, "")),
        { maxLength: 8 },
      ),
      fc.constantFrom("", "\n", "\r\n", "\n\n"),
    )
    .map((parts) => parts.flat().join(""));
const inEncoding = (mark: number[], pieces: string[]) => markdown(pieces).map(decode(Buffer.from(mark)).encode);
const anyGuide = fc.oneof(
  inEncoding([], [...PIECES, ...STRAY_BYTES]),
  inEncoding([0xef, 0xbb, 0xbf], PIECES),
  inEncoding([0xff, 0xfe], [...PIECES, "\ud800"]),
  inEncoding([0xfe, 0xff, 0x41], PIECES),
);
const anyBytes = fc
  .tuple(fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]), fc.uint8Array({ maxLength: 200 }))
  .map(([mark, bytes]) => Buffer.from([...mark, ...bytes]));

const adding = (add: string) =>
  fc.constantFrom(undefined, "Deep", "New").map((section) => ({ file: "CLAUDE.md", section, add }));
const anyChange = fc.oneof(
  adding("Use npm, $& not yarn."),
  adding("Run:\n\n```sh\nnpm ci\n```"),
  fc.constant({ file: "CLAUDE.md", replace: MARKED, with: "Prefer this,\nand that" }),
  fc.constant({ file: "CLAUDE.md", remove: MARKED }),
);

/** Lands each change as a lesson, undoes them in the given order, and expects the project to be as it was. */
async function landAndUndo(bytes: Buffer, changes: object[], order = [0]) {
  // A section that is there twice is refused, which is another test's matter.
  fc.pre(decode(bytes).text.split("### Deep").length <= 2);
  const shop = yarnProject({ "CLAUDE.md": bytes });
  const before = shop.tree();
  const lessons = changes.map((change) => shop.land({ change }));
  const landed = shop.bytes("CLAUDE.md");
  expect(landed.equals(bytes)).toBe(false);
  for (const index of order) shop.undo(lessons[index]!);
  expect(shop.tree()).toEqual(before);
  // Lets the test runner be heard between runs.
  await setImmediate();
  return landed;
}

test("any bytes are decoded and encoded without loss", () => {
  const restores = (bytes: Buffer) => decode(bytes).encode(decode(bytes).text).equals(bytes);
  fc.assert(fc.property(anyBytes, restores), { seed: SEED, numRuns: 1000 });
});

test("any change to any guide is undone exactly", async () => {
  const property = fc.asyncProperty(anyGuide, anyChange, async (bytes, change) => {
    await landAndUndo(bytes, [change]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 120 });
});

test("a rule added to any bytes at all is one inserted run of bytes, and is undone exactly", async () => {
  const property = fc.asyncProperty(fc.oneof(anyBytes, anyGuide), adding("Use npm."), async (bytes, change) => {
    const landed = await landAndUndo(bytes, [change]);
    const differsAt = bytes.findIndex((byte, index) => byte !== landed[index]);
    const rest = bytes.subarray(differsAt < 0 ? bytes.length : differsAt);
    expect(landed.subarray(landed.length - rest.length)).toEqual(rest);
    expect(decode(landed).text).toContain(`Use npm. ${TAG}`);
  });
  await fc.assert(property, { seed: SEED, numRuns: 60 });
});

test("three rules are undone exactly in any order", async () => {
  const changes = fc.tuple(adding("Use npm."), adding("Lint first."), adding("Never force a push."));
  const orders = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
  const property = fc.asyncProperty(anyGuide, changes, orders, async (bytes, three, order) => {
    await landAndUndo(bytes, three, order);
  });
  await fc.assert(property, { seed: SEED, numRuns: 40 });
});
