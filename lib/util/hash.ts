import { createHash } from "node:crypto";

const FNV_PRIME = 0x01000193;

/** The first `length` hexadecimal digits of the content's SHA-256. */
export function hashOf(content: string | Uint8Array, length = 64): string {
  return createHash("sha256").update(content).digest("hex").slice(0, length);
}

/** FNV-1a, for short names. Patterns' ids and files in the state folder are made with it, so its values must stay. */
export function checksumOf(text: string): string {
  let sum = text.length;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), FNV_PRIME);
  return (sum >>> 0).toString(16).padStart(8, "0");
}
