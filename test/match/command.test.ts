import { describe, expect, it } from "vitest";
import { matchesSegment, mayRun, runsCommand, segmentRunning } from "../../lib/match/command.ts";
import { commandPatternSchema } from "../../lib/match/schema.ts";
import { PROGRAM_TABLE } from "../../lib/shell/program-table.ts";
import { type Dialect, segmentsOf } from "../../lib/shell/segments.ts";

/** A pattern, the commands that it matches, and look-alikes that it must not. */
type Case = [object, string[], string[]];

function check(cases: Case[], dialect?: Dialect) {
  it.each(cases)("%j", (fields, hits, misses) => {
    const pattern = commandPatternSchema.parse(fields);
    expect([...hits, ...misses].filter((command) => runsCommand(pattern, { command, dialect }))).toEqual(hits);
  });
}

describe("a command pattern", () => {
  check([
    [
      { program: "yarn", args: ["install"] },
      [
        "yarn install",
        "yarn --silent install x",
        "cd web && /usr/bin/yarn install | tail",
        "yarn --cwd web install",
        "CI=1 timeout 60 yarn install",
        "bash -lc 'yarn install'",
        "echo $(yarn install)",
      ],
      [
        "yarn",
        "yarn add install",
        "yarn installer",
        "npm install",
        'git commit -m "drop yarn install"',
        "echo yarn install",
        "cat <<'EOF'\nyarn install\nEOF",
        "ls # yarn install",
        "which yarn",
      ],
    ],
    [
      { program: "git", args: ["commit"], flags: ["--no-verify", "-n"] },
      ["git commit --no-verify", "git -C api commit -m x --no-verify", "git commit -nm x"],
      ["git commit -m --no-verify", 'git commit -am "-n"', "git log -n 3", "git commit --no-verify-signatures"],
    ],
    [
      { program: "git", args: ["push"], flags: ["--force", "-f"], except: { flags: "--dry-run" } },
      ["git push -fu origin main", "git push --dry-run -f && git push -f"],
      ["git push --force-with-lease", "git push -f --dry-run"],
    ],
    [{ program: "rm", flags: "-rf" }, ["rm -fr x", "rm -r -f x", "sudo rm -rfv x"], ["rm -f x", "rm -r x"]],
    [{ program: "go", flags: "-n" }, ["go build -n"], ["go test -run Total"]],
    [
      { program: "deploy", flags: "--env=prod*" },
      ["./deploy --env=prod", "deploy --env production"],
      ["deploy --env=dev prod"],
    ],
    [{ program: "npx", args: ["jest"] }, ["npx jest", "timeout 9 npx -y jest"], ["jest", "npx tsc"]],
    [
      { program: "pytest", except: { via: "uv" } },
      ["pytest", "python3 -m pytest -q"],
      ["uv run pytest", "uv run python -m pytest"],
    ],
    [
      { program: "*", env: "HUSKY=0" },
      ["HUSKY=0 git commit", "env HUSKY=0 git push"],
      ["HUSKY=1 git commit", "echo HUSKY=0"],
    ],
    [{ program: ["npm", "pnpm"], args: ["run", "db:*"] }, ["pnpm -F api run db:reset"], ["npm run", "npm run dbx"]],
  ]);
});

