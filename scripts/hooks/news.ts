// Gives the person the weekly line as a session starts. Its argument is a folder of the project.
import { readFileSync } from "node:fs";
import { hookOutput } from "../../lib/clients/hooks.ts";
import { projectOf } from "../../lib/clients/project.ts";
import { isWatchedStart } from "../../lib/clients/session-start.ts";
import { takeNews } from "../../lib/features/news/tell.ts";
import { currentHost } from "../../lib/util/host.ts";
import { print } from "./print.ts";

const host = { ...currentHost(), cwd: process.argv[2] ?? process.cwd() };
if (isWatchedStart(readFileSync(0, "utf8"), host)) {
  // Anything but a notice would reach the model.
  print(hookOutput("SessionStart", { notice: takeNews(projectOf(host.cwd), host) }));
}
