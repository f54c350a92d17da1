// The ways in which editors and formatters save a lesson's file.
import { parse, stringify } from "yaml";

const withHead = (restyle: (data: object) => string) => (text: string) =>
  text.replace(/(?<=^---\n).*?\n(?=---\n)/s, (head) => restyle(parse(head)));
const crlf = (text: string) => text.replaceAll("\n", "\r\n");

export const SAVED_AS: Record<string, (text: string) => string | Buffer> = {
  "a byte order mark and CRLF": (text) => `\ufeff${crlf(text)}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "spaces after the dashes, and no account or final line end": (text) =>
    text.replace(/\n---\n.*/s, "\n--- \t").replace("---", "---  "),
  "block style, folded, with blank lines and comments": withHead((data) =>
    stringify(data, { indent: 4, lineWidth: 30 }).replace(/^guard:\n.*\n/m, "$&\n# Why\n"),
  ),
  "quoted keys": withHead((data) => stringify(data, { defaultKeyType: "QUOTE_DOUBLE" })),
  JSON: withHead((data) => `${JSON.stringify(data, null, 2)}\n`),
};
