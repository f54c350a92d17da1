import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    env: { TZ: "UTC" },
    // Many tests start real processes; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
