import { type Dialect, type Segment, segmentsOf } from "./segments.ts";

/** The arguments that a segment gives to afteraction, or undefined when it runs something else. */
export function launcherArgs({ program, args }: Segment): string[] | undefined {
  if (program === "afteraction") return args;
  const script = args.findIndex((arg) => !arg.startsWith("-"));
  const runsLauncher =
    /^(?:node|npx|tsx)(?:\.exe)?$/.test(program) && /(?:^|[\\/])afteraction$/.test(args[script] ?? "");
  return runsLauncher ? args.slice(script + 1) : undefined;
}

export function runsAfteraction(command: string, dialect?: Dialect): boolean {
  return command.includes("afteraction") && segmentsOf(command, dialect).some(launcherArgs);
}
