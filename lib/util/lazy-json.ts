// A JSON object with one field to a line, so that a reader parses only the fields that it uses.
const NEWLINE = 0x0a;
const COLON = 0x3a;
const COMMA = 0x2c;

/** Ordinary JSON. The names of the fields must hold no colon. */
export function fieldsByLine(object: object): string {
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  return `{\n${fields.map(([name, value]) => `${JSON.stringify(name)}:${JSON.stringify(value)}`).join(",\n")}\n}`;
}

/** For the bytes of `fieldsByLine` only. Each field is parsed when it is first read. */
export function parseLazily(bytes: Buffer): object {
  const object = {};
  for (let start = 2, end = bytes.indexOf(NEWLINE, start); end > start; end = bytes.indexOf(NEWLINE, start)) {
    const colon = bytes.indexOf(COLON, start);
    const json = bytes.subarray(colon + 1, bytes[end - 1] === COMMA ? end - 1 : end);
    const name = bytes.toString("utf8", start + 1, colon - 1);
    const get = (): unknown => {
      const value: unknown = JSON.parse(json.toString());
      Object.defineProperty(object, name, { value, writable: true });
      return value;
    };
    Object.defineProperty(object, name, { get, enumerable: true, configurable: true });
    start = end + 1;
  }
  return object;
}
