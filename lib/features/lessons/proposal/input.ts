// From the bytes on standard input to findings of the right shape.

import { refuseIfAny } from "../../../util/problems.ts";
import { UserError } from "../../../util/user-error.ts";
import { describeIssues, missingKey, parseYamlInput } from "../../../util/yaml-input.ts";
import { findingSchema, type ProposedFinding, proposalSchema } from "./schema.ts";

export const REFUSED = "The proposal was refused, and nothing was changed. Fix this and propose again:";
const HOW = "Pipe YAML with `session` and `findings` to `afteraction propose`; its --help has an example.";

export interface Proposed {
  session?: string;
  /** Undefined in the place of one whose shape is wrong. */
  findings: (ProposedFinding | undefined)[];
  problems: string[];
}

export function parseProposal(bytes: Buffer): Proposed {
  const data = parseYamlInput(bytes, "proposal", HOW);
  if (!data) throw new UserError(`No proposal came on standard input. ${HOW}`);
  const whole = proposalSchema.safeParse(data, { error: missingKey });
  if (!whole.success) refuseIfAny(describeIssues(whole.error, "The proposal"), REFUSED);
  const parsed = (whole.data?.findings ?? []).map((finding) => findingSchema.safeParse(finding, { error: missingKey }));
  return {
    session: whole.data?.session,
    findings: parsed.map(({ data: finding }) => finding),
    problems: parsed.flatMap(({ error }, index) => (error ? describeIssues(error, `Finding ${index + 1}`) : [])),
  };
}
