// A text as lines that keep their own ends, so that joining them gives the text back.

export type LineEnd = "\n" | "\r\n";

export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The line without its end. */
export function bare(line: string): string {
  return line.replace(/\r?\n$/, "");
}

export function isBlank(line: string | undefined): boolean {
  return !line?.trim();
}

export function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** The line with an end, if it had none. A stray `\r` must not become part of that end. */
export function terminated(line: string, end: LineEnd): string {
  if (line.endsWith("\n")) return line;
  return line + (line.endsWith("\r") ? "\r\n" : end);
}

/** The end that a new line gets at this index: that of its neighbours. */
export function lineEndAt(lines: string[], index: number): LineEnd {
  const neighbour = [lines[index - 1], lines[index], lines[index - 2]].find((line) => line?.endsWith("\n"));
  return neighbour?.endsWith("\r\n") ? "\r\n" : "\n";
}

/** The one kind of line end that a text has. Undefined when it has both, or none. */
export function onlyLineEnd(text: string): LineEnd | undefined {
  const crlf = text.includes("\r\n");
  if (crlf === /(?<!\r)\n/.test(text)) return undefined;
  return crlf ? "\r\n" : "\n";
}

/** The index of the line that an offset lies in. */
export function lineIndexAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length - 1;
}
