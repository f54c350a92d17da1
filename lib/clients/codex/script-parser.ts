// Newer models call tools from JavaScript. This finds those calls by parsing the script. Nothing is ever run.
import { createRequire } from "node:module";
import type { AnyNode, CallExpression } from "acorn";
import { isObject, type JsonObject } from "../values.ts";

const MAX_SCRIPT_CHARACTERS = 1_000_000;
/** A real script has a few hundred. The parser's time grows with the square of the names declared. */
const MAX_TOKENS = 10_000;
const MAX_CALLS = 200;
/** Constants that repeat each other can double a text on every line. */
const MAX_BUILT_CHARACTERS = 4 * MAX_SCRIPT_CHARACTERS;
const MAX_SHOWN_OF_EXPRESSION = 60;

/** What stands inside one of these may run never or many times. */
const BRANCHES = /Function|^(?:If|For\w*|While|DoWhile|Switch)Statement$|^(?:Conditional|Logical)Expression$|^Catch/;

interface ScriptedCall {
  tool: string;
  /** A part that only running the script would give stands as `${its source}`. */
  input: JsonObject;
  /** It runs exactly once, with this very input, unless the script fails first. */
  certain: boolean;
}

interface Scope {
  source: string;
  constants: Map<string, { value: unknown; exact: boolean }>;
  /** Whether the expression being worked out has been wholly known so far. */
  exact: boolean;
  built: number;
}

/** The tool calls that a script's source shows, in the order written. None when it cannot be parsed. */
export function callsInScript(source: string): ScriptedCall[] {
  const calls: ScriptedCall[] = [];
  const scope: Scope = { source, constants: new Map(), exact: true, built: 0 };
  const visit = (node: AnyNode, certain: boolean): void => {
    for (const child of childrenOf(node)) visit(child, certain && !BRANCHES.test(node.type));
    if (node.type === "VariableDeclaration" && node.kind === "const") {
      for (const { id, init } of node.declarations) {
        if (id.type === "Identifier" && init) scope.constants.set(id.name, evaluate(scope, init));
      }
    }
    const isWithinLimits = calls.length < MAX_CALLS && scope.built <= MAX_BUILT_CHARACTERS;
    const tool = node.type === "CallExpression" && isWithinLimits && methodOf(node, "tools");
    if (!tool) return;
    const { value, exact } = node.arguments[0] ? evaluate(scope, node.arguments[0]) : { value: {}, exact: true };
    calls.push({ tool, input: isObject(value) ? { ...value } : { input: value }, certain: certain && exact });
  };
  if (source.length > MAX_SCRIPT_CHARACTERS) return [];
  try {
    visit(syntaxOf(source), true);
  } catch (error) {
    // The script has a syntax error, is too long, or is nested deeper than the stack.
    if (error instanceof SyntaxError || error instanceof RangeError) return [];
    throw error;
  }
  return calls;
}

function syntaxOf(source: string): AnyNode {
  let tokens = 0;
  const onToken = (): void => {
    if (++tokens > MAX_TOKENS) throw new RangeError("The script is too long");
  };
  // Loaded here, so that a run without such a script does not pay for it.
  const { parse } = createRequire(import.meta.url)("acorn") as typeof import("acorn");
  return parse(source, { ecmaVersion: "latest", sourceType: "module", allowReturnOutsideFunction: true, onToken });
}

function childrenOf(node: AnyNode): AnyNode[] {
  const children: AnyNode[] = [];
  for (const value of Object.values(node)) {
    if (isNode(value)) children.push(value);
    else if (Array.isArray(value)) for (const item of value) if (isNode(item)) children.push(item);
  }
  return children;
}

function isNode(value: unknown): value is AnyNode {
  return isObject(value) && typeof value.type === "string";
}

/** `name` in `owner.name(…)`. */
function methodOf({ callee }: CallExpression, owner: string): string | undefined {
  if (callee.type !== "MemberExpression" || callee.object.type !== "Identifier") return undefined;
  return callee.object.name === owner ? keyOf(callee.property, callee.computed) : undefined;
}

function keyOf(key: AnyNode, computed: boolean): string | undefined {
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !computed ? key.name : undefined;
}

function evaluate(scope: Scope, node: AnyNode): { value: unknown; exact: boolean } {
  scope.exact = true;
  const value = valueIn(scope, node);
  return { value, exact: scope.exact };
}

function valueIn(scope: Scope, node: AnyNode): unknown {
  switch (node.type) {
    case "Literal":
      return node.regex || node.bigint ? unknown(scope, node) : node.value;
    case "Identifier": {
      const constant = scope.constants.get(node.name);
      // Only text and numbers are taken over: an object may have been changed since.
      if (!constant?.exact || typeof constant.value === "object") return unknown(scope, node);
      scope.built += String(constant.value).length;
      return constant.value;
    }
    case "TemplateLiteral": {
      const parts = node.quasis.flatMap(({ value }, index) => {
        const expression = node.expressions[index];
        return [value.cooked ?? value.raw, expression ? valueIn(scope, expression) : ""];
      });
      return joined(scope, node, parts);
    }
    case "TaggedTemplateExpression": {
      const [only, ...others] = node.quasi.quasis;
      const isRaw = scope.source.slice(node.tag.start, node.tag.end) === "String.raw";
      return isRaw && only && !others.length ? only.value.raw : unknown(scope, node);
    }
    case "BinaryExpression": {
      const sides = node.operator === "+" ? [valueIn(scope, node.left), valueIn(scope, node.right)] : [];
      return sides.some((side) => typeof side === "string") ? joined(scope, node, sides) : unknown(scope, node);
    }
    case "CallExpression": {
      const [only, ...others] = node.arguments;
      const quoted = methodOf(node, "JSON") === "stringify" && only && !others.length && valueIn(scope, only);
      return typeof quoted === "string" ? joined(scope, node, [JSON.stringify(quoted)]) : unknown(scope, node);
    }
    case "ArrayExpression":
      return node.elements.map((element) => element && valueIn(scope, element));
    case "ObjectExpression":
      return Object.fromEntries(
        node.properties.map((property) => {
          const key = property.type === "Property" && keyOf(property.key, property.computed);
          return key ? [key, valueIn(scope, property.value)] : ["...", unknown(scope, property)];
        }),
      );
    default:
      return unknown(scope, node);
  }
}

function joined(scope: Scope, node: AnyNode, parts: unknown[]): string {
  if (parts.some((part) => typeof part === "object")) return unknown(scope, node);
  for (const part of parts) scope.built += String(part).length;
  return scope.built > MAX_BUILT_CHARACTERS ? unknown(scope, node) : parts.join("");
}

function unknown(scope: Scope, { start, end }: AnyNode): string {
  scope.exact = false;
  return `\${${end - start > MAX_SHOWN_OF_EXPRESSION ? "…" : scope.source.slice(start, end)}}`;
}
