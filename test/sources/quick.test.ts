import fc from "fast-check";
import { expect, it } from "vitest";
import * as z from "zod";
import { isIgnoredLine } from "../../lib/sources/claude/records.ts";
import { amount, fields, flag, maybe, text } from "../../lib/sources/fields.ts";
import { quick } from "../../lib/sources/quick.ts";

const shape = {
  text,
  flag,
  amount,
  fields,
  named: z.union([z.string(), z.array(z.object({ text }))]),
  nullable: maybe(z.number().nullable()),
  short: maybe(z.string().max(1)),
  byName: maybe(z.record(z.string(), z.string())),
  later: maybe(z.lazy(() => z.object({ text }))),
  turned: maybe(z.number().transform(String)),
};
const schema = z.object(shape);

it("gives what zod gives, whether or not a record fits", () => {
  const plain = fc.constantFrom<unknown>(
    "",
    "text",
    true,
    null,
    0,
    7,
    -1,
    1e300,
    {},
    { text: "a" },
    { text: 1 },
    [],
    [{ text: "a" }],
    [{ text: 1 }],
  );
  const records = fc.dictionary(fc.constantFrom(...Object.keys(shape)), plain, { maxKeys: 3, noNullPrototype: true });
  fc.assert(
    fc.property(records, (some) => {
      for (const record of [some, { named: "a", ...some }]) {
        expect(quick(schema).safeParse(record).data).toEqual(schema.safeParse(record).data);
      }
    }),
    { numRuns: 2000 },
  );
});

it("does not copy a record that fits", () => {
  const record = { named: [{ text: "a" }], amount: 3, flag: true };
  expect(quick(schema).parse(record)).toBe(record);
});

it("leaves an ignored record unparsed only when its line holds nothing else", () => {
  const ignored = '{"type":"mode","mode":"normal"}';
  const message = '{"parentUuid":null,"type":"user"}';
  const lines = [ignored, ignored.slice(0, -3), ignored + message, ignored.slice(0, -3) + message, message];
  expect(lines.map(isIgnoredLine)).toEqual([true, false, false, false, false]);
});

it("parses an attachment that is read, or that ends anywhere but in its envelope", () => {
  const attachment = (type: string) =>
    `{"parentUuid":"${"a".repeat(36)}","isSidechain":false,"attachment":{"type":"${type}","text":"f() {}"},"version":"2.1.1"}`;
  const unread = attachment("edited_text_file");
  const stump = unread.slice(0, unread.indexOf("}") + 1);
  const title = '{"type":"custom-title","customTitle":"Mine"}';
  const lines = [unread, attachment("queued_command"), stump, stump.slice(0, -3) + title];
  expect(lines.map(isIgnoredLine)).toEqual([true, false, false, false]);
});
