import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word } from "unbash";
import { type Operator, plainSegment, type Segment, type Setting } from "./segment.ts";

/** The simple commands of a Bash command line. One that holds a substitution comes before those inside it. */
export function bashSegments(source: string, outer: Setting = {}): Segment[] {
  const segments: Segment[] = [];
  const maySubstitute = /[$`(]/.test(source);

  function visitJoined(nodes: readonly SyntaxNode[], operators: (at: number) => Operator, setting: Setting): void {
    let previous: Segment | undefined;
    nodes.forEach((node, at) => {
      const start = segments.length;
      visit(node, nodes.length > 1 && operators(at) === "|" ? inSubshell(setting) : setting);
      const first = segments[start];
      if (!first) return;
      if (previous) previous.after = first.before = operators(at - 1);
      previous = lastAtLevel(start, setting) ?? previous;
    });
  }

  function lastAtLevel(start: number, setting: Setting): Segment | undefined {
    for (let at = segments.length - 1; at >= start; at--) {
      if (segments[at]?.captured === setting.captured) return segments[at];
    }
    return undefined;
  }

  function visit(node: SyntaxNode, setting: Setting): void {
    switch (node.type) {
      case "Script":
      case "CompoundList":
        // A backtick script with escapes has a source of its own, which its positions refer to.
        if (node.type === "Script" && node.source !== undefined) segments.push(...bashSegments(node.source, setting));
        else visitJoined(node.commands, () => ";", setting);
        break;
      case "Statement": {
        const start = segments.length;
        visit(node.command, node.background ? inSubshell(setting) : setting);
        if (node.background) for (const segment of segments.slice(start)) segment.background = true;
        break;
      }
      case "AndOr":
        visitJoined(node.commands, (at) => node.operators[at] ?? "&&", setting);
        break;
      case "Pipeline": {
        const negated = node.prefixes.some((prefix) => prefix.type === "Negation");
        visitJoined(node.commands, () => "|", negated ? { ...setting, asked: true } : setting);
        break;
      }
      case "If":
      case "Elif":
      case "While":
        forEachChild(node, (child) => visit(child, child === node.clause ? { ...setting, asked: true } : setting));
        break;
      // A function's body is not run where it stands, so its `cd` moves nothing there.
      case "Function":
      case "Subshell":
      case "Coproc": {
        const inside = inSubshell(setting);
        forEachChild(node, (child) => visit(child, inside));
        break;
      }
      case "Redirected":
        visit(node.command, { ...setting, writesTo: outputTarget(node.redirects) ?? setting.writesTo });
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
        if (node.script) visit(node.script, { captured: true, subshell: { parent: setting.subshell } });
        break;
      default:
        if (node.type === "TestCommand") segments.push(plainSegment(["[["], source.slice(node.pos, node.end), setting));
        if (node.type === "Command") segments.push(segmentOf(node, source, setting));
        if (node.type !== "Command" || maySubstitute) forEachChild(node, (child) => visit(child, setting));
    }
  }

  visit(parse(source), outer);
  return segments;
}

function inSubshell(setting: Setting): Setting {
  return { ...setting, subshell: { parent: setting.subshell } };
}

function segmentOf(node: Command, source: string, setting: Setting): Segment {
  const args = node.args.map((arg) => (arg.type === "Word" ? unquoted(arg) : arg.text));
  // An unquoted Windows path loses its backslashes when quotes are resolved.
  const name = node.name && (/^(?:[A-Za-z]:|\.+)\\/.test(node.name.text) ? node.name.text : unquoted(node.name));
  const segment = plainSegment([name ?? "", ...args], source.slice(node.pos, node.end), setting);
  for (const part of node.prefix) {
    if (part.type === "Assignment")
      segment.env.push(`${part.name}=${part.value.type === "Word" ? unquoted(part.value) : ""}`);
  }
  segment.writesTo = outputTarget(node.redirects) ?? setting.writesTo;
  segment.input = node.redirects.find((redirect) => redirect.type === "HereDoc")?.body.text;
  return segment;
}

/** Asked for a word's value, the parser reads the word a second time. */
function unquoted(word: Word): string {
  return /["'\\]/.test(word.text) ? word.value : word.text;
}

function outputTarget(redirects: readonly Redirection[]): string | undefined {
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect" || !/^&?>[>|]?$/.test(redirect.operator)) continue;
    const { descriptor } = redirect;
    if (!descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1)) return redirect.target?.value;
  }
  return undefined;
}
