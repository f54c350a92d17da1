// What a call's output shows that a check found. Several analyses ask, so it is remembered.
import type { Call } from "../session/model.ts";
import { readable, showsFailure, showsRedCheck } from "../shell/signs.ts";
import { memoize } from "../text/memoize.ts";

export const showsRed = memoize(({ output }: Call) => showsRedCheck(readable(output)));

export const didNotCompile = memoize(({ output }: Call) => showsFailure(readable(output), "compile"));
