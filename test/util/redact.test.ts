import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { redact, redactField } from "../../lib/util/redaction/redact.ts";
import { clean, excerpt, passage } from "../../lib/util/text.ts";
import { KEY_PLACES, ORDINARY, PASSWORD_PLACES, PROSE_PLACES } from "./secret-samples.ts";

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

  const expectMasked = (place: string, secrets: string[]) => {
    for (const secret of secrets) {
      const masked = redact(place.replace("§", () => secret));
      expect(masked).toContain("[REDACTED]");
      for (const part of [secret.slice(0, 5), secret.slice(-5)]) expect(masked).not.toContain(part);
      expect(redact(masked)).toBe(masked);
    }
  };
  const passwords = [random, "hunter2", "Tr0ub4dor&3x", "p@ss!w0rd%^", `$${random}`, `*${random}`, "Größe#2024"];

  it.each(PASSWORD_PLACES)("masks any password in %j", (place) => expectMasked(place, [...passwords, "marmalade"]));

  it.each(PROSE_PLACES)("masks a password in %j", (place) => expectMasked(place, passwords));

  it.each(KEY_PLACES)("masks a key in %j", (place) => expectMasked(place, [random]));

  it.each(ORDINARY)("leaves %j alone", (text) => expect(redact(text)).toBe(text));

  it.each([
    ["GPG_PASSPHRASE=correct horse battery\nA=1", "GPG_PASSPHRASE=[REDACTED]\nA=1"],
    ["Server=db;Password=open sesame;Port=1", "Server=db;Password=[REDACTED];Port=1"],
    ['password = "a\\"b c" # old', 'password = "[REDACTED]" # old'],
    ["DB_PASSWORD=a(b,c;d}e&1 make", "DB_PASSWORD=[REDACTED] make"],
    ["secret: |\n  one\n  two\nnext: 1", "secret: |\n  [REDACTED]\nnext: 1"],
    [`SECRET=${random.repeat(20)} make`, "SECRET=[REDACTED] make"],
    ["DB_PASSWORD=123456", "DB_PASSWORD=[REDACTED]"],
  ])("masks all of the value in %j, and no more", (text, masked) => expect(redact(text)).toBe(masked));

  describe("a private key", () => {
    const body = [0, 1, 2, 3].map((line) => (random + random).slice(line, line + 64));
    const lines = [`-----BEGIN PRIVATE ${"KEY"}-----`, ...body, "Qw3Er5==", `-----END PRIVATE ${"KEY"}-----`];
    const layouts: Record<string, (part: string[]) => string> = {
      plain: (part) => part.join("\n"),
      escaped: (part) => part.join("\\n"),
      numbered: (part) => part.map((line, at) => `    ${at + 8}→${line}`).join("\n"),
      "in a diff": (part) => part.map((line) => `-  ${line}`).join("\n"),
      "from grep": (part) => part.map((line, at) => `keys/a.pem:${at}:${line}`).join("\n"),
    };

    it.each(Object.keys(layouts))("is masked wherever it is cut, %s", (layout) => {
      for (const part of [lines, lines.slice(0, 2), lines.slice(0, -1), lines.slice(4), lines.slice(2, 5)]) {
        const masked = redact(`before it\n${layouts[layout]!(part)}\nand after it`);
        expect(masked).not.toMatch(/Rt4Yb6|Qw3Er5/);
        expect(masked).toMatch(/^before it\n.*\nand after it$/s);
      }
    });
  });

  it("changes nothing the second time, whatever stands side by side", () => {
    const texts = [...PASSWORD_PLACES, ...PROSE_PLACES, ...KEY_PLACES, ...ORDINARY];
    const piece = fc
      .tuple(fc.constantFrom(...texts), fc.constantFrom(...passwords), fc.nat(20), fc.constantFrom("", " ", "\n", '"'))
      .map(([text, secret, cut, joint]) => text.replace("§", () => secret).slice(cut) + joint);
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
        const masked = redact(pieces.join(""));
        expect(redact(masked)).toBe(masked);
      }),
      { numRuns: 2000, seed: 1 },
    );
  });

  it(
    "gets through a token of megabytes",
    () => expect(redact(`ghp_${random.repeat(2e5)}`)).toMatch(/^\[REDACTED]/),
    30_000,
  );

  // A search that is quadratic would take minutes.
  it.each(["password", "password=", 'token:"', "curl ", "://a:", "sk-", "eyJ", "a1", " ", "\\", "secret: |\n"])(
    "gets through a long run of %j",
    (unit) => expect(redact(`password: ${unit.repeat(100_000 / unit.length)}`)).toBeTypeOf("string"),
  );
});

describe("redactField", () => {
  it("goes by the name of the field", () => {
    expect(redactField("dbPassword", "open sesame")).toBe("[REDACTED]");
    expect(redactField("session", "055bbf53-ea5a-466a-a9a7-f7309e0db046")).toContain("055bbf53");
  });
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

  it("shows no half of a secret where spaces bring the end of what was read into view", () => {
    for (let gap = 4020; gap < 4060; gap++) {
      expect(excerpt(`see${" ".repeat(gap)}postgres://app:hunter2@db/shop`, 60)).not.toContain("hun");
    }
  });

  it("never cuts a character in two", () => {
    expect(excerpt("ab😀cd", 4)).toBe("ab…");
  });

  it("says how much of a long passage it left out", () => {
    expect(passage(`${"a".repeat(50)}${"z".repeat(50)}`, 10)).toBe("aaaaa…\n[91 characters left out]\n…zzzz");
  });
});
