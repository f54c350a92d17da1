import { projectOf } from "../lib/clients/project.ts";
import { doctorJson, doctorMarkdown } from "../lib/features/doctor/markdown.ts";
import { surveySources } from "../lib/features/doctor/survey.ts";
import { retentionOf } from "../lib/instructions/settings.ts";
import { JSON_OPTION, runCommand } from "./cli/command.ts";
import { installation } from "./cli/installation.ts";

runCommand(
  {
    name: "doctor",
    summary: "Show where transcripts are looked for, whether they can be read, and how long they are kept.",
    operands: [],
    options: JSON_OPTION,
    example: "afteraction doctor",
  },
  ({ options, host }) => {
    const checkup = {
      now: host.now,
      project: projectOf(host.cwd).root,
      installation: installation(),
      sources: surveySources(host),
      retention: retentionOf(host),
    };
    return options.json ? doctorJson(checkup) : doctorMarkdown(checkup);
  },
);
