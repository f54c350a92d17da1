/** For a piece that is kept: a slice keeps the whole string that it was cut from alive, and a copy does not. */
export function copyOf(text: string): string {
  return Buffer.from(text).toString();
}
