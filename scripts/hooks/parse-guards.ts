// Validates guards for the hook: a JSON list of their texts in, a list of guards and problems out.
import { readFileSync } from "node:fs";
import { parseGuard } from "../../lib/features/guards/live/parse.ts";

const texts: string[] = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify(texts.map(parseGuard)));
