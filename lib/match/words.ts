// Tells a command's flags from its other words, as far as a guard needs to.
import type { Invocation } from "../shell/segments.ts";

const WORKSPACE_OPTIONS = "-C --dir --cwd --prefix -F --filter --workspace";

/**
 * The flags whose value is the next word, by program: `git -C api commit` is a commit, and `-m "-n"` is no `-n`.
 * Only flags that always take one belong here, since a wrong row hides a word from every stored guard.
 */
const TAKE_A_VALUE = new Map(
  Object.entries({
    git: "-C -c --git-dir --work-tree -m --message -F --file --grep --author",
    gh: "-R --repo -t --title -b --body",
    npm: `${WORKSPACE_OPTIONS} -w`,
    npx: `${WORKSPACE_OPTIONS} -p --package`,
    pnpm: WORKSPACE_OPTIONS,
    yarn: WORKSPACE_OPTIONS,
    bun: WORKSPACE_OPTIONS,
    uv: "--directory --project --python --with",
    poetry: "-C --directory",
    cargo: "-C -Z --manifest-path --config -p --package",
    go: "-C -o",
    make: "-C --directory -f --file",
    mvn: "-f --file -pl -P",
    docker: "-H --host --context --file --env-file --profile --project-name",
    kubectl: "-n --namespace --context --kubeconfig",
    helm: "-n --namespace --kube-context",
    aws: "--profile --region",
    sudo: "-u --user",
    grep: "-e --regexp",
    rg: "-e --regexp",
  }).map(([program, flags]) => [program, flags.split(" ")]),
);

/** Their long flags have one dash, so `-run` is not `-r -u -n`. Verb-Noun is a PowerShell command. */
const NO_CLUSTERS =
  /^(?:go|find|java|javac|mvn|terraform|xcodebuild|dotnet|ffmpeg|openssl|gcc|clang|[A-Z]\w+-[A-Z]\w+)$/;
const CLUSTER = /^-[A-Za-z]{2,8}$/;

export interface Words {
  operands: string[];
  /** Each flag in every spelling that a guard may use: `--env prod` is `--env` and `--env=prod`, `-rf` also `-r`. */
  flags: string[];
}

export function wordsOf({ program, args }: Invocation): Words {
  const takeAValue = TAKE_A_VALUE.get(program) ?? [];
  const words: Words = { operands: [], flags: [] };
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    // `cargo +nightly test` is `cargo test`.
    if (arg === "--" || (program === "cargo" && arg.startsWith("+"))) continue;
    if (!/^-\S/.test(arg)) {
      words.operands.push(arg);
      continue;
    }
    const [name = arg] = arg.split("=", 1);
    const letters = NO_CLUSTERS.test(program) ? [] : lettersOf(arg);
    words.flags.push(name, name === arg && at + 1 < args.length ? `${arg}=${args[at + 1]}` : arg, ...letters);
    if (takeAValue.includes(arg) || takeAValue.includes(letters.at(-1) ?? "")) at++;
  }
  return words;
}

/** `-r` and `-f` for `-rf`; nothing for a flag that is no cluster. */
export function lettersOf(flag: string): string[] {
  return CLUSTER.test(flag) ? [...flag.slice(1)].map((letter) => `-${letter}`) : [];
}
