import fc from "fast-check";
import { expect, it } from "vitest";
import { fieldsByLine, parseLazily } from "../../lib/util/lazy-json.ts";

it("writes ordinary JSON, and reads the same back field by field", () => {
  const objects = fc.dictionary(
    fc.stringMatching(/^[a-zA-Z]{1,8}$/),
    fc.option(fc.unicodeJsonValue(), { nil: undefined }),
  );
  fc.assert(
    fc.property(objects, (object) => {
      const [text, expected] = [fieldsByLine(object), JSON.parse(JSON.stringify(object))];
      expect(JSON.parse(text)).toEqual(expected);
      expect({ ...parseLazily(Buffer.from(text)) }).toEqual(expected);
    }),
  );
});

it("parses a field once, and none that is not read", () => {
  const object = parseLazily(Buffer.from('{\n"turns":[1],\n"claims":[oops\n}')) as { turns: number[] };
  expect(object.turns).toEqual([1]);
  expect(object.turns).toBe(object.turns);
});
