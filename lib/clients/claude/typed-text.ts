// The text of a message under the person's role, without what the client itself adds to it.
import { textsOfContent } from "../values.ts";
import type { Content } from "./records.ts";

const CLIENT_TEXT =
  /^(?:<(?:local-command-|bash-std|system-reminder>|user-prompt-submit-hook>|teammate-message)|Caveat: The messages below|Unknown (?:skill|slash command): |Tool loaded\.$)/;
const PASTE_MARKS = /\n{0,2}<pasted_content\b[^<>\n]{0,60}>\n?|\n?<\/pasted_content\b[^<>\n]{0,60}>/g;
/** The client puts these before a person's words. */
const PREAMBLES = ["ide_opened_file", "ide_selection", "system-reminder"];

/** The text of a message without what the editor or the client put in front of it. */
export function typedText(content: Content): string {
  return textsOfContent(content).map(withoutPreambles).filter(Boolean).join("\n").replace(PASTE_MARKS, "");
}

export function isClientText(text: string): boolean {
  return CLIENT_TEXT.test(text);
}

function withoutPreambles(block: string): string {
  let text = block.trim();
  for (;;) {
    const name = PREAMBLES.find((candidate) => text.startsWith(`<${candidate}>`));
    const end = name ? text.indexOf(`</${name}>`) : -1;
    if (!name || end < 0) return text;
    text = text.slice(end + name.length + 3).trimStart();
  }
}
