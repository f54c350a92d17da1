// The other places at which a gap was seen count towards its frequency, so each must exist.
import { resolveTarget } from "../../../clients/target.ts";
import { openCitation } from "../../../session/citation.ts";
import type { Host } from "../../../util/host.ts";
import { attempt } from "../../../util/problems.ts";
import { UserError } from "../../../util/user-error.ts";
import type { CitedPlace, Gap } from "./gap.ts";

/** The gap with each place of `seen` under its session's full id, and with its time. One that does not open is a problem. */
export function withSightingsOpened(gap: Gap, host: Host, problems: string[], where: string): Gap {
  const open = (place: CitedPlace): CitedPlace | [] =>
    attempt(problems, `${where}, seen at ${place.session} ${place.at}`, () => opened(place, host)) ?? [];
  return gap.seen ? { ...gap, seen: gap.seen.flatMap(open) } : gap;
}

function opened({ session: name, at }: CitedPlace, host: Host): CitedPlace {
  const { session } = resolveTarget(name, host);
  const { prompts, steps } = openCitation(session, at);
  const [first] = [...prompts, ...steps].sort((a, b) => a.order - b.order);
  if (!first) throw new UserError("nothing stands there.");
  return { session: session.id, at: first.cite, time: first.at > 0 ? new Date(first.at).toISOString() : undefined };
}
