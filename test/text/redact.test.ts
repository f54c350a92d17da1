import { describe, expect, it } from "vitest";
import { clean, excerpt, passage } from "../../lib/text/clean.ts";
import { redact } from "../../lib/text/redact.ts";
import { IN_CONTEXT } from "../../lib/text/secret-shapes.ts";

// Put together here, so that secret scanners do not take this file for a leak.
const random = "Zx81kQp7Lm2Vw9Rt4Yb6Nc3Hd5Fg0JsA1e7U";

describe("redact", () => {
  it.each([
    ["an Anthropic key", `key is sk-ant-api03-${random}`, "key is [REDACTED]"],
    ["a GitHub token", `ghp_${random} expired`, "[REDACTED] expired"],
    ["an AWS key id", `id AKIA${"IOSFODNN7EXAMPLE"}`, "id [REDACTED]"],
    ["a JWT", `eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.${random}`, "[REDACTED]"],
    ["a password in a URL", "postgres://app:hunter2@db/shop", "postgres://app:[REDACTED]@db/shop"],
    ["a password with an @ in a URL", "https://me:p@ss@host/x", "https://me:[REDACTED]@host/x"],
    ["a variable", "DB_PASSWORD=hunter2 npm start", "DB_PASSWORD=[REDACTED] npm start"],
    ["a quoted variable", "export API_KEY='open sesame'", "export API_KEY='[REDACTED]'"],
    ["a key by its suffix", `STRIPE_KEY=${random}`, "STRIPE_KEY=[REDACTED]"],
    ["a secret with a suffix", `SECRET_KEY_BASE=${random}`, "SECRET_KEY_BASE=[REDACTED]"],
    ["a JSON field", '{"password": "swordfish"}', '{"password": "[REDACTED]"}'],
    ["an escaped JSON field", '{\\"secret\\":\\"swordfish\\"}', '{\\"secret\\":\\"[REDACTED]\\"}'],
    ["a YAML field", "  password: swordfish\n", "  password: [REDACTED]\n"],
    ["a YAML secret of plain words", "client_secret: swordfish", "client_secret: [REDACTED]"],
    ["a YAML key of plain words", "api_key: open-sesame", "api_key: [REDACTED]"],
    ["a query", "GET /a?access_token=abc123&page=2", "GET /a?access_token=[REDACTED]&page=2"],
    ["a header", 'curl -H "Authorization: Bearer abcdef"', 'curl -H "Authorization: Bearer [REDACTED]"'],
    ["curl's user", "curl -u me:hunter2 localhost", "curl -u me:[REDACTED] localhost"],
    ["an option", "login --password hunter2 -v", "login --password [REDACTED] -v"],
    ["a value with a quote in it", `password="it's mine"`, 'password="[REDACTED]"'],
    ["a value that was cut off", 'PASSWORD="hunter2', 'PASSWORD="[REDACTED]'],
    ["a secret inside another value", 'auth: "user=me password=hunter2"', 'auth: "user=me password=[REDACTED]"'],
    [
      "a private key",
      `-----BEGIN RSA PRIVATE ${"KEY"}-----\n${random}\n-----END RSA PRIVATE KEY-----\nok`,
      "[REDACTED]\nok",
    ],
  ])("masks %s", (_, text, masked) => {
    expect(redact(text)).toBe(masked);
    expect(redact(masked)).toBe(masked);
  });

  const templates = [
    "gsk_§",
    "dckr_pat_§",
    "https://§@git.test/shop.git",
    "postgres://app:ab/§@db/shop",
    "https://discord.com/api/webhooks/123456789012/§",
    "https://files.test/a?sv=1&sig=§",
    "Cookie: session=§; theme=dark",
    "Authorization: §",
    "sshpass -p § ssh box",
    "docker login -u me -p § registry.test",
    "redis-cli -h db -a § ping",
    "gh secret set DEPLOY --body §",
    "openssl rsa -passin pass:§",
    "deploy --access-token §",
    "aws configure set aws_secret_access_key §",
    "CREATE USER app WITH PASSWORD '§';",
    "<password>§</password>",
    "machine git.test login me password §",
    "- name: DB_PASSWORD\n  value: §",
    "Server=db;Pwd=§;",
    '"auth": "§"',
    "API_TOKEN_PROD=§",
    'API_KEY        = "§"',
    'const apiKey: string = "§";',
    'os.environ["API_KEY"] = "§"',
    "password: `§`",
    "the token is §",
    "postgres://app:§@db/shop",
    "https://maps.test/a?key=§",
    "https://files.test/a?X-Amz-Signature=§",
    "Authorization: Basic §",
    "sent Bearer §",
    "curl --user me:§ localhost",
    "mysqldump -u me -p§ shop",
    "az login -p §",
    "deploy --api-key §",
    "CREATE USER app IDENTIFIED BY '§';",
    "<apiKey>§</apiKey>",
    "user=me pass=§",
    "ENV STRIPE_KEY §",
    "the key is §",
    "my password is §",
    "PASSPHRASE=§",
    "DB_PASS=§",
    "DB_PWD=§",
    "credentials=§",
  ];

  it("has an example of each context, which shows that its cue is there", () => {
    const examples = templates.map((template) => template.replace("§", random));
    expect(IN_CONTEXT.filter((row) => !examples.some((example) => new RegExp(row, "i").test(example)))).toEqual([]);
  });

  it.each(templates)("masks the secret in %s", (template) => {
    const masked = redact(template.replace("§", random));
    expect(masked).toContain("[REDACTED]");
    expect(masked).not.toContain(random.slice(-8));
    expect(redact(masked)).toBe(masked);
  });

  it.each([
    "login(user=user, password=password)",
    "{ password: user.password, token: tokens[0] }",
    "password: Optional[str]",
    "password: hashedPassword,",
    'sort_key="created_at_descending"',
    "use crate::token::Token2Kind;",
    "cat: /etc/passwd: Permission denied",
    "auth/password:12:3 error",
    "GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json",
    "docker://node:20@sha256:abc",
    "docker run -p 8080:80 nginx",
    "SyntaxError: Unexpected token: 'export'",
    "input_tokens: 12000, max_tokens=4096",
    "password: string;",
    "pass=1200 fail=0 pass=true pass=2nd",
    "missing secret: STRIPE_KEY",
    "privateKey: Buffer",
    "const token = readToken(request);",
    "TOKEN=$GITHUB_TOKEN make release",
    "http://localhost:3000/users/@me",
    "--- PASS: TestTotal (0.00s)",
    "toolu_01A2b3C4d5E6f7G8h9I0jKlM in task-0123456789012345678901234",
  ])("leaves %s alone", (text) => expect(redact(text)).toBe(text));
});

describe("cleaning", () => {
  it("drops colours, window titles and direction overrides", () => {
    expect(clean("\x1b[31mred\x1b[0m \x1b]0;title\x07plain\u202e\r\nnext")).toBe("red plain\nnext");
  });

  it("finds a secret that a colour code splits", () => {
    expect(clean(`ghp_\x1b[1m${random}`)).toBe("[REDACTED]");
  });

  it("redacts before it cuts, so that no half of a secret shows", () => {
    expect(excerpt(`token ghp_${random}`, 20)).toBe("token [REDACTED]");
  });

  it("never cuts a character in two", () => {
    expect(excerpt("ab😀cd", 4)).toBe("ab…");
  });

  it("says how much of a long passage it left out", () => {
    expect(passage(`${"a".repeat(50)}${"z".repeat(50)}`, 10)).toBe("aaaaa…\n[91 characters left out]\n…zzzz");
  });
});
