// How output and errors leave the process.
import { fstatSync, writeSync } from "node:fs";
import { clean } from "../../lib/util/text.ts";
import { UserError } from "../../lib/util/user-error.ts";
import { coloured } from "./colour.ts";

const STANDARD_OUTPUT = 1;

export type Output = string | undefined;

/** Prints what `respond` returns, or what it throws as a sentence on standard error. */
export function answerWith(respond: () => Output | Promise<Output>): void {
  Promise.resolve().then(respond).then(print).catch(fail);
}

/** Standard output, for a command that writes as it goes. */
export function outputStream(): NodeJS.WriteStream {
  return process.stdout.on("error", fail);
}

// Left to itself, Node would wait for V8 to finish optimising code that will not run again.
function print(output: Output): void {
  if (output === undefined) return;
  const isDevice = fstatSync(STANDARD_OUTPUT).isCharacterDevice();
  const inColour = isDevice && process.stdout.isTTY && process.stdout.hasColors() && !/^[{[]/.test(output);
  const bytes = Buffer.from(`${inColour ? coloured(output) : output}\n`);
  const written = isDevice ? 0 : writeAtOnce(bytes);
  if (written === bytes.length) process.exit();
  outputStream().write(bytes.subarray(written), (error) => error || process.exit());
}

/** How many bytes a file or a pipe took. This spares loading Node's sockets, which its stream for a pipe is. */
function writeAtOnce(bytes: Buffer): number {
  try {
    return writeSync(STANDARD_OUTPUT, bytes);
  } catch {
    // The stream waits for a full pipe, and reports any other cause.
    return 0;
  }
}

function fail(error: unknown): void {
  // The reader, such as `head`, has what it wanted.
  if (error instanceof Error && "code" in error && error.code === "EPIPE") process.exit();
  const message = error instanceof Error ? error.message : String(error);
  const expected = error instanceof UserError || (error instanceof Error && "syscall" in error);
  const advice = expected ? "" : " This is a fault in afteraction; AFTERACTION_DEBUG=1 shows where.";
  console.error(`afteraction: ${clean(message)}${advice}`);
  if (process.env.AFTERACTION_DEBUG && error instanceof Error) console.error(error.stack);
  process.exitCode = 1;
}
