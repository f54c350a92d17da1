// What is kept of a session about work that was not checked. This is a stored format: add optional fields only.
import * as z from "zod";
import { usageTotalsOf, usageTotalsSchema } from "../../session/cost.ts";
import { markOf, type Quoter, quoteSchema } from "../../session/marks.ts";
import type { Call, Placed, Session } from "../../session/model.ts";
import { outsideOwnTurns, workOf } from "../../session/query.ts";
import { activeTime, endOfStep } from "../../session/time.ts";
import { CHECK_KINDS, type CheckKind } from "../../shell/programs.ts";
import { groupBy } from "../../util/collections.ts";
import { excerpt } from "../../util/text.ts";
import { checkNamedIn, pastedFailureIn, redCiIn, toldFailureIn } from "../claims/reported-failures.ts";
import { checksOfHook, hookedActionOf } from "../claims/runs.ts";
import { GATES, LAPSE_STATES, type Lapse, workOn } from "./lapses.ts";

const MAX_TEXT = 120;
/** A turn that looks at CI this early was opened for it. */
const OPENING_STEPS = 3;
/** How pre-commit and its like report each hook, by its name. */
const HOOK_RESULT = /^(.{1,80}?)\.{5,120}(?:Passed|Failed)\b/gm;

export function uncheckedSchema() {
  const marked = { mark: z.string(), cite: z.string(), at: z.number() };
  const check = z.enum(CHECK_KINDS);
  /** Code is told apart by its extension, since a check covers only some of a project's languages. */
  const extension = z.string();
  return z.object({
    /** The last edit of each. */
    edited: z.array(z.object({ mark: z.string(), extension })),
    /** The last run of each kind of check on each, with its name. */
    ran: z.array(z.object({ mark: z.string(), extension, check, name: z.string() })),
    lapses: z.array(
      z.object({
        ...marked,
        extension,
        check,
        gate: z.enum(GATES),
        state: z.enum(LAPSE_STATES),
        /** When that check next passed in the session. */
        passedAt: z.number().optional(),
      }),
    ),
    /** The last commit or push at which a git hook was seen to run each kind of check. */
    hooked: z.array(z.object({ ...marked, check })).optional(),
    /** One for each turn in which the person or CI told of a failing check. */
    reports: z.array(
      z.object({
        ...marked,
        by: z.enum(["person", "ci"]),
        check: check.optional(),
        formatter: z.boolean().optional(),
        /** What CI printed, or where the person's words stand. */
        line: z.string().optional(),
        quote: quoteSchema().optional(),
        /** It is what the session began with. */
        first: z.boolean(),
        /** Of its turn, if it opened that. */
        cost: z.object({ activeMs: z.number(), usage: usageTotalsSchema() }).optional(),
      }),
    ),
  });
}

export type UncheckedFacts = z.output<ReturnType<typeof uncheckedSchema>>;
export type KeptLapse = UncheckedFacts["lapses"][number];
export type FailureReport = UncheckedFacts["reports"][number];

export function uncheckedFactsOf(session: Session, quote: Quoter): UncheckedFacts {
  const work = workOn(session);
  return {
    edited: work.map(({ extension, lastEdit }) => ({ mark: markOf(lastEdit, extension), extension })),
    ran: work.flatMap(({ extension, runs }) =>
      runs.map(({ call, kind, name }) => {
        return {
          mark: markOf(call, kind + extension),
          extension,
          check: kind,
          name: excerpt(asTyped(name, call.command), MAX_TEXT),
        };
      }),
    ),
    lapses: work.flatMap(({ extension, lapses }) =>
      firstAndLast(lapses).map(({ place, ...lapse }) => ({
        ...marked(place, extension + lapse.check),
        extension,
        ...lapse,
      })),
    ),
    hooked: hookedIn(session),
    reports: reportsIn(session, quote),
  };
}

function hookedIn(session: Session): UncheckedFacts["hooked"] {
  const last = new Map(
    workOf(session).flatMap((call) => checksShownByHook(call).map((check) => [check, call] as const)),
  );
  return [...last].map(([check, call]) => ({ ...marked(call, check), check }));
}

export function checksShownByHook(call: Call): CheckKind[] {
  if (!call.command || !hookedActionOf(call)) return [];
  const named = [...call.output.matchAll(HOOK_RESULT)].flatMap(([, name = ""]) => checkNamedIn(name) ?? []);
  return [...checksOfHook(call), ...named];
}

/** A task's name leaves out the `run`, without which it may be no command. */
function asTyped(name: string, command = ""): string {
  const withRun = name.replace(" ", " run ");
  return command.includes(withRun) ? withRun : name;
}

/** Of those that are alike. The last is kept because a fork may have copied the first. */
function firstAndLast(lapses: Lapse[]): Lapse[] {
  const alike = groupBy(lapses, ({ check, gate, state, passedAt }) => `${check} ${gate} ${state} ${passedAt}`);
  return [...alike.values()].flatMap(([first, ...others]) => [first, ...others.slice(-1)]);
}

function reportsIn(session: Session, quote: Quoter): FailureReport[] {
  type Told = Pick<FailureReport, "by" | "line" | "quote" | "check" | "formatter"> & { place: Placed; cite?: string };
  const byPerson = session.human.flatMap((message): Told[] => {
    if (message.agentId || message.kind === "builtin" || message.kind === "blocked") return [];
    const failure = pastedFailureIn(message.text) ?? toldFailureIn(message.text);
    if (!failure) return [];
    const text = message.text.includes(failure.line) ? failure.line : message.text;
    return [{ place: message, by: "person", check: failure.check, quote: quote({ cite: message.cite, text }) }];
  });
  const byCi = redCiIn(session.main.calls).map(({ call, shownBy, check, formatter, line }): Told => {
    return { place: call, cite: shownBy.cite, by: "ci", check, formatter, line: excerpt(line, MAX_TEXT) };
  });
  const isOutsideOwnTurns = outsideOwnTurns(session);
  const told = [...byPerson, ...byCi]
    .filter(({ place }) => isOutsideOwnTurns(place))
    .sort((a, b) => a.place.order - b.place.order);
  const firstTurn = session.main.calls[0]?.turn;
  return [...groupBy(told, ({ place }) => place.turn)].map(([number, inTurn]) => {
    const [{ place, ...report }] = inTurn;
    const turn = session.turns.find((one) => one.turn === number);
    const steps = turn?.steps ?? [];
    const before = steps.filter(({ order, calls }) => order < place.order && !calls.some((call) => call === place));
    const opens =
      report.by === "ci"
        ? before.length < OPENING_STEPS && !before.some(({ calls }) => calls.some(({ edits }) => edits))
        : before.length === 0;
    const last = steps.at(-1);
    const delegated = session.agents.flatMap((agent) => agent.steps.filter((step) => step.turn === number));
    const cost =
      opens && turn && last
        ? {
            activeMs: activeTime(session, [{ from: turn.at, to: endOfStep(last) }]),
            usage: usageTotalsOf([...steps, ...delegated]),
          }
        : undefined;
    // "CI is failing" does not say which check, and the look at CI that follows does.
    const { check, formatter } = inTurn.find((one) => one.check) ?? {};
    return { ...marked(place), ...report, check, formatter, first: opens && number === firstTurn, cost };
  });
}

function marked(place: Placed, detail?: string): { mark: string; cite: string; at: number } {
  return { mark: markOf(place, detail), cite: place.cite, at: place.at };
}
