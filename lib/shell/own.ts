// Recognises calls to afteraction itself.
import { argumentsOf } from "./arguments.ts";
import { isPlumbing } from "./roles.ts";
import { programName } from "./segment.ts";
import { type Dialect, type Segment, segmentsOf } from "./segments.ts";

const LAUNCHER = /^afteraction(?:\.(?:[cm]?js|ps1))?$/i;

/** The arguments that a segment gives to afteraction, or undefined when it runs something else. */
export function launcherArgs(segment: Segment): string[] | undefined {
  const { program, args } = segment;
  if (LAUNCHER.test(program)) return args;
  const { row, task, operands } = argumentsOf(segment);
  // Any first operand of an interpreter counts, since an option that is not known must not hide a call from the gate.
  const script = row.roles.includes("interpreter") ? operands[0] : row.tasks?.run ? task : undefined;
  if (script === undefined || !LAUNCHER.test(programName(script))) return undefined;
  const at = args.indexOf(script);
  return args.slice(args[at + 1] === "--" ? at + 2 : at + 1);
}

/** Whether a command line does nothing but call afteraction, feed it and trim what it prints. */
export function runsAfteraction(command: string, dialect?: Dialect): boolean {
  if (!/afteraction/i.test(command)) return false;
  const segments = segmentsOf(command, dialect);
  const servesLauncher = (segment: Segment): boolean =>
    isPlumbing(segment) || (segment.program === "cat" && (segment.after === "|" || segment.input !== undefined));
  return segments.some(launcherArgs) && segments.every((segment) => launcherArgs(segment) || servesLauncher(segment));
}
