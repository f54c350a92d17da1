import { resolveTarget } from "../lib/clients/target.ts";
import { sessionsNear } from "../lib/features/trace/related/footprint.ts";
import { relationsOf } from "../lib/features/trace/related/relations.ts";
import { relatedJson, relatedMarkdown } from "../lib/features/trace/related/report.ts";
import { JSON_OPTION, LAST_OPTION, runCommand } from "./cli/command.ts";

runCommand(
  {
    name: "related",
    summary: "Find the sessions that one was forked from, took over from, or shares files or time with.",
    operands: ["[TARGET]"],
    options: {
      ...LAST_OPTION,
      all: { help: "Compare with every session of the project, not only those nearest in time" },
      ...JSON_OPTION,
    },
    example: "afteraction related 19ce1f4c",
  },
  ({ operands, options, host }) => {
    const target = resolveTarget(operands[0], host);
    const nearby = sessionsNear(target.session, host, { all: options.all });
    const relations = relationsOf(nearby.own, nearby.others);
    return options.json ? relatedJson(target.session, relations, nearby) : relatedMarkdown(target, relations, nearby);
  },
);
