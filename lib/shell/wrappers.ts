// Programs that only run another program, given as their arguments or as a script.
import { type Dialect, type Invocation, programName, type Segment } from "./segment.ts";

interface Wrapper {
  /** The subcommands that make it a wrapper, if it is not always one. */
  when?: string[];
  /** Words of its own that may come first. */
  maybe?: string;
  /** Its options that take the next word as their value. */
  valued?: string;
  /** How many words of its own stand before the command. */
  operands?: number;
  /** The command starts only after `--`. */
  dashes?: boolean;
  /** With one of these options it runs nothing. */
  unless?: string;
}

const NODE_OPTIONS = "-p --package -C --dir -F --filter -w --workspace --prefix --cwd";
/** `docker run` is left out: what follows an image is as often arguments to its entry point. */
const IN_CONTAINER: Wrapper = {
  when: ["exec"],
  valued: "-e -f -p -u -v -w --entrypoint --env --env-file --file --name --profile --user --volume --workdir",
  operands: 1,
};

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    env: { valued: "-u --unset -C --chdir" },
    "cross-env": {},
    dotenv: { dashes: true },
    sudo: { valued: "-u -g -h -p -C -D --user --group" },
    doas: { valued: "-u" },
    time: { valued: "-f -o" },
    timeout: { valued: "-k -s --kill-after --signal", operands: 1 },
    gtimeout: { valued: "-k -s --kill-after --signal", operands: 1 },
    nice: { valued: "-n" },
    nohup: {},
    setsid: {},
    caffeinate: { valued: "-t -w" },
    stdbuf: { valued: "-i -o -e" },
    flock: { valued: "-w -E", operands: 1 },
    "xvfb-run": { valued: "-n -s" },
    command: { unless: "-v -V" },
    builtin: {},
    exec: { valued: "-a" },
    xargs: { valued: "-I -n -P -L -d -a -s -E" },
    npx: { valued: NODE_OPTIONS },
    pnpx: {},
    bunx: { valued: NODE_OPTIONS },
    corepack: { unless: "--version" },
    npm: { when: ["exec", "x"], valued: NODE_OPTIONS },
    pnpm: { when: ["exec", "dlx"], valued: "--package -C --dir -F --filter" },
    yarn: { when: ["exec", "dlx"], valued: NODE_OPTIONS },
    bun: { when: ["x"], valued: NODE_OPTIONS },
    uv: { when: ["run"], valued: "--with --python -p --project --directory --extra --group --package --env-file" },
    uvx: { valued: "--with --from --python -p" },
    poetry: { when: ["run"], valued: "-C --directory" },
    pipenv: { when: ["run"] },
    pipx: { when: ["run"], valued: "--spec" },
    pdm: { when: ["run"] },
    conda: { when: ["run"], valued: "-n --name -p --prefix" },
    micromamba: { when: ["run"], valued: "-n --name -p --prefix" },
    bundle: { when: ["exec"] },
    rbenv: { when: ["exec"] },
    fnm: { when: ["exec"], valued: "--using" },
    asdf: { when: ["exec"] },
    composer: { when: ["exec"] },
    direnv: { when: ["exec"], operands: 1 },
    mise: { when: ["exec", "x"], dashes: true },
    docker: IN_CONTAINER,
    "docker-compose": { ...IN_CONTAINER, maybe: "compose", when: ["exec", "run"] },
    podman: IN_CONTAINER,
    kubectl: { when: ["exec"], valued: "-n --namespace --context", dashes: true },
    ddev: { when: ["exec"], valued: "-s -d" },
    rtk: { maybe: "proxy test err summary" },
  }),
);

const SHELLS = /^(?:ba|z|da|k|a)?sh$/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** The command that a wrapper runs, or undefined when the segment is no wrapper. */
export function unwrap(segment: Segment): Segment | undefined {
  const isCompose = segment.program === "docker" && segment.args[0] === "compose";
  const wrapper = WRAPPERS.get(isCompose ? "docker-compose" : segment.program);
  const start = wrapper && commandStart(wrapper, segment.args);
  if (start === undefined) return undefined;
  const [path = "", ...args] = segment.args.slice(start);
  return {
    ...segment,
    // `npx prettier@3` runs `prettier`.
    program: programName(path).replace(/(?<=.)@[\w.^~-]*$/, ""),
    path,
    args,
    wrappers: [...segment.wrappers, { program: segment.program, args: segment.args }],
    env: [...segment.env, ...segment.args.slice(0, start).filter((arg) => ASSIGNMENT.test(arg))],
  };
}

function commandStart(wrapper: Wrapper, args: string[]): number | undefined {
  const { when, maybe, valued = "", operands = 0, dashes, unless } = wrapper;
  if (unless?.split(" ").includes(args[0] ?? "")) return undefined;
  const takesValue = valued.split(" ");
  let subcommands = when;
  let ownWords = operands;
  let waitsForDashes = dashes;
  for (let at = maybe?.split(" ").includes(args[0] ?? "") ? 1 : 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (arg === "--") waitsForDashes = false;
    else if (arg.startsWith("-")) at += takesValue.includes(arg) ? 1 : 0;
    else if (subcommands && !subcommands.includes(arg)) return undefined;
    else if (subcommands) subcommands = undefined;
    else if (!waitsForDashes && !ASSIGNMENT.test(arg) && ownWords-- === 0) return at;
  }
  return undefined;
}

/** The command line that a shell is asked to run, as in `bash -lc '…'`. */
export function scriptOf({ program, args, input }: Invocation & Pick<Segment, "input">): [string, Dialect] | undefined {
  if (program === "eval") return [args.join(" "), "bash"];
  if (SHELLS.test(program)) {
    const flag = args.findIndex((arg) => /^-[A-Za-z]{1,8}$/.test(arg) && arg.includes("c"));
    const fromInput = args.every((arg) => arg.startsWith("-")) ? input : undefined;
    const script = flag < 0 ? fromInput : args.slice(flag + 1).find((arg) => !arg.startsWith("-"));
    return script === undefined ? undefined : [script, "bash"];
  }
  if (!/^(?:pwsh|powershell|cmd|iex|invoke-expression)$/i.test(program)) return undefined;
  const flag = args.findIndex((arg) => /^(?:-c|-command|\/{1,2}c)$/i.test(arg));
  return flag < 0 && !/^i/i.test(program) ? undefined : [args.slice(flag + 1).join(" "), "powershell"];
}
