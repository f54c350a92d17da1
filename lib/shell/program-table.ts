// All that afteraction knows about particular programs. `program-row.ts` explains the columns.
import type { Row, Section } from "./program-row.ts";

const SHELL_BUILTINS: Section = {
  rows: {
    cd: { roles: ["setup", "environment", "cd"] },
    pushd: { roles: ["setup", "environment", "pushd"] },
    popd: { roles: ["setup", "popd"] },
    "export, unset": { roles: ["setup", "environment"] },
    "source, .": { roles: ["setup", "environment", "runsFile"] },
    "set, true, :, wait, exit, pwd, date, clear, trap, local, read, continue, break, disown": { roles: ["setup"] },
    echo: { roles: ["setup", "echo", "text"] },
    printf: { roles: ["setup", "text"] },
    sleep: { roles: ["setup", "sleep"] },
    "test, [, [[, hash": { roles: ["question"] },
    type: { roles: ["question", "reader"] },
    command: { roles: ["question", "everyday"], wraps: { unless: "-v -V" } },
    exec: { roles: ["everyday"], valued: "-a", wraps: {} },
    eval: { evaluates: { sameShell: true } },
    "bash, sh, zsh, dash, ksh, ash, fish": { roles: ["shell", "interpreter", "opaque", "everyday"], valued: "-o -O" },
  },
};

const FILES_AND_PROCESSES: Section = {
  rows: {
    cat: { roles: ["filter", "reader", "text"] },
    "head, tail": { roles: ["filter", "reader"], valued: "-n -c" },
    "less, nl": { roles: ["filter", "reader"] },
    bat: { roles: ["viewer", "reader"] },
    "cut, sort": { roles: ["filter"], attached: "-d -k -t -o" },
    "uniq, wc, tr, more, column, fold, paste, tac, base64, json.tool, xcpretty, xcbeautify": { roles: ["filter"] },
    "awk, jq, yq": { roles: ["filter", "text"] },
    tee: { roles: ["filter", "tee"] },
    sed: {
      variants: "gsed",
      attached: "-i -e -f",
      roles: ["filter", "reader", "text"],
      edits: { inPlace: /^(?:-[bnrsuzE]{0,4}i|--in-place)/, script: /^(?:-[bnrsuzE]{0,4}[ef]|--expression|--file\b)/ },
    },
    perl: {
      attached: "-i -I -M -m -F",
      roles: ["interpreter", "opaque"],
      edits: { inPlace: /^-[\dalnpsw]{0,8}i/, script: /^-[\dalnpsw]{0,8}[eE]/ },
    },
    grep: {
      variants: "egrep, fgrep, ggrep",
      attached: "-f -d -D",
      job: "search",
      roles: ["filter", "question", "search"],
      valued: "-A -B -C -m -e --regexp --include --exclude",
      synonyms: "-r -R --recursive, -P --perl-regexp",
    },
    rg: {
      job: "search",
      roles: ["filter", "question", "search"],
      valued: "-A -B -C -m -e --regexp -g --glob -t --type",
    },
    findstr: { roles: ["filter", "question", "search"] },
    ls: { roles: ["viewer", "question", "lister"] },
    tree: { roles: ["viewer", "lister"] },
    find: { job: "find", roles: ["viewer", "lister", "feeder"], oneDash: true, executes: "-exec -execdir -ok -okdir" },
    fd: { job: "find", roles: ["viewer", "lister", "feeder"], executes: "-x --exec -X --exec-batch" },
    "file, du, df, comm, xxd, od, strings, ps, basename, dirname, realpath, readlink": { roles: ["viewer"] },
    "journalctl, dmesg": { roles: ["viewer"] },
    "stat, diff, cmp, printenv": { roles: ["viewer", "question"] },
    "ag, which, whereis, where, pgrep, pkill, killall, lsof, ping, nc, nslookup, pg_isready": { roles: ["question"] },
    rm: { roles: ["remover"], synonyms: "-r -R --recursive, -f --force" },
    "cp, mv, patch": { roles: ["swapsFiles"] },
    "mkdir, touch, rimraf, shx, cpx, copyfiles, ln": { roles: ["housekeeping"] },
    "chmod, chown": { roles: ["housekeeping"], synonyms: "-R --recursive" },
    ssh: { roles: ["opaque"], attached: "-o -i -p -l -F -J -L -R" },
    "tmux, act": { roles: ["opaque"] },
    "scp, rsync": { attached: "-e" },
    tar: { attached: "-C" },
    "mysql, mysqldump, mariadb": { attached: "-u -p -h -P -D -e" },
    curl: {
      roles: ["opaque", "triesOut"],
      attached: "-X -H -d -o -u -A -F -T -b -c -e -w -x",
      synonyms: "-k --insecure, -X --request",
    },
    psql: { roles: ["carriesOn"], attached: "-U -d -h -p -c -f -v" },
    "ffmpeg, openssl": { oneDash: true },
    "brew, apt, apt-get, winget, choco, systemctl": { subcommands: 1 },
    "brew list, systemctl status, systemctl is-active, systemctl is-enabled, systemctl is-failed": {
      roles: ["question"],
    },
  },
};

