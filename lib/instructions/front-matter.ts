// The YAML front matter of a Markdown file.
import matter from "gray-matter";

interface FrontMatter {
  /** Empty when the text has none. */
  data: Record<string, unknown>;
  /** The offset at which the Markdown starts: after the byte order mark and the closing fence. */
  bodyStart: number;
  /** Why it could not be parsed. `data` then holds the plain `key: value` lines that could still be made out. */
  problem?: string;
}

const OPENING = /^\uFEFF?---(\w*)[ \t]*\r?\n/;
const CLOSING = /^---[ \t]*(?:\r?\n|$(?![\s\S]))/gm;

// gray-matter evaluates `---js`. Passing options also turns off its cache, which would hide an error the second time.
const OPTIONS = { engines: { js: refuse, javascript: refuse } };

/** Never throws and never runs anything, whatever the text holds. */
export function frontMatterOf(text: string): FrontMatter {
  const opening = OPENING.exec(text);
  CLOSING.lastIndex = opening?.[0].length ?? 0;
  const closing = opening && CLOSING.exec(text);
  if (!opening || !closing) return { data: {}, bodyStart: text.startsWith("\uFEFF") ? 1 : 0 };
  const bodyStart = closing.index + closing[0].length;
  const inner = text.slice(opening[0].length, closing.index);
  try {
    const data: unknown = matter(`---${opening[1]}\n${inner}---\n`, OPTIONS).data;
    if (typeof data === "object" && data && !Array.isArray(data)) return { data: { ...data }, bodyStart };
    return { data: {}, bodyStart, problem: "it is not a list of `key: value` lines" };
  } catch (error) {
    const [reason = ""] = (error instanceof Error ? error.message : String(error)).split("\n");
    return { data: plainFieldsIn(inner), bodyStart, problem: reason.replace(/:$/, "") };
  }
}

function refuse(): never {
  throw new Error("it is written in JavaScript, which is never run");
}

// The usual fault is an unquoted colon in a description, which leaves the meaning plain.
function plainFieldsIn(text: string): Record<string, string> {
  const fields = [...text.matchAll(/^([\w-]+):[ \t]+(\S.*)$/gm)];
  return Object.fromEntries(fields.map(([, key, value = ""]) => [key, value.trim().replace(/^(["'])(.*)\1$/, "$2")]));
}
