import { homedir } from "node:os";

/** What a command knows of the machine it runs on. It is passed in, so that a test can make one up. */
export interface Host {
  cwd: string;
  home: string;
  env: Record<string, string | undefined>;
  now: number;
}

export function currentHost(): Host {
  return { cwd: process.cwd(), home: homedir(), env: process.env, now: Date.now() };
}

/** The path with a leading `~` replaced, as a shell would. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}