const WRAPPERS: Section = {
  rows: {
    env: { roles: ["everyday"], valued: "-u --unset -C --chdir", wraps: {}, evaluates: { option: "-S" } },
    sudo: { roles: ["everyday"], valued: "-u -g -h -p -C -D --user --group --chdir", wraps: { unless: "-l" } },
    "doas, gsudo": { valued: "-u", wraps: {} },
    "su, runuser": { evaluates: { option: "-c --command" } },
    time: { roles: ["everyday"], valued: "-f -o", wraps: {} },
    timeout: {
      variants: "gtimeout",
      roles: ["timeLimit", "everyday"],
      valued: "-k -s --kill-after --signal",
      wraps: { operands: 1 },
    },
    "builtin, noglob, nohup, setsid, chronic, unbuffer, busybox, winpty, cross-env": { wraps: {} },
    "nice, ionice": { valued: "-n -c", wraps: {} },
    taskset: { wraps: { operands: 1, unless: "-p" } },
    caffeinate: { valued: "-t -w", wraps: {} },
    "arch, xcrun": { oneDash: true, valued: "-arch -sdk --sdk", wraps: { unless: "-f --find" } },
    wsl: { valued: "-d --distribution -u --user --cd", wraps: { unless: "--install --unregister --terminate -t -s" } },
    stdbuf: { valued: "-i -o -e", wraps: {} },
    strace: { valued: "-e -o -p -s", wraps: {} },
    flock: { valued: "-w -E", wraps: { operands: 1 }, evaluates: { option: "-c" } },
    "xvfb-run": { valued: "-n -s", wraps: {} },
    xargs: { roles: ["feeder", "everyday"], valued: "-I -n -P -L -d -a -s -E --max-args --max-procs", wraps: {} },
    watch: { valued: "-n --interval", evaluates: {} },
    parallel: { roles: ["feeder"], valued: "-j --jobs -n -N -I", evaluates: {} },
    "dotenv, op run, doppler run, infisical run, aws-vault exec": { wraps: { after: "--" } },
    "direnv exec": { wraps: { operands: 1 } },
    "asdf exec, rtk, rtk proxy, rtk test, rtk err, rtk summary": { wraps: {} },
    "nix, devbox": { roles: ["opaque"] },
    "nix develop, nix shell": { wraps: { after: "-c --command" } },
    "nix-shell": { evaluates: { option: "--run --command" } },
    "devbox run": { wraps: { after: "--" } },
  },
};

const WRITES_FILE = "-Path -LiteralPath -FilePath -Value -InputObject -Encoding -ErrorAction";
const MOVES = "-Path -LiteralPath -StackName -ErrorAction";

const WINDOWS: Section = {
  rows: {
    pwsh: {
      variants: "powershell",
      roles: ["interpreter", "opaque", "everyday"],
      oneDash: true,
      valued: "-ExecutionPolicy -WorkingDirectory",
      evaluates: { option: "-c -Command", dialect: "powershell" },
    },
    // Its syntax is close enough to PowerShell's to find the commands. Git Bash needs the slash doubled.
    cmd: { evaluates: { option: "/c //c /k //k", dialect: "powershell" } },
    "Invoke-Expression": { aliases: "iex", evaluates: { dialect: "powershell", sameShell: true } },
    "Start-Process": { powershell: "start, saps", valued: "-FilePath -ArgumentList -WorkingDirectory -Verb" },
    "Set-Location": { powershell: "cd, chdir, sl", roles: ["setup", "environment", "cd"], valued: MOVES },
    "Push-Location": { powershell: "pushd", roles: ["setup", "environment", "pushd"], valued: MOVES },
    "Pop-Location": { powershell: "popd", roles: ["setup", "popd"] },
    "Write-Output": { powershell: "echo, write", roles: ["setup", "echo", "text"] },
    "Write-Host": { roles: ["setup", "echo"] },
    "Start-Sleep": { powershell: "sleep", roles: ["setup", "sleep"] },
    "Get-Content": { powershell: "cat, gc, type", roles: ["viewer", "reader", "text"] },
    "Get-ChildItem": { powershell: "ls, dir, gci", roles: ["viewer", "lister"] },
    dir: { roles: ["viewer", "lister"] },
    "Get-Item": { powershell: "gi", roles: ["viewer"] },
    "Get-Command, Get-Process, Get-Service, Test-Path": { roles: ["question"] },
    "Select-Object": { powershell: "select", roles: ["filter"] },
    "Select-String": { powershell: "sls", roles: ["filter"] },
    "Where-Object, ForEach-Object, Sort-Object, Measure-Object, ConvertFrom-Json": { roles: ["filter"] },
    "Out-String, Out-Null, Out-Host, Format-Table, Format-List": { roles: ["filter"] },
    "Tee-Object": { powershell: "tee", roles: ["filter", "tee"], valued: `${WRITES_FILE} -Variable` },
    "Set-Content, Add-Content, Out-File": { roles: ["tee"], valued: WRITES_FILE },
    "Remove-Item": { powershell: "rm, del, erase, rd, ri, rmdir", roles: ["remover"], valued: "-Path -LiteralPath" },
    "Copy-Item": { powershell: "cp, copy, cpi", roles: ["swapsFiles"] },
    "Move-Item": { powershell: "mv, move, mi", roles: ["swapsFiles"] },
    "Stop-Process": { powershell: "kill, spps" },
    "Invoke-Pester": {
      check: "tests",
      fails: /Tests Passed: \d+, Failed: [1-9]/,
      passes: /Tests Passed: \d+, Failed: 0/,
    },
    "Invoke-ScriptAnalyzer": { check: "lint" },
  },
};

