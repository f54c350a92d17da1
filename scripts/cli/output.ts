// How output and errors leave the process.
import { clean } from "../../lib/text/clean.ts";
import { UserError } from "../../lib/text/user-error.ts";
import { coloured } from "./colour.ts";

export type Output = string | undefined;

/** Prints what `respond` returns, or what it throws as a sentence on standard error. */
export function answerWith(respond: () => Output | Promise<Output>): void {
  // The reader, such as `head`, has what it wanted.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => (error.code === "EPIPE" ? process.exit() : fail(error)));
  Promise.resolve().then(respond).then(print, fail);
}

function print(output: Output): void {
  if (output === undefined) return;
  const { stdout } = process;
  const inColour = stdout.isTTY && stdout.hasColors() && !/^[{[]/.test(output);
  // Left to itself, Node would wait for V8 to finish optimising code that will not run again.
  stdout.write(`${inColour ? coloured(output) : output}\n`, (error) => error || process.exit());
}

function fail(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  const expected = error instanceof UserError || (error instanceof Error && "syscall" in error);
  const advice = expected ? "" : " This is a fault in afteraction; AFTERACTION_DEBUG=1 shows where.";
  console.error(`afteraction: ${clean(message)}${advice}`);
  if (process.env.AFTERACTION_DEBUG && error instanceof Error) console.error(error.stack);
  process.exitCode = 1;
}
