// Tells a new incident from a second report of a known one.
import { parseCitation } from "../../session/citation.ts";
import type { Sighting } from "./gap.ts";

/**
 * How many incidents the sightings add to those known. What one finding cites in one session is one incident, and it
 * is a known one when it shares a turn with what was cited before, in that session or in a fork of it.
 */
export function countNewIncidents(known: Sighting[], sightings: Sighting[]): number {
  const seen = [...known];
  let added = 0;
  for (const session of new Set(sightings.map((sighting) => sighting.session))) {
    const incident = sightings.filter((sighting) => sighting.session === session);
    if (!incident.some((one) => seen.some((other) => overlap(one, other)))) added++;
    seen.push(...incident);
  }
  return added;
}

function overlap(one: Sighting, other: Sighting): boolean {
  if (one.session !== other.session) return one.time !== undefined && one.time === other.time && one.at === other.at;
  const [first, last] = turnsOf(one);
  const [otherFirst, otherLast] = turnsOf(other);
  return first <= otherLast && otherFirst <= last;
}

function turnsOf({ at }: Sighting): [number, number] {
  const citation = parseCitation(at);
  const first = citation?.from.turn ?? 0;
  return [first, citation?.to?.turn ?? first];
}