const MESSAGE = "-m --message -F --file";

const VERSION_CONTROL: Section = {
  rows: {
    git: { subcommands: 1, leading: "-C -c --git-dir --work-tree --namespace", valued: "--grep --author" },
    "git add": { roles: ["changesCheckout"], synonyms: "-A --all, -f --force, -u --update" },
    "git commit": {
      roles: ["changesCheckout", "hooked", "milestone"],
      valued: `${MESSAGE} -C -c -t`,
      attached: "-u -S",
      synonyms: "-n --no-verify, -a --all, -m --message, -s --signoff",
    },
    "git push": {
      roles: ["hooked", "milestone"],
      valued: "-o --push-option",
      synonyms: "-f --force, -n --dry-run, -u --set-upstream, -d --delete",
    },
    "git merge": { roles: ["changesCheckout", "hooked", "integrates"], valued: `${MESSAGE} -s -X`, attached: "-S" },
    "git rebase, git pull": {
      roles: ["changesCheckout", "hooked", "integrates"],
      valued: "-s -X",
      attached: "-S -x -C",
    },
    "git cherry-pick": { roles: ["hooked", "integrates"], valued: "-m", attached: "-S -X" },
    "git am": { roles: ["hooked"] },
    "git checkout, git switch": {
      job: "switch branch",
      attached: "-b -B -c -C",
      roles: ["changesCheckout", "swapsFiles"],
      synonyms: "-f --force",
    },
    "git restore, git reset": { roles: ["changesCheckout", "swapsFiles"] },
    "git revert, git apply": { roles: ["swapsFiles"] },
    "git stash": { subcommands: 1, roles: ["changesCheckout", "swapsFiles"], valued: "-m --message" },
    "git stash list, git stash show, git worktree list": { roles: ["viewer"] },
    "git stash drop, git stash clear": { roles: [] },
    "git worktree": { subcommands: 1, roles: ["swapsFiles"] },
    "git submodule": { subcommands: 1 },
    "git tag, git notes": { valued: MESSAGE, attached: "-u" },
    "git branch": { attached: "-u", synonyms: "-d --delete, -f --force" },
    "git clean": { valued: "-e --exclude", synonyms: "-f --force, -n --dry-run" },
    "git rm": { roles: ["remover"] },
    "git log, git reflog": { roles: ["viewer"], valued: "-n", attached: "-S -G -L -U" },
    "git status, git diff, git show, git blame, git ls-files, git ls-tree": {
      roles: ["viewer"],
      attached: "-u -S -G -L -U",
    },
    "git grep": { roles: ["viewer", "question"] },
    "git check-ignore, git fsck, git check-ref-format, git rev-parse, git show-ref": { roles: ["question"] },
    "git merge-base, git ls-remote, git cat-file, git describe": { roles: ["question"] },
    "gh, glab": { subcommands: 2, valued: "-R --repo -t --title -b --body --json? -q --jq --limit" },
    "gh api, glab api": { subcommands: 0, valued: "-f -F -X -H", synonyms: "-X --method" },
    "gh pr create, gh pr edit, glab mr create, glab mr update": { job: "pull request", valued: "-F -H -B" },
    "gh pr view, gh pr checks, gh run watch": { roles: ["question", "remoteCi"] },
    "gh run, glab ci": { roles: ["remoteCi"] },
    "gh auth status": { roles: ["question"] },
  },
};

const IN_CONTAINER: Row = {
  valued: "-e -p -u -v -w --entrypoint --env --env-file --name --user --volume --workdir",
  wraps: { operands: 1 },
};

