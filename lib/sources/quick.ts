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
      return (value) => typeof value === "string";
    case "boolean":
      return (value) => typeof value === "boolean";
    case "unknown":
      return () => true;
    case "custom":
      return (value) => def.fn(value) === true;
    case "catch":
      return testOf(def.innerType);
    case "optional":
    case "nullable": {
      const [absent, inner] = [def.type === "optional" ? undefined : null, testOf(def.innerType)];
      return (value) => value === absent || inner(value);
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

function objectTest(shape: z.core.$ZodShape): Test {
  const fields = Object.entries(shape).map(([name, field]) => ({ name, test: testOf(field) }));
  const required = fields.filter(({ test }) => !test(undefined));
  const optional = new Map(fields.filter(({ test }) => test(undefined)).map(({ name, test }) => [name, test]));
  const few = fields.length <= FEW_FIELDS;
  return (value) => {
    if (!isObject(value)) return false;
    for (const { name, test } of few ? fields : required) if (!test(value[name])) return false;
    if (!few) for (const name in value) if (optional.get(name)?.(value[name]) === false) return false;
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