describe("other spellings", () => {
  check([
    [
      { program: "pip", args: ["install"] },
      ["pip3 install x", "pip3.12 install x", "python3 -u -m pip install x", "py -3 -mpip install x"],
      ["uv pip install x", "pipx install x", "python setup.py -m pip install", "pip3 show install"],
    ],
    [{ program: "pip3", args: ["install"] }, ["pip install x", "python -m pip install x"], ["pip list"]],
    [
      { program: "npm", args: ["test"] },
      ["npm run test", "npm t", "npm run-script test", "npm -w api run test", "node --run test"],
      ["npm run test:unit", "npm install test", "npm run t", "pnpm test"],
    ],
    [{ program: "npm", args: ["run", "test"] }, ["npm test", "npm t"], ["npm run lint"]],
    [{ program: "npm", args: ["install"] }, ["npm i", "npm add x"], ["npm run install", "npm run i", "npm init"]],
    [{ program: "npm", args: ["ci"] }, ["npm ci"], ["npm run ci"]],
    [{ program: "npm", args: ["run", "publish"] }, ["npm run publish"], ["npm publish"]],
    [{ program: "npm" }, ["npm exec x"], ["npx x", "node --run test"]],
    [{ program: "pnpm", args: ["run"] }, ["pnpm run lint"], ["pnpm lint", "pnpm install"]],
    [{ program: "bun", args: ["test"] }, ["bun test"], ["bun run test"]],
    [
      { program: "yarn", args: ["build"] },
      ["yarn workspace web build", "yarn run build"],
      ["yarn workspace build test"],
    ],
    [{ program: "yarn", args: ["workspace", "web", "build"] }, ["yarn workspace web build"], ["yarn build"]],
    [{ program: "npx", args: ["jest"] }, ["npm exec -- jest"], ["npm run jest"]],
    [{ program: "cargo", args: ["test"] }, ["cargo +nightly t"], ["cargo build --test test"]],
    [
      { program: "make", args: ["test"] },
      ["make -j 4 test", "make V=1 test", "gmake clean test"],
      ["make -C test all", "make -C test"],
    ],
    [{ program: "mvn", args: ["deploy"] }, ["./mvnw clean deploy"], ["mvn -pl deploy test"]],
    [
      { program: "docker", args: ["compose", "down"], flags: "-v" },
      ["docker compose -f a.yml -p shop down -v", "docker-compose down --volumes"],
      ["docker compose -p down up -v", "docker compose down"],
    ],
    [{ program: "docker", args: ["compose", "logs", "web"] }, ["docker compose -f a.yml logs -f web"], []],
    [{ program: "docker", args: ["rm"], flags: "-f" }, ["docker container rm --force x"], ["docker image rm -f x"]],
    [{ program: "git", args: ["push"] }, ["git -c a=b push"], ["git stash push", "git -C push status", "GIT push"]],
    [
      { program: "git", args: ["commit"], flags: "--no-verify" },
      ["git commit -n", 'git commit -nm"x y"', "git commit -anmfix"],
      ["git commit -mnew", "git commit -m -n", "git push -n"],
    ],
    [{ program: "rm", flags: "-rf" }, ["rm -Rf x", "rm --recursive --force x"], ["rm --force x"]],
  ]);
});

describe("a name whose spelling may be the point", () => {
  check([
    [{ program: "python" }, ["python x.py"], ["python3 x.py"]],
    [{ program: "python", exact: false }, ["python3 x.py"], []],
    [{ program: "python", except: { via: "uv" } }, ["python3 x.py"], ["uv run python3 x.py"]],
    [{ program: "docker-compose" }, ["docker-compose up"], ["docker compose up"]],
    [{ program: "docker", args: ["compose"] }, ["docker compose up"], ["docker-compose up"]],
    [{ program: "gradle" }, ["gradle test"], ["./gradlew test"]],
    [{ program: "pip" }, ["pip3 list"], ["uv pip list"]],
    [
      { program: "pip", args: ["install"], exact: true },
      ["sudo pip install x"],
      ["pip3 install x", "python -m pip install x"],
    ],
  ]);
});

describe("a program run by another", () => {
  check([
    [
      { program: "prisma", args: ["migrate", "reset"] },
      [
        "pnpm prisma migrate reset",
        "yarn prisma migrate reset",
        "bun run prisma migrate reset",
        "pnpx prisma migrate reset",
      ],
      ["pnpm add prisma migrate reset", "make prisma migrate reset"],
    ],
    [{ program: ["test", "make"] }, ["test -f x"], ["pnpm test", "yarn make"]],
    [{ program: "deploy.sh" }, ["bash -e ops/deploy.sh"], ["bash -n deploy.sh", "cat deploy.sh"]],
    [{ program: "pytest", except: { via: "python" } }, ["pytest"], ["python3 -m pytest"]],
    [
      { program: "rm", flags: "-rf" },
      [
        "find . -name x -exec rm -rf {} +",
        "find . -exec echo {} \\; -execdir sh -c 'rm -rf x' \\;",
        "sudo -Eu bob rm -rf x",
        "ls | xargs -0I{} rm -rf {}",
        "bash -euo pipefail -c 'rm -rf x'",
        "su bob -c 'rm -rf x'",
        "watch -n 5 'rm -rf x'",
        "nix develop .#ci -c rm -rf x",
        "wsl -d Ubuntu rm -rf x",
        "docker compose -f a.yml exec -T web rm -rf x",
      ],
      ["find . -name rm -rf", "command -v rm -rf", "npx jest -c 'rm -rf x'", "bash -n -c 'rm -rf x'"],
    ],
    [
      { program: "git", env: "HUSKY=0" },
      ["export HUSKY=0; git commit", "export HUSKY=0 && bash -c 'git commit'"],
      ["(export HUSKY=0); git commit", "export HUSKY=0; unset HUSKY; git commit", "export HUSKY=0; HUSKY=1 git commit"],
    ],
  ]);
});

