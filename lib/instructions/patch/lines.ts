// A text as lines that keep their own ends, so that joining them gives the text back.

export const LINE_ENDS = ["\n", "\r\n", "\r"] as const;
export type LineEnd = (typeof LINE_ENDS)[number];

export const LINE_END = /\r\n?|\n/g;

export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** What a line or a text ends in, if that is a line end. */
export function endOf(text: string | undefined): LineEnd | undefined {
  return text?.endsWith("\r\n") ? "\r\n" : LINE_ENDS.find((end) => text?.endsWith(end));
}

/** The line without its end. */
export function bare(line: string): string {
  return line.slice(0, line.length - (endOf(line)?.length ?? 0));
}

export function terminated(line: string, end: LineEnd): string {
  return endOf(line) ? line : line + end;
}

export function isBlank(line: string | undefined): boolean {
  return !line?.trim();
}

export function withLf(text: string): string {
  return text.replace(LINE_END, "\n");
}

/** The end that a new line gets at this index: that of its neighbours. */
export function lineEndAt(lines: string[], index: number): LineEnd {
  return endOf(lines[index - 1]) ?? endOf(lines[index]) ?? endOf(lines[index - 2]) ?? "\n";
}

/** The one kind of line end that a text has. Undefined when it has several, or none. */
export function onlyLineEnd(text: string): LineEnd | undefined {
  const [end, other] = new Set(text.match(LINE_END));
  return other ? undefined : endOf(end);
}

/** The index of the line that an offset lies in. */
export function lineIndexAt(text: string, offset: number): number {
  return linesOf(text.slice(0, offset + 1)).length - (offset < text.length || !endOf(text) ? 1 : 0);
}
