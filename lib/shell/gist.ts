/** A long opening `cd` or a commit's message would crowd out the command itself. */
export function gistOf(command: string): string {
  return command
    .replace(/^cd (?:"[^"\n]{30,400}"|\S{30,400}) ?(?:&&|\n)\s*/, "cd … && ")
    .replace(/(\bcommit [^\n"']{0,40}-a?m )(?:"\$\(cat <<[\s\S]{0,8000}?\n\s*\)"|"[^"]{30,8000}")/, '$1"…"');
}