describe("a pattern that names an option's value among its args", () => {
  check([
    [{ program: "tsc", args: ["tsconfig.build.json"] }, ["tsc -p tsconfig.build.json"], ["tsc -p tsconfig.json"]],
    [
      { program: "docker", args: ["compose", "prod.yml", "down"] },
      ["docker compose -f prod.yml down"],
      ["docker compose down"],
    ],
    [{ program: "docker", args: ["compose", "prod.yml"] }, ["docker compose -f prod.yml up"], ["docker compose up"]],
    [{ program: "bench", flags: "-limit=1" }, ["bench -limit 1"], ["bench -limit 2"]],
    [{ program: "git", args: ["commit", "*"] }, ["git commit -m x a.ts"], ["git commit -m x"]],
  ]);
});

describe("in PowerShell", () => {
  check(
    [
      [
        { program: "yarn", args: ["install"] },
        [
          "Set-Location web; yarn.cmd install",
          "YARN install",
          'cmd /C "cd web & yarn install"',
          "Start-Process yarn -ArgumentList 'install','x' -Wait",
          "IEX 'yarn install'",
        ],
        ['Write-Host "a; yarn install"', "yarn INSTALL"],
      ],
      [
        { program: "Remove-Item", flags: "-Recurse" },
        ["remove-item x -recurse", "rm x -Rec", "del -r x", "Remove-Item x -Recurse:$true"],
        ["Remove-Item x -Force"],
      ],
      [{ program: "rm", flags: "-rf" }, ["rm -rf x", "Remove-Item -Recurse -Force x"], ["Remove-Item -Force x"]],
      [{ program: "git", args: ["branch"], flags: "-D" }, ["Git.exe branch -D x"], ["git branch -d x"]],
      [{ program: "git", env: "HUSKY=0" }, ["$env:husky = 0; git commit"], ["git commit; $env:HUSKY = 0"]],
    ],
    "powershell",
  );
});

describe("a command as it is typed into a search", () => {
  it.each([
    ["git push", ["git push -u origin x", "sudo git -C api push"], ["git stash push", "echo git push"]],
    ["git push origin -f", ["git push --force origin x"], ["git push origin x", "git push -f fork x"]],
    ["npm test", ["npm run test", "npm t"], ["npm install test"]],
    ["git commit -m wip", ["git commit -am wip"], ["git commit -m done"]],
    ["uv run pytest a.py", ["uv run --with x python -m pytest -q b.py a.py"], ["pytest a.py", "uv run pytest"]],
    ["sudo git push", ["sudo -E git push"], ["git push", "sudo git stash push"]],
    ["HUSKY=0 git commit", ["HUSKY=0 git commit -m x"], ["git commit -m x"]],
    ["./bin/deploy prod eu", ["deploy eu prod"], ["deploy eu"]],
  ])("%s", (typed, hits, misses) => {
    expect([...hits, ...misses].filter((command) => segmentRunning(typed, { command }))).toEqual(hits);
  });
});

it.each(["python -m python ", "pnpm pnpm ", "sudo ", "find -exec ", "export A=1; ", "git -C x "])(
  "finishes on a very long run of %j",
  (piece) => {
    expect(runsCommand({ program: "yarn", flags: "-x" }, { command: `${piece.repeat(20_000)}x` })).toBe(false);
  },
);

it("never rules out a line that the matcher accepts, for any two spellings in the table", () => {
  const rows = PROGRAM_TABLE.flatMap(({ rows }) => Object.entries(rows));
  const spellings = rows.flatMap(([names, row]) =>
    [names, row.aliases, row.variants].flatMap((list) => list?.split(", ") ?? []),
  );
  const commands = [...spellings, "nodejs --run lint", "npm run lint", "python3.12 -m pip install", "pip3 install"];
  const missed = commands.flatMap((written) => {
    const [program = "", ...args] = written.split(" ");
    const pattern = { program, args, exact: false };
    const ruledOut = commands.filter((command) => !runsCommand(pattern, { command }));
    const accepted = ruledOut.filter((line) => segmentsOf(line).some((segment) => matchesSegment(pattern, segment)));
    return accepted.map((line) => `${written} / ${line}`);
  });
  expect(missed).toEqual([]);
});

it.each([
  ['g"i"t pu\\sh', true],
  ["gi\\\nt push", true],
  ["$'\\x67it' push", true],
  ["git status", false],
  ["docker push", false],
])("says of %j whether it may run git push", (command, may) => {
  expect(mayRun([{ program: "git", args: ["push"] }], { command })).toBe(may);
});