const INFRASTRUCTURE: Section = {
  rows: {
    "docker, podman": {
      job: "containers",
      roles: ["opaque"],
      subcommands: 1,
      leading: "-H --host -c --context",
      valued: "--file --env-file",
    },
    "docker container, docker image, docker volume, docker network": { subcommands: 1 },
    "docker system, docker builder, docker buildx, docker context": { subcommands: 1 },
    "docker compose": {
      variants: "docker-compose",
      job: "containers",
      subcommands: 1,
      leading: "-f --file -p --project-name --project-directory --profile --progress",
    },
    "docker compose down": { synonyms: "-v --volumes" },
    // No wrapper: what follows an image is as often arguments to its entry point.
    "docker run": { aliases: "docker container run", valued: IN_CONTAINER.valued },
    "docker exec": { ...IN_CONTAINER, aliases: "docker container exec" },
    "podman exec, docker compose exec, docker compose run": IN_CONTAINER,
    "docker build": {
      aliases: "docker image build, docker buildx build",
      check: "build",
      valued: "-f --file -t --tag --target --build-arg --platform",
      selects: "--target",
    },
    "docker rm": { aliases: "docker container rm", synonyms: "-f --force, -v --volumes" },
    "docker rmi": { aliases: "docker image rm", synonyms: "-f --force" },
    "docker ps": { aliases: "docker container ls" },
    kubectl: {
      roles: ["opaque"],
      subcommands: 2,
      attached: "-l -c",
      valued: "-n --namespace --context --cluster --kubeconfig -o",
      synonyms: "-n --namespace, -A --all-namespaces",
    },
    "kubectl exec": { subcommands: 0, wraps: { after: "--" } },
    "kubectl rollout status, kubectl wait": { roles: ["question"] },
    "ddev exec": { valued: "-s -d", wraps: {} },
    helm: { subcommands: 1, valued: "-n --namespace --kube-context", synonyms: "-n --namespace" },
    "terraform, tofu": { subcommands: 1, oneDash: true },
    aws: { subcommands: 2, valued: "--profile --region --output --endpoint-url" },
    "gcloud, az": { subcommands: 2 },
  },
};

const ANY_LANGUAGE: Section = {
  rows: {
    make: {
      variants: "gmake",
      roles: ["goals"],
      tasks: { from: "make", byDefault: "build" },
      valued: "-C --directory -f --file",
      attached: "-j -l -I -O",
    },
    just: { tasks: { from: "just" }, valued: "-f --justfile -d" },
    task: { tasks: { from: "taskfile" }, valued: "-d --dir -t --taskfile" },
    poe: { tasks: { from: "pyproject" } },
    invoke: { tasks: {} },
    mise: {
      tasks: { from: "mise", run: "run r", builtins: "exec install use ls list trust upgrade" },
      valued: "-C -E",
    },
    "mise exec": { aliases: "mise x", wraps: { after: "--" } },
    "turbo, nx, lerna": { tasks: { run: "run" }, valued: "-F --filter" },
    bazel: { subcommands: 1, roles: ["opaque"] },
    "bazel test, bats": { check: "tests" },
    "bazel build": { check: "build" },
    "pre-commit": { check: "lint", fails: /.{1,70}\.{5}Failed$/ },
    prettier: {
      roles: ["formatter"],
      check: "lint",
      fails: /\[warn\] Code style issues/,
      passes: /All matched files use/,
    },
    shellcheck: { check: "lint", fails: /In \S+ line \d+:$/ },
    "stylelint, markdownlint, markdownlint-cli2, yamllint, hadolint, actionlint, prek, lint-staged": { check: "lint" },
    "tflint, ansible-lint, helm lint, terraform validate, tofu validate, sqlfluff lint, buf lint": { check: "lint" },
    "terraform test, tofu test, buck2 test, pants test": { check: "tests" },
    "buck2 build, mkdocs build, sphinx-build": { check: "build" },
  },
};

const WORKSPACE = "-C --dir --cwd --prefix -F --filter --workspace --registry --loglevel";
const PACKAGE_COMMANDS =
  "install add remove update outdated audit list ls info why link unlink init create exec publish pack version rebuild";
const GLOBAL = "-g --global, -D --save-dev --dev";

