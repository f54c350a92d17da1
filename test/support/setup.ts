import { setImmediate } from "node:timers/promises";
import { afterEach } from "vitest";

// Tests that wait for a process synchronously never yield, and vitest gives up on a worker that is silent for a minute.
afterEach(() => setImmediate());
