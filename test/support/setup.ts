import { setImmediate } from "node:timers/promises";
import { afterAll, afterEach, vi } from "vitest";
import { removeScratch } from "./scratch.ts";

// Tests that wait for a process synchronously never yield, and vitest gives up on a worker that is silent for a minute.
afterEach(() => setImmediate());

// The hook that summarises sessions is detached, and may still be writing.
afterAll(() => vi.waitFor(removeScratch, { timeout: 30_000 }));
