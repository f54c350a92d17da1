// Finds a text that a transcript holds in several pieces, as when a client puts marks around a paste.

/** A text in more pieces than this is not really there. */
const MAX_SPANS = 16;
/** How much of what is left is looked for. A long match is less likely to be some other text that starts alike. */
const NEEDLES = [256, 32, 8, 1];

/** Ranges of `chunk` that, joined, are `words`. */
export function spansOf(words: Buffer, chunk: Buffer): [number, number][] | undefined {
  const spans: [number, number][] = [];
  for (let done = 0; done < words.length; ) {
    const from = startOf(words.subarray(done), chunk);
    if (from < 0 || spans.length === MAX_SPANS) return undefined;
    let to = from;
    while (done < words.length && chunk[to] === words[done]) [to, done] = [to + 1, done + 1];
    spans.push([from, to]);
  }
  return spans;
}

function startOf(rest: Buffer, chunk: Buffer): number {
  for (const length of [rest.length, ...NEEDLES.filter((one) => one < rest.length)]) {
    const at = chunk.indexOf(rest.subarray(0, length));
    if (at >= 0) return at;
  }
  return -1;
}
