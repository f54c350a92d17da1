import { forEachChild, parse, type SyntaxNode } from "unbash";

export type Dialect = "bash" | "powershell";

/** One simple command of a command line. Quoted text and here-documents are arguments, never segments. */
export interface Segment {
  /** Without its folder: `git` for `/usr/bin/git`. */
  program: string;
  /** With quotes resolved. */
  args: string[];
  /** As written. */
  text: string;
}

/** The simple commands of a command line, in the order written. */
export function segmentsOf(command: string, _dialect: Dialect = "bash"): Segment[] {
  const segments: Segment[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command" && node.name) {
      segments.push({
        program: node.name.value.split(/[\\/]/).at(-1) ?? "",
        args: node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text)),
        text: command.slice(node.pos, node.end),
      });
    }
    forEachChild(node, visit);
  };
  visit(parse(command));
  return segments;
}