const JAVASCRIPT: Section = {
  files: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  rows: {
    node: {
      aliases: "nodejs",
      roles: ["interpreter", "opaque", "triesOut"],
      valued: "-r --require --import --loader --env-file",
    },
    "tsx, ts-node": { roles: ["interpreter", "opaque"], valued: "-r --require --import --env-file" },
    "node --test, tsx --test": { check: "tests", fails: /[#ℹ] fail [1-9]|✖ failing tests/, passes: /[#ℹ] fail 0/ },
    npm: {
      job: "node packages",
      tasks: { from: "package", run: "run run-script", builtins: `${PACKAGE_COMMANDS} ci uninstall view config cache` },
      valued: `${WORKSPACE} -w -t?`,
      synonyms: GLOBAL,
    },
    "npm run": { aliases: "node --run" },
    "npm test": { aliases: "npm t, npm tst" },
    "npm install": { aliases: "npm i, npm add", job: "node install" },
    "npm uninstall": { aliases: "npm remove, npm rm, npm un" },
    "npm update": { aliases: "npm up, npm upgrade" },
    "npm ls": { aliases: "npm list", roles: ["question"] },
    pnpm: {
      job: "node packages",
      tasks: {
        from: "package",
        run: "run run-script",
        builtins: `${PACKAGE_COMMANDS} dlx view config store deploy prune`,
        runsPrograms: true,
      },
      valued: `${WORKSPACE} --package -t?`,
      synonyms: GLOBAL,
    },
    "pnpm test": { aliases: "pnpm t" },
    "pnpm install": { aliases: "pnpm i", job: "node install" },
    "pnpm remove": { aliases: "pnpm rm, pnpm uninstall" },
    "pnpm dlx": { aliases: "pnpx", job: "run package", valued: "--package", wraps: {} },
    yarn: {
      aliases: "yarnpkg",
      job: "node packages",
      tasks: {
        from: "package",
        run: "run",
        builtins: `${PACKAGE_COMMANDS} dlx npm upgrade config cache`,
        runsPrograms: true,
      },
      leading: "workspace",
      valued: `${WORKSPACE} -t?`,
      synonyms: GLOBAL,
    },
    bun: {
      job: "node packages",
      roles: ["runsFile"],
      tasks: { from: "package", run: "run", builtins: `${PACKAGE_COMMANDS} ci pm test build`, runsPrograms: true },
      valued: `${WORKSPACE} -t? --timeout`,
      synonyms: GLOBAL,
    },
    "bun install": { aliases: "bun i", job: "node install" },
    "bun test": { check: "tests", fails: /\(fail\) /, passes: /0 fail$/ },
    "npm ci, pnpm add, yarn install, yarn add, bun add, bun ci": { job: "node install" },
    "npm outdated, npm audit, pnpm ls, pnpm list, pnpm outdated, pnpm audit": { roles: ["question"] },
    "yarn list, yarn outdated, yarn audit": { roles: ["question"] },
    npx: {
      aliases: "npm exec, npm x",
      job: "run package",
      valued: `${WORKSPACE} -w -p --package`,
      wraps: {},
      evaluates: { option: "-c --call" },
    },
    bunx: { aliases: "bun x", job: "run package", valued: `${WORKSPACE} -p --package`, wraps: {} },
    "pnpm exec, yarn exec, yarn dlx": { valued: "-p --package", wraps: {} },
    "npm-run-all, run-s, run-p, concurrently": { roles: ["runsScripts"], valued: "-n --names -c --prefix-colors" },
    corepack: { wraps: { unless: "--version" } },
    "fnm exec, volta run": { valued: "--using --node", wraps: {} },
    "nvm exec": { wraps: { operands: 1 } },
    deno: {
      roles: ["runsFile"],
      tasks: { from: "deno", run: "task run", builtins: "install add remove info test check lint fmt" },
    },
    "deno test": { check: "tests", passes: /ok \| \d+ passed/ },
    "next, vite, astro, ng, nuxt, prisma, playwright, cypress, biome": { subcommands: 1 },

    jest: {
      job: "node tests",
      check: "tests",
      called: "jest",
      valued: "-t -c --config",
      fails: /● .{1,200} › |No tests found, exiting with code 1/,
    },
    vitest: {
      job: "node tests",
      check: "tests",
      called: "vitest",
      valued: "-t -c --config --reporter --project",
      fails: /No test files found/,
    },
    "vitest run, vitest watch, vitest related": {},
    mocha: { job: "node tests", check: "tests", called: "mocha" },
    "nyc, c8": { valued: "-r --reporter", wraps: {} },
    "ava, tap, uvu, jasmine, karma, wdio, testcafe, hardhat test, playwright test, cypress run, ng test": {
      check: "tests",
    },
    webpack: { check: "build", passes: /webpack .{0,40}compiled successfully/ },
    "rollup, esbuild, tsup, tsdown, parcel build, bun build, vite build, next build, nuxt build, astro build, ng build":
      { check: "build" },
    tsc: { check: "types", called: "tsc", valued: "-p --project" },
    "svelte-check": { check: "types", fails: /svelte-check found [1-9]/ },
    "tsgo, vue-tsc, flow check, nuxi typecheck, astro check, deno check": { check: "types" },
    eslint: {
      check: "lint",
      called: "eslint",
      valued: "-c --config --ext --max-warnings -f --format",
      fails: /✖ \d+ problems? \([1-9]|\d+:\d+ +error {2}|ESLint found too many warnings/,
      passes: /✖ \d+ problems? \(0 errors|✔ No ESLint/,
    },
    "biome check, biome lint, biome ci": {
      check: "lint",
      called: "biome",
      fails: /. Some (?:errors|warnings) were emitted/,
      passes: /Checked \d+ files? in /,
    },
    oxlint: { check: "lint", fails: /Found \d+ warnings? and [1-9]/, passes: /Found 0 warnings and 0/ },
    "xo, knip, next lint, ng lint, deno lint": { check: "lint" },
  },
};

const PYTHON: Section = {
  files: /\.pyi?$/,
  rows: {
    python: {
      variants: "python3, python2, py",
      job: "python",
      roles: ["interpreter", "opaque", "triesOut"],
      valued: "-W -X",
      attached: "-c",
      module: "-m",
    },
    "coverage run": { valued: "--source --rcfile", module: "-m" },
    pip: {
      aliases: "pip3, pip2",
      job: "python packages",
      subcommands: 1,
      leading: "--python --proxy --cache-dir",
      attached: "-r -c -i -t",
      synonyms: "-U --upgrade, -e --editable",
    },
    "pip show": { roles: ["question"] },
    uv: { job: "python packages", subcommands: 1, valued: "--directory --project --python --with" },
    "uv pip, uv tool": { subcommands: 1 },
    "uv run": { valued: "-p --extra --group --package --env-file --with-requirements --with-editable", wraps: {} },
    uvx: { aliases: "uv tool run", valued: "--with --from --python -p", wraps: {} },
    poetry: { job: "python packages", subcommands: 1, valued: "-C --directory" },
    "pipenv, pdm, conda": { job: "python packages", subcommands: 1 },
    "pip install, uv pip install, uv add, uv sync, poetry install, poetry add": { job: "python install" },
    "poetry run, pipenv run, pdm run, rye run, pyenv exec": { wraps: {} },
    "pipx run": { valued: "--spec", wraps: {} },
    "conda run, mamba run, micromamba run": { valued: "-n --name -p --prefix", wraps: {} },
    hatch: { tasks: { from: "pyproject", run: "run" } },

    pytest: {
      aliases: "py.test",
      check: "tests",
      called: "pytest",
      attached: "-r",
      passes: /[.sx]{1,200} +\[100%\]\s*$(?![\s\S])/,
      valued: "-k -m -n -p -c -o -W --tb --maxfail --cov? --timeout --ignore --deselect",
      fails:
        /ERROR (?:collecting |\S+\.py\b)|!+ Interrupted: \d+ errors? |\S+::\S+ (?:FAILED|ERROR)\b|E {3,}(?:assert |\w+Error: )|ERROR: (?:file or directory )?not found: /,
    },
    unittest: { check: "tests", called: "unittest" },
    "tox, nox": {
      check: "tests",
      tasks: { run: "run" },
      fails: /[\w.-]{1,40}: FAIL code \d|evaluation failed :\(/,
      passes: /congratulations :\)/,
    },
    "nose2, behave, manage.py test, django-admin test": { check: "tests" },
    "py_compile, compileall": { check: "build" },
    mypy: { check: "types", called: "mypy", passes: /Success: no issues/ },
    "pyright, basedpyright": { check: "types", called: "pyright", fails: /\S+:\d+:\d+ - error\b/ },
    "pyrefly, pytype": { check: "types" },
    ty: { check: "types", passes: /All checks passed/ },
    ruff: { subcommands: 1 },
    "ruff check": {
      check: "lint",
      called: "ruff",
      fails: /Found \d+ errors? \(\d+ fixed, [1-9]/,
      passes: /All checks passed/,
    },
    "flake8, pylint": { check: "lint", called: "flake8 pylint", fails: /\S+\.pyi?:\d+:\d+: [A-Z]+\d{3,4}\b/ },
    "black, isort": { roles: ["formatter"], check: "lint", fails: /[Ww]ould reformat|\d+ files? would be reformatted/ },
  },
};

const GO: Section = {
  files: /\.go$/,
  rows: {
    go: {
      roles: ["compilesFirst"],
      subcommands: 1,
      oneDash: true,
      valued: "-C -tags -run -timeout -count -p -parallel -o -bench -ldflags -coverprofile -skip",
    },
    "go mod, golangci-lint": { subcommands: 1 },
    "go run": { roles: ["opaque", "triesOut"] },
    "go test": { check: "tests", buildsOnly: "-c", passes: /ok {2}\s*\S+\s+(?:\d|\(cached)/ },
    "gotestsum, ginkgo": { check: "tests" },
    "go build, go install": { check: "build" },
    "go vet, staticcheck": { check: "lint" },
    "golangci-lint run": { check: "lint", called: "golangci-lint", fails: /[1-9]\d* issues:$/, passes: /0 issues\./ },
    gofmt: { roles: ["formatter"] },
  },
};

const RUST: Section = {
  files: /\.rs$/,
  rows: {
    cargo: {
      roles: ["compilesFirst"],
      subcommands: 1,
      valued: "-C -Z --color --config -p --package --features -F --manifest-path --target --test --bin -j -D -W -A",
      selects: "-p --package --test",
    },
    rustup: { subcommands: 1 },
    "rustup run": { wraps: { operands: 1 } },
    "cargo run": { aliases: "cargo r", roles: ["opaque", "triesOut"] },
    "cargo test": {
      aliases: "cargo t",
      check: "tests",
      buildsOnly: "--no-run",
      fails: /test result: FAILED|test \S+ \.\.\. FAILED|error: test failed/,
      passes: /test result: ok\./,
    },
    "cargo nextest": {
      check: "tests",
      called: "nextest",
      fails: /Summary \[.{1,12}\] .{0,60}\b[1-9]\d* failed/,
      passes: /Summary \[.{1,12}\] \d+ tests? run: \d+ passed/,
    },
    "cargo build": { aliases: "cargo b", check: "build", passes: /Finished \S+ (?:profile|\[)/ },
    "cargo tarpaulin, cargo llvm-cov, wasm-pack test": { check: "tests" },
    rustc: { check: "build" },
    "cargo check": { aliases: "cargo c", check: "types", passes: /Finished \S+ profile/ },
    "cargo clippy": { check: "lint", called: "clippy", passes: /Finished \S+ profile/ },
    rustfmt: { roles: ["formatter"], check: "lint", fails: /Diff in \S+[: ]/ },
  },
};

const ELIXIR: Section = {
  files: /\.(?:exs?|heex|erl)$/,
  rows: {
    elixir: { roles: ["interpreter", "opaque"] },
    mix: {
      roles: ["compilesFirst"],
      tasks: { builtins: "run test compile dialyzer credo deps.get deps.compile deps.update deps.unlock" },
      valued: "--only --exclude --include --seed --max-failures",
    },
    "mix run": { roles: ["opaque"] },
    "mix test": { check: "tests", fails: /\d+\) (?:doc)?test .{1,200} \([A-Z][\w.]+\)$/ },
    "mix compile": { check: "build", passes: /Generated \S+ app$/ },
    "mix dialyzer": {
      check: "types",
      called: "dialyzer",
      fails: /\S+\.exs?:\d+(?::\d+)?:[a-z_]+\b|Total errors: [1-9]\d*, Skipped: 0/,
      passes: /done \(passed successfully\)/,
    },
    "mix credo": {
      check: "lint",
      called: "credo",
      fails: /\d+ mods\/funs, found [1-9]/,
      passes: /\d+ mods\/funs, found no issues/,
    },
  },
};

const JVM_BUILD: Row = {
  roles: ["goals", "compilesFirst", "opaque"],
  subcommands: 1,
  buildsAndTests: "package install verify build",
};

const JVM: Section = {
  files: /\.(?:java|kt|scala|groovy)$/,
  rows: {
    java: { roles: ["interpreter", "opaque"], oneDash: true, valued: "-cp -classpath" },
    mvn: { ...JVM_BUILD, variants: "mvnw", job: "maven", oneDash: true, valued: "-f --file -pl -P -s -T" },
    gradle: { ...JVM_BUILD, variants: "gradlew", job: "gradle", valued: "-p -x --tests" },
    sbt: JVM_BUILD,
    "ant, mill, lein": { ...JVM_BUILD, buildsAndTests: undefined },
    junit: {
      check: "tests",
      called: "junit",
      fails: /(?:\[\w+\] +)?Tests run: \d+, +Failures: (?:[1-9]|0, Errors: [1-9])|\d+ tests completed, [1-9]/,
      passes: /(?:\[\w+\] +)?Tests run: \d+, Failures: 0, Errors: 0/,
    },
    "javac, kotlinc": { check: "build", oneDash: true },
    "checkstyle, spotbugs, ktlint, detekt": { check: "lint", called: "checkstyle spotbugs ktlint detekt" },
  },
};

const DOTNET: Section = {
  files: /\.(?:cs|fs|razor)$/,
  rows: {
    dotnet: {
      roles: ["compilesFirst"],
      subcommands: 1,
      oneDash: true,
      valued: "-c --configuration -v --verbosity -f --framework --filter --logger",
    },
    "dotnet ef": { subcommands: 1 },
    "dotnet run": { roles: ["opaque", "triesOut"] },
    "dotnet test": {
      check: "tests",
      called: "xunit nunit",
      fails: /Failed! +- Failed:|Test Run Failed|Test summary: .{0,20}failed: [1-9]/,
      passes: /Passed! +- /,
    },
    "dotnet build, dotnet publish": { check: "build", passes: /Build succeeded/ },
    msbuild: { aliases: "MSBuild", check: "build", called: "msbuild", oneDash: true },
  },
};

const RUBY: Section = {
  files: /\.(?:rb|erb)$/,
  rows: {
    ruby: { roles: ["interpreter", "opaque", "triesOut"] },
    "bundle, gem, rails": { subcommands: 1 },
    "bundle exec, rbenv exec": { wraps: {} },
    rake: { tasks: {} },
    rspec: { check: "tests", called: "rspec" },
    "rails test": { aliases: "rails t", check: "tests", called: "minitest" },
    cucumber: { check: "tests" },
    "srb, steep": { check: "types", called: "sorbet" },
    "rubocop, standardrb": {
      check: "lint",
      called: "rubocop",
      fails: /\d+ files? inspected, [1-9]\d* offenses? detected$/,
      passes: /\d+ files? inspected, no offenses/,
    },
  },
};

const PHP: Section = {
  files: /\.php$/,
  rows: {
    php: { roles: ["interpreter", "opaque", "triesOut"], valued: "-d" },
    composer: {
      tasks: { from: "composer", run: "run run-script", builtins: `${PACKAGE_COMMANDS} require show validate` },
    },
    "composer exec": { wraps: {} },
    sail: { tasks: { runsPrograms: true } },
    artisan: { subcommands: 1 },
    "phpunit, pest, paratest, artisan test": {
      check: "tests",
      called: "phpunit pest",
      fails: /(?:FAILURES|ERRORS)!|Tests: \d+, Assertions: \d+, (?:Errors|Failures): [1-9]/,
    },
    phpstan: { check: "types", called: "phpstan", fails: /\[ERROR\] Found [1-9]\d* error/, passes: /\[OK\] No errors/ },
    psalm: { check: "types", called: "psalm", fails: /[1-9]\d* errors? found/ },
    phpcs: { check: "lint", called: "phpcs", fails: /FOUND [1-9]\d* ERRORS?/ },
    pint: { roles: ["formatter"] },
  },
};

const DART: Section = {
  files: /\.dart$/,
  rows: {
    "dart, flutter": { subcommands: 1 },
    "dart test, flutter test": {
      check: "tests",
      fails: /\S+ \+\d+.{0,20}: Some tests failed/,
      passes: /\S+ \+\d+.{0,20}: All tests passed!/,
    },
    "flutter build, dart compile": { check: "build" },
    "dart analyze, flutter analyze": {
      check: "lint",
      fails: /error [•-] .{1,300}\.dart:\d|[1-9]\d* issues? found\./,
      passes: /No issues found!/,
    },
  },
};

const NATIVE: Section = {
  files: /\.(?:c|cc|cpp|cxx|h|hpp|mm?|swift|zig)$/,
  rows: {
    "gcc, g++, cc, c++, clang, clang++, swiftc": { check: "build", oneDash: true },
    xcodebuild: {
      roles: ["goals", "compilesFirst"],
      subcommands: 1,
      oneDash: true,
      valued:
        "-scheme -project -workspace -target -destination -configuration -sdk -arch -testPlan -derivedDataPath -resultBundlePath -archivePath -xcconfig -only-testing -skip-testing -enableCodeCoverage -parallel-testing-enabled",
      selects: "-only-testing -testPlan",
      check: "build",
      passes: /\*\* (?:TEST )?BUILD SUCCEEDED \*\*/,
    },
    "meson, fastlane": { subcommands: 1, valued: "-C" },
    "meson test": { check: "tests", fails: /Fail: +[1-9]/, passes: /Fail: +0/ },
    "fastlane scan, zig test, zig build test, ninja test": { check: "tests" },
    "cmake --build": { check: "build", valued: "--build --config", passes: /\[100%\] Built target/ },
    ctest: {
      check: "tests",
      fails: /\d+% tests passed, [1-9]|The following tests FAILED|\[ {2}FAILED {2}\]/,
      passes: /100% tests passed/,
    },
    swift: { roles: ["compilesFirst"], subcommands: 1 },
    "swift run": { roles: ["opaque"] },
    "swift test": {
      check: "tests",
      fails: /\*\* TEST FAILED \*\*|Executed \d+ tests?, with [1-9]|✘ Test run with .{1,60} failed/,
      passes: /✔ Test run with .{1,60} passed|\*\* TEST (?:EXECUTE )?SUCCEEDED \*\*|Test Suite 'All tests' passed/,
    },
    zig: { subcommands: 1 },
    "ninja, swift build, zig build, meson compile": { check: "build" },
    "swiftlint, clang-tidy, cppcheck": { check: "lint" },
    "clang-format, swiftformat": { roles: ["formatter"] },
  },
};

const OTHER_LANGUAGES: Section = {
  files: /\.(?:hs|mli?|gleam|cr|nim|lua|p[lm]|sol|erl)$/,
  rows: {
    "cabal, stack, dune, gleam, crystal, nimble, rebar3": { roles: ["compilesFirst"], subcommands: 1 },
    "cabal test, stack test, dune test, dune runtest, gleam test, crystal spec, nimble test": { check: "tests" },
    "rebar3 eunit, rebar3 ct, forge test, busted, prove": { check: "tests" },
    "cabal build, stack build, dune build, gleam build, crystal build, nimble build, rebar3 compile": {
      check: "build",
    },
    "gleam check": { check: "types" },
    "hlint, luacheck, perlcritic, solhint": { check: "lint" },
  },
};

export const PROGRAM_TABLE: Section[] = [
  ...[SHELL_BUILTINS, FILES_AND_PROCESSES, WRAPPERS, WINDOWS, VERSION_CONTROL, INFRASTRUCTURE, ANY_LANGUAGE],
  ...[JAVASCRIPT, PYTHON, GO, RUST, ELIXIR, JVM, DOTNET, RUBY, PHP, DART, NATIVE, OTHER_LANGUAGES],
];
