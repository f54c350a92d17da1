import { isPlumbing } from "./roles.ts";
import { programName } from "./segment.ts";
import { type Dialect, type Segment, segmentsOf } from "./segments.ts";

const LAUNCHER = /^afteraction(?:\.(?:[cm]?js|ps1))?$/i;
/** Programs that run a script or a package's program given by name. */
const RUNS_SCRIPTS = /^(?:node|nodejs|tsx|bun|deno|npm|pnpm|yarn|(?:ba|z|da)?sh|pwsh|powershell|Start-Process)$/i;
/** The words that can stand between such a program and its script: `node -r ./hook.js`, `deno run`. */
const TAKES_VALUE = /^(?:-r|--require|--import|--loader|--env-file|--cwd|-C|--dir|--prefix|-ExecutionPolicy)$/;

/** The arguments that a segment gives to afteraction, or undefined when it runs something else. */
export function launcherArgs({ program, args }: Segment): string[] | undefined {
  if (LAUNCHER.test(program)) return args;
  if (!RUNS_SCRIPTS.test(program)) return undefined;
  const script = args.findIndex(
    (arg, at) => !arg.startsWith("-") && arg !== "run" && !TAKES_VALUE.test(args[at - 1] ?? ""),
  );
  if (!LAUNCHER.test(programName(args[script] ?? ""))) return undefined;
  return args.slice(args[script + 1] === "--" ? script + 2 : script + 1);
}

/** Whether a command line does nothing but call afteraction, feed it and trim what it prints. */
export function runsAfteraction(command: string, dialect?: Dialect): boolean {
  if (!/afteraction/i.test(command)) return false;
  const segments = segmentsOf(command, dialect);
  const servesLauncher = (segment: Segment): boolean =>
    isPlumbing(segment) || (segment.program === "cat" && (segment.after === "|" || segment.input !== undefined));
  return segments.some(launcherArgs) && segments.every((segment) => launcherArgs(segment) || servesLauncher(segment));
}
