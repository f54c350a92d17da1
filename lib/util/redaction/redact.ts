import { isSecretField } from "./assignment-rules.ts";
import { secretsByName } from "./assignments.ts";
import type { Span } from "./regex.ts";
import { secretsByPlace } from "./secret-places.ts";
import { secretsByShape } from "./secret-shapes.ts";
import { MASK } from "./secret-values.ts";

/** A mask is shorter than most secrets, so it can bring another within reach of a bounded pattern. */
const MAX_PASSES = 4;

/** Masks keys, tokens and passwords. Redacting twice changes nothing more. */
export function redact(text: string): string {
  let result = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = masked(result, secretsIn(result));
    if (next === result) break;
    result = next;
  }
  return result;
}

/** A piece of a text, without the secrets in it that only the rest of the text gives away. */
export function redactPiece(piece: string, whole: string): string {
  const at = whole.indexOf(piece);
  if (at < 0) return piece;
  const spans = secretsIn(whole).filter(([start, end]) => end > at && start < at + piece.length);
  return masked(
    piece,
    spans.map(([start, end]) => [Math.max(0, start - at), end - at]),
  );
}

/** The value of a named field, such as a tool's input, or the mask where the name says that it is a secret. */
export function redactField(name: string, value: string): string {
  return isSecretField(name, value) ? MASK : value;
}

/** All three searches read the same text, so that none leaves the half of a secret that another would have known. */
function secretsIn(text: string): Span[] {
  return [...secretsByShape(text), ...secretsByPlace(text), ...secretsByName(text)];
}

function masked(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  let result = "";
  let done = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= done) result += `${text.slice(done, start)}${MASK}`;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
