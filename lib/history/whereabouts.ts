// Why a kept summary has no listed transcript. Only one of the reasons is that the client deleted it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { homeHolding, homesOf, isMissing } from "../clients/homes.ts";
import { ifWritable, isWithin, textOf } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { userStateFolder } from "../util/private-files.ts";
import { replaceFile } from "../util/replace-file.ts";

/** `away`: its home is named but not there now. `set aside`: its home is no longer searched. */
export type Whereabouts = "there" | "deleted" | "away" | "set aside";

export function whereaboutsFinder(host: Host): (file: string) => Whereabouts {
  const homes = homesOf(host);
  const missing = homes.filter(isMissing);
  const named = homes.flatMap(({ isNamed, folder }) => (isNamed ? folder : []));
  const onceNamed = withEarlier(named, host);
  return (file) => {
    if (existsSync(file)) return homeHolding(file, homes) ? "there" : "set aside";
    if (onceNamed.length === 0) return "deleted";
    const home = homeHolding(file, homes);
    if (home) return missing.includes(home) ? "away" : "deleted";
    return onceNamed.some((folder) => isWithin(folder, file)) ? "set aside" : "deleted";
  };
}

/** Every home that was ever named is remembered, so that its sessions do not come back as their transcripts expire. */
function withEarlier(named: string[], host: Host): string[] {
  const file = join(userStateFolder(host), "named-homes");
  const earlier = (textOf(file) ?? "").split("\n").filter(Boolean);
  const all = [...new Set([...earlier, ...named])];
  if (all.length > earlier.length) ifWritable(() => replaceFile(file, all.join("\n"), { private: true }));
  return all;
}
