const bold = (text: string): string => `\x1b[1m${text}\x1b[22m`;
const dim = (text: string): string => `\x1b[2m${text}\x1b[22m`;
const cyan = (text: string): string => `\x1b[36m${text}\x1b[39m`;

/** The first row that matches a line decides its style. */
const LINE_STYLES: [RegExp, (line: string) => string][] = [
  [/^#{1,6} |^[A-Z][a-z ]+:$/, bold],
  [/^Coverage: |^\|[-|]+$|^_.*_$/, dim],
  [/^(?:Usage|Example): /, (line) => line.replace(/^\w+:/, bold)],
  [/^ {2}(?:--)?[a-z]/, (line) => line.replace(/\S+/, cyan)],
  [/./, (line) => line.replace(/`[^`]+`|\*\*[^*]+\*\*/g, (span) => (span.startsWith("`") ? cyan(span) : bold(span)))],
];

/** Markdown or help with its structure picked out for a terminal. Only escapes are added, and none inside a fence. */
export function coloured(text: string): string {
  let fence: string | undefined;
  const paint = (line: string): string => {
    const ticks = /^`{3,}(?=\w*$)/.exec(line)?.[0];
    if (fence ? line !== fence : !ticks) return fence ? line : styled(line);
    fence = fence ? undefined : ticks;
    return dim(line);
  };
  return text.split("\n").map(paint).join("\n");
}

function styled(line: string): string {
  return LINE_STYLES.find(([pattern]) => pattern.test(line))?.[1](line) ?? line;
}
