// This checkout as a stranger would get it: from a git server, with packages from the registry.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { freshCheckout } from "../../support/checkout.ts";
import { ROOT, scratchFolder } from "../../support/workspace.ts";
import type { Handler } from "./loopback.ts";

const git = (cwd: string, args: string[], input?: Buffer) =>
  execFileSync("git", args, { cwd, input, env: { PATH: process.env.PATH, HOME: scratchFolder() }, maxBuffer: 1 << 28 });

export function publishedRepository(folder = freshCheckout()) {
  git(folder, ["init", "--quiet", "--initial-branch=main"]);
  publish(folder, folder);
  return folder;
}

/** Makes the files of a folder the repository's next commit. */
export function publish(repository: string, folder: string) {
  const inFolder = ["--git-dir", join(repository, ".git"), "--work-tree", folder];
  git(folder, [...inFolder, "add", "--all"]);
  git(folder, [...inFolder, "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "-qm", "Release"]);
}

/** Undefined where this clone lacks that commit. */
export function checkoutOf(commit: string) {
  if (spawnSync("git", ["cat-file", "-e", commit], { cwd: ROOT }).status !== 0) return undefined;
  const folder = scratchFolder();
  execFileSync("tar", ["-x"], { cwd: folder, input: git(ROOT, ["archive", commit]) });
  return folder;
}

/** Git's smart HTTP protocol, which a shallow clone needs. */
export function gitServer(repository: string): Handler {
  const uploadPack = ["upload-pack", "--stateless-rpc"];
  return (request, body, response) => {
    const listing = request.method === "GET";
    response.writeHead(200, {
      "content-type": `application/x-git-upload-pack-${listing ? "advertisement" : "result"}`,
    });
    if (listing) response.write("001e# service=git-upload-pack\n0000");
    response.end(git(repository, [...uploadPack, ...(listing ? ["--advertise-refs"] : []), "."], body));
  };
}

/** How this machine reaches the registry, for an npm that runs in an empty home folder. Undefined when it cannot. */
export function registryAccess() {
  const npm = (...args: string[]) => spawnSync("npm", args, { encoding: "utf8" });
  const reachable =
    npm("view", "tsx", "name", "--prefer-online", "--fetch-retries=0", "--fetch-timeout=20000").status === 0;
  if (!reachable && !process.env.CI) return undefined;
  const network = Object.entries(process.env).filter(([name]) =>
    /^(?:NODE_EXTRA_CA_CERTS|(?:https?|no)_proxy)$/i.test(name),
  );
  return {
    ...Object.fromEntries(network),
    npm_config_registry: npm("config", "get", "registry").stdout.trim(),
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
}
