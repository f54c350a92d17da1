// How every hook hands its answer to the client.

export function print(json: string): void {
  // Setting up standard output takes a few milliseconds, which a quiet hook need not spend.
  if (!json) return;
  // PowerShell sets this variable, and may decode a hook's output in the console's code page.
  process.stdout.write(process.env.PSModulePath ? json.replace(/[\x7f-\uffff]/g, escaped) : json);
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
