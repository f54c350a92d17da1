import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { Installation } from "../../lib/features/doctor/checkup.ts";
import { jsonOf, statOf } from "../../lib/util/files.ts";

const manifestSchema = z.object({ version: z.string(), dependencies: z.record(z.string(), z.string()) });

/** A compiled script runs on without the packages it was made from, so one can be missing unnoticed. */
export function installation(): Installation {
  const manifest = fileURLToPath(new URL("../../package.json", import.meta.url));
  const folder = dirname(manifest);
  const { version, dependencies } = manifestSchema.parse(jsonOf(manifest));
  const load = createRequire(manifest);
  const { setupScript } = load("./bin/launcher/codex-packages.js") as { setupScript(): string | undefined };
  const packages = Object.keys(dependencies);
  const isInstalled = (name: string): boolean =>
    (load.resolve.paths(name) ?? []).some((modules) => statOf(join(modules, name, "package.json")));
  return {
    version,
    folder,
    node: process.versions.node,
    packages: packages.length,
    missing: packages.filter((name) => !isInstalled(name)),
    setup: setupScript(),
  };
}
