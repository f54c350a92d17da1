import { MAX_INPUT_BYTES } from "../../lib/util/yaml-input.ts";

/** Stops reading once the input is known to be too long. */
export async function standardInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin.isTTY ? [] : process.stdin) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MAX_INPUT_BYTES) break;
  }
  return Buffer.concat(chunks);
}
