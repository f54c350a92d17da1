/** About how many tokens a text takes in a model's context. Counting bytes keeps it fair to Chinese and Japanese. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}
