// `npm run sample`: a subcommand, by default `patterns`, on the made-up history and never on the user's own.
import { sampleHistory } from "./sample-history.ts";
import { removeScratch } from "./scratch.ts";

const args = process.argv.slice(2);
const { stdout, stderr, status } = sampleHistory().run(args.length > 0 ? args : ["patterns"]);
removeScratch();
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = status ?? 1;
