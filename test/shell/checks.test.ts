import { describe, expect, it } from "vitest";
import { checkResults, checksIn } from "../../lib/shell/checks.ts";
import { GREEN, RED } from "./outputs.ts";

const statuses = (command: string, output: string, exitedNonZero = false) =>
  checkResults({ command, output, exitedNonZero }).map(({ kind, status }) => `${kind} ${status}`);

describe("which commands are checks", () => {
  it.each([
    ["npm t", ["tests"]],
    ["pnpm run test:unit", ["tests"]],
    ["yarn type-check", ["types"]],
    ["make lint && just build", ["lint", "build"]],
    ["prettier --check .", ["lint"]],
    ["cmake --build out", ["build"]],
    ["go test -c ./cart", ["build"]],
    ["mvn package -DskipTests", ["build"]],
    ["gradle build", ["build", "tests"]],
    ["python manage.py test", ["tests"]],
    ["pnpm turbo run build --filter web", ["build"]],
    ["docker compose run --rm -e CI=1 web pytest", ["tests"]],
    ["docker exec -it shop bundle exec rspec", ["tests"]],
    ["kubectl -n shop exec web -- mix test", ["tests"]],
    ["sail artisan test", ["tests"]],
    ["docker compose up -d jest", []],
    ["make check", ["tests", "types", "lint"]],
    ["prettier --write .", []],
    ["npm run ci", ["tests", "types", "lint"]],
    ["docker build -t shop .", ["build"]],
    ["docker-compose exec web pytest", ["tests"]],
    ["make run", []],
    ["npm ci", []],
    ["npm install jest", []],
    ["npm run test:watch", []],
    ["pytest --version", []],
    ["cat cart.test.js", []],
    ["test -f build", []],
    ["git commit -m 'npm test'", []],
  ])("%s", (command, kinds) => {
    expect(checksIn(command).map(({ kind }) => kind)).toEqual(kinds);
  });

  it.each([
    ["pytest tests/test_cart.py", true],
    ["go test ./... -run TestTotal", true],
    ["cargo test -p cart", true],
    ["go test -count 1 ./...", false],
    ["npx vitest run", false],
    ["node --test --test-reporter=spec", false],
  ])("%s is narrowed: %s", (command, narrowed) => {
    expect(checksIn(command)[0]?.narrowed).toBe(narrowed);
  });
});

describe("behind a pipe", () => {
  it.each(RED)("$command has failed", ({ command, output, kind }) => {
    expect(statuses(`${command} 2>&1 | tail -30`, output)).toContain(`${kind} failed`);
  });

  it.each(GREEN)("$command has passed", ({ command, output }) => {
    expect(statuses(`${command} 2>&1 | tail -30`, output)).toEqual([expect.stringContaining("passed")]);
  });

  it("cannot tell when the summary was filtered out", () => {
    expect(statuses("npm test | grep coupon", "")).toEqual(["tests unknown"]);
  });

  it("reads a status that the line prints", () => {
    expect(statuses('npm test >/dev/null; echo "exit: $?"', "exit: 1")).toEqual(["tests failed"]);
    expect(statuses('tsc && echo "types ok"; ls', "types ok\nsrc")).toEqual(["types passed"]);
  });

  it("does not take one package's pass for the whole task's", () => {
    expect(statuses("pnpm test | tail", "Tests  3 passed (3)\n ELIFECYCLE  Test failed.")).toEqual(["tests failed"]);
  });
});

describe("in a chain", () => {
  it("has passed what came before the failure", () => {
    expect(statuses("tsc && npm test", "# fail 1", true)).toEqual(["types passed", "tests failed"]);
  });

  it("knows nothing of what came after it", () => {
    const output = "cart.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.";
    expect(statuses("tsc && npm test", output, true)).toEqual(["types failed", "tests unknown"]);
  });

  it("does not blame a check for the command before it", () => {
    expect(statuses("cd web && npm test", "bash: line 1: cd: web: No such file or directory", true)).toEqual([
      "tests unknown",
    ]);
  });
});

it("needs evidence for a pass when the exit status was not recorded", () => {
  const [result] = checkResults({ command: "npm test", output: "starting", exitedNonZero: false, exitUnknown: true });
  expect(result?.status).toBe("unknown");
});
