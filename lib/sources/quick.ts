// zod takes as long over a record as JSON.parse does, mostly to copy it. Nearly every record fits its schema as it
// stands, so that is tested first, and only one that does not fit is given to zod.
import type * as z from "zod/mini";
import { isObject } from "./values.ts";

/** Of a schema with more, most fields are absent from most records, so it is the record's that are gone through. */
const FEW_FIELDS = 6;

type Test = (value: unknown) => boolean;

export interface Quick<Output> {
  parse(value: unknown): Output;
  safeParse(value: unknown): { data?: Output };
}

/** Parses as the schema does, except that what fits is not copied, and so keeps its unknown fields. */
export function quick<Schema extends z.ZodMiniType>(schema: Schema): Quick<z.output<Schema>> {
  let test: Test | undefined;
  const fits = (value: unknown): value is z.output<Schema> => {
    test ??= testOf(schema);
    return test(value);
  };
  return {
    parse: (value) => (fits(value) ? value : schema.parse(value)),
    safeParse: (value) => (fits(value) ? { data: value } : schema.safeParse(value)),
  };
}

/** True only for a value that the schema would leave unchanged. What is not known here is left to zod. */
function testOf(schema: z.core.$ZodType): Test {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "number") return numberTest(def.checks);
  if (def.checks?.length) return () => false;
  switch (def.type) {
    case "string":
      return isText;
    case "boolean":
      return (value) => typeof value === "boolean";
    case "unknown":
      return () => true;
    case "custom":
      return (value) => def.fn(value) === true;
    case "catch":
      return testOf(def.innerType);
    case "lazy":
      return testOf((schema as z.core.$ZodLazy)._zod.innerType);
    case "optional":
      return optionalTest(testOf(def.innerType));
    case "nullable": {
      const inner = testOf(def.innerType);
      return (value) => value === null || inner(value);
    }
    case "array": {
      const item = testOf(def.element);
      return (value) => Array.isArray(value) && value.every(item);
    }
    case "record": {
      const [key, item] = [testOf(def.keyType), testOf(def.valueType)];
      return (value) =>
        isObject(value) && Object.keys(value).every((name) => name !== "__proto__" && key(name) && item(value[name]));
    }
    case "union": {
      const options = def.options.map(testOf);
      return (value) => options.some((option) => option(value));
    }
    case "object":
      return objectTest(def.shape);
    default:
      return () => false;
  }
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}

function optionalTest(inner: Test): Test {
  // Most fields are such, and this spares each a second call.
  if (inner === isText) return (value) => value === undefined || typeof value === "string";
  return (value) => value === undefined || inner(value);
}

function objectTest(shape: z.core.$ZodShape): Test {
  const fields = Object.entries(shape).map(([name, field]) => ({ name, test: testOf(field) }));
  const few = fields.length <= FEW_FIELDS;
  const always = fields.filter(({ test }) => few || !test(undefined));
  const ifPresent = new Map(fields.filter((field) => !always.includes(field)).map(({ name, test }) => [name, test]));
  return (value) => {
    if (!isObject(value)) return false;
    // Until V8 has optimised it, `for … of` costs more than these tests.
    for (let at = 0, field = always[0]; field; field = always[++at]) if (!field.test(value[field.name])) return false;
    if (!few) for (const name in value) if (ifPresent.get(name)?.(value[name]) === false) return false;
    return true;
  };
}

function numberTest(checks: z.core.$ZodCheck[] = []): Test {
  let least = -Number.MAX_VALUE;
  let most = Number.MAX_VALUE;
  for (const check of checks) {
    const { def } = (check as z.core.$ZodChecks)._zod;
    if (def.check === "greater_than" && def.inclusive) least = Math.max(least, Number(def.value));
    else if (def.check === "less_than" && def.inclusive) most = Math.min(most, Number(def.value));
    else return () => false;
  }
  return (value) => typeof value === "number" && value >= least && value <= most;
}
