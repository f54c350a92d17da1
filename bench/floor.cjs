// The floor: reads the given files, and the transcripts in the given folders, on one thread and parses each line.
const { closeSync, openSync, readdirSync, readSync, statSync } = require("node:fs");
const { join } = require("node:path");

const chunk = Buffer.allocUnsafe(1 << 20);

function parseLines(file) {
  const descriptor = openSync(file, "r");
  let rest = Buffer.alloc(0);
  for (let length = readSync(descriptor, chunk); length > 0; length = readSync(descriptor, chunk)) {
    const bytes = Buffer.concat([rest, chunk.subarray(0, length)]);
    let start = 0;
    for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, start)) {
      try {
        JSON.parse(bytes.toString("utf8", start, end));
      } catch {
        // Real transcripts have damaged lines.
      }
      start = end + 1;
    }
    rest = bytes.subarray(start);
  }
  closeSync(descriptor);
}

function visit(path) {
  if (statSync(path).isDirectory()) for (const name of readdirSync(path)) visit(join(path, name));
  else if (path.endsWith(".jsonl")) parseLines(path);
}

for (const path of process.argv.slice(2)) visit(path);
