import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

const HANG_MS = 110_000;

/** Runs a program without blocking this process, whose servers the program may be calling. */
export async function execute(program: string, args: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"], timeout: HANG_MS });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status: status as number | null, stdout, stderr };
}
