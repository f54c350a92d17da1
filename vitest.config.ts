import { devNull } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const nowhere = join(devNull, "nowhere");

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    maxWorkers: "100%",
    // Tests make their own home folders. One that forgets must still not find the user's transcripts.
    env: { TZ: "UTC", CLAUDE_CONFIG_DIR: nowhere, CODEX_HOME: nowhere, CLAUDE_CODE_SESSION_ID: "" },
    // Many tests start real processes; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
