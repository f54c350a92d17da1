// What a segment does, in a form that is the same however it is spelled: `python3 -m pytest -q` is `pytest`.
import { remembering } from "../text/remember.ts";
import { type Invocation, programName, wordSet } from "./segment.ts";

export interface Action {
  /** The program with its subcommand, task or script: `git commit`, `npm test`, `python seed.py`. */
  name: string;
  program: string;
  /** Its subcommand or task, if it has them. */
  verb?: string;
  /** The rest of its arguments that are neither options nor their values. */
  operands: string[];
}

/** Options that take the next word as their value, where that would be mistaken for a subcommand or a file. */
const VALUED_OPTIONS = new Map(
  Object.entries({
    git: "-C -c --git-dir --work-tree -m -F -n",
    gh: "-R --repo --json --jq -q -f -F -X -H --title --body --limit",
    go: "-C -tags -run -timeout -count -p -parallel -o -bench -ldflags -coverprofile -skip",
    cargo: "-p --package --features -F --manifest-path --target --test --bin -j -D -W -A",
    npm: "-w --workspace --prefix -t",
    pnpm: "-C --dir -F --filter -t",
    yarn: "--cwd -t",
    bun: "--cwd -F --filter -t --timeout",
    make: "-C -f",
    turbo: "-F --filter",
    just: "-f -d",
    mise: "-C -E",
    mvn: "-f -pl -P -s -T",
    gradle: "-p -x --tests",
    dotnet: "-c --configuration -v --verbosity -f --framework --filter --logger",
    mix: "--only --exclude --include --seed --max-failures",
    pytest: "-k -m -n -p -c -o -W --tb --maxfail --cov --timeout --ignore --deselect",
    python: "-W -X",
    powershell: "-ExecutionPolicy",
    pwsh: "-ExecutionPolicy",
    node: "-r --require --import --loader --env-file",
    jest: "-t -c --config",
    vitest: "-t -c --config --reporter --project",
    tsc: "-p --project",
    eslint: "-c --config --ext --max-warnings -f --format",
    docker: "-f -H --context",
    kubectl: "-n --namespace --context -o",
    head: "-n -c",
    tail: "-n -c",
    grep: "-A -B -C -m --include --exclude",
    rg: "-A -B -C -m -g --glob -t --type",
  }).map(([program, options]) => [program, wordSet(options)]),
);

/** They run a task that the project defines, with or without the word `run`. */
export const TASK_RUNNERS = wordSet(`
  npm pnpm yarn bun deno make just task mise rake composer turbo nx lerna hatch poe invoke tox nox sail`);

const WITH_SUBCOMMANDS = wordSet(`
  git go cargo mix dotnet mvn gradle sbt swift zig bazel rails bundle gem pip uv poetry conda brew apt apt-get
  terraform helm systemctl ruff biome golangci-lint vitest playwright cypress next vite astro ng nuxt prisma flutter dart
  rustup winget choco cmake`);
const WITH_NESTED_SUBCOMMANDS = wordSet("gh glab docker podman kubectl aws gcloud az");
const NESTED_SUBCOMMANDS = /^(?:git (?:stash|worktree|submodule)|go mod|uv (?:pip|tool)|dotnet ef)$/;
export const INTERPRETERS = wordSet("python node tsx ts-node ruby php perl elixir java bash sh zsh pwsh powershell");

const SAME_PROGRAM: [RegExp, string][] = [
  [/^(?:python[\d.]*|py)$/, "python"],
  [/^pip[\d.]*$/, "pip"],
  [/^py\.test$/, "pytest"],
  [/^(mvn|gradle)w$/, "$1"],
  [/^gmake$/, "make"],
  [/^[ef]grep$/, "grep"],
];

/** The arguments that are neither options nor, as far as is known, their values. */
export function operandsOf({ program, args }: Invocation): string[] {
  const valued = VALUED_OPTIONS.get(program);
  return args.filter((arg, at) => !arg.startsWith("-") && !valued?.has(args[at - 1] ?? ""));
}

export const actionOf = remembering(describe);

function describe(invocation: Invocation): Action {
  const { args } = invocation;
  const alias = SAME_PROGRAM.find(([pattern]) => pattern.test(invocation.program));
  const program = alias ? invocation.program.replace(...alias) : invocation.program;
  // `node --run lint` is `npm run lint`.
  if (program === "node" && args[0] === "--run") return describe({ program: "npm", args: args.slice(1) });
  const moduleAt = program === "python" ? args.indexOf("-m") + 1 : 0;
  if (moduleAt && args.slice(0, moduleAt).every((arg) => arg.startsWith("-"))) {
    return describe({ program: args[moduleAt] ?? "", args: args.slice(moduleAt + 1) });
  }
  const operands = operandsOf({ program, args }).filter((word) => !(program === "cargo" && word.startsWith("+")));
  const verb = verbOf(program, args, operands);
  return { name: verb ? `${program} ${verb}` : program, program, verb, operands };
}

/** Takes the verb's words off the operands. */
function verbOf(program: string, args: string[], operands: string[]): string | undefined {
  if (TASK_RUNNERS.has(program)) {
    if (operands[0] === "workspace") operands.splice(0, 2);
    if (/^(?:turbo|nx|lerna|artisan)$/.test(operands[0] ?? "")) operands.shift();
    if (/^(?:run|run-script|task)$/.test(operands[0] ?? "")) operands.shift();
    return operands.shift();
  }
  if (NESTED_SUBCOMMANDS.test(`${program} ${operands[0]}`)) return operands.splice(0, 2).join(" ");
  if (WITH_SUBCOMMANDS.has(program)) return operands.shift();
  if (WITH_NESTED_SUBCOMMANDS.has(program)) return operands.splice(0, operands[0] === "api" ? 1 : 2).join(" ");
  if (!INTERPRETERS.has(program)) return undefined;
  if (args.includes("--test")) return "--test";
  const options = args.slice(0, args.indexOf(operands[0] ?? ""));
  const inline = options.some((option) => /^(?:-[cepr]?|--eval)$/.test(option));
  return inline || operands.length === 0 ? undefined : programName(operands.shift() ?? "");
}
