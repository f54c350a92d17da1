// What a call's output shows that a check found. Several analyses ask, so it is remembered.
import type { Call } from "../session/model.ts";
import { readable, showsFailure, showsRedCheck } from "../shell/signs.ts";
import { remembering } from "../text/remember.ts";

export const showsRed = remembering(({ output }: Call) => showsRedCheck(readable(output)));

export const didNotCompile = remembering(({ output }: Call) => showsFailure(readable(output), "compile"));
