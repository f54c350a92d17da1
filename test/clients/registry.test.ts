import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { describe, expect, it } from "vitest";
import type { CodingAgent } from "../../lib/clients/client.ts";
import { instructionFile } from "../../lib/clients/instruction-files.ts";
import { transcriptAt } from "../../lib/clients/listing.ts";
import { CLIENTS, clientIds, codingAgents, runningAgent } from "../../lib/clients/registry.ts";
import { addCall, finishSession, openTurn, settleCall, startSession, stepFor } from "../../lib/session/builder.ts";
import { ROOT, workspace } from "../support/workspace.ts";

describe("outside lib/clients", () => {
  const lines = ["lib", "scripts"]
    .flatMap((top) =>
      readdirSync(join(ROOT, top), { recursive: true, encoding: "utf8" }).map((file) => join(top, file)),
    )
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => file.endsWith(".ts") && !file.startsWith("lib/clients/"))
    .flatMap((file) =>
      readFileSync(join(ROOT, file), "utf8")
        .split("\n")
        .filter((line) => !/^\s*(?:\/\/|\/?\*)/.test(line))
        .map((line) => `${file}: ${line.trim()}`),
    );
  const ids = clientIds().join("|");
  const holding = (pattern: string) => lines.filter((line) => new RegExp(pattern).test(line));

  it("no code names a client by its id, or imports its folder", () => {
    expect(lines.length).toBeGreaterThan(1000);
    expect(holding(`["'\`](?:${ids})["'\`]|clients/(?:${ids})/`)).toEqual([]);
  });

  it("no code knows where a client's home is", () => {
    expect(codingAgents().flatMap(({ home }) => holding(`${home.variable}|${home.alias}`))).toEqual([]);
  });
});

describe("a made-up client", () => {
  const { host, home, project, write } = workspace();
  const transcript = write("../.quill/q-0001.log", "quill");
  write("QUILL.md", "Run the tests with `make check`.\n");
  write("CLAUDE.md", "For another agent.\n");

  const quill: CodingAgent = {
    kind: "agent",
    id: "quill",
    name: "Quill",
    home: { alias: "~/.quill", variable: "QUILL_HOME", path: () => join(home, ".quill") },
    shortId: (id) => id.slice(0, 4),
    folders: () => [join(home, ".quill")],
    list: (_, { idPrefix = "" } = {}) =>
      "q-0001".startsWith(idPrefix) ? transcriptAt("quill", transcript, "q-0001") : [],
    isUsualPath: (file) => file.endsWith(".log"),
    recognises: (file) => readFileSync(file, "utf8") === "quill",
    readHeader: () => ({ folders: [project], delegated: false }),
    lastActive: () => host.now,
    read(file) {
      const builder = startSession("quill", file);
      const moment = { uuid: "1", at: host.now };
      Object.assign(builder.session, { id: "q-0001", cwd: project });
      openTurn(builder, moment, { opener: "prompt", text: "Look" });
      const look = { id: "c", tool: "look", kind: "read", subject: "a.ts", input: {} } as const;
      const call = addCall(builder, moment, stepFor(builder, moment, "m"), look);
      settleCall(builder, moment, call, { outcome: "ok", output: "" });
      return finishSession(builder);
    },
    instructions: {
      fileNames: ["QUILL.md"],
      projectFolders: [".quill"],
      subfolders: [],
      userFileNames: ["QUILL.md"],
      files: ({ cwd }) => instructionFile(join(cwd, "QUILL.md"), { scope: "project", loads: "always" }),
      dropsComments: false,
      switchOff: undefined,
      skills: { folders: () => [], namedBy: "folder", findsNested: false, loadedBy: "file" },
      memoryFolder: () => undefined,
      hooks: () => ({ hooks: [], broken: [] }),
    },
    retention: () => ({ days: 7, setting: "keepDays", userSettings: join(home, ".quill", "config"), unparsed: [] }),
    hooksCanAsk: false,
    runningSession: ({ env }) => (env.QUILL_SESSION ? { sessionId: env.QUILL_SESSION } : undefined),
  };
  // The features' schemas read the registry as they load, so they are imported after this.
  CLIENTS.push(quill);

  it("has its session found, named, and set beside its own instructions", async () => {
    const { resolveTarget } = await import("../../lib/clients/target.ts");
    const { inventoryOf } = await import("../../lib/features/instructions/inventory.ts");
    const { instructionsJson } = await import("../../lib/features/instructions/json.ts");
    const { instructionsMarkdown } = await import("../../lib/features/instructions/markdown.ts");
    const target = resolveTarget(undefined, host);
    const inventory = inventoryOf(host, target.session);
    expect(instructionsMarkdown({ inventory, target })).toContain("What Quill loads");
    expect(JSON.parse(instructionsJson(inventory, target.session))).toMatchObject({
      client: "quill",
      session: { id: "q-0001", client: "quill" },
      files: [{ file: join(project, "QUILL.md") }],
    });
  });

  it("is in the doctor's report, with its retention", async () => {
    const { checkupOf } = await import("../../lib/features/doctor/checkup.ts");
    const { doctorMarkdown } = await import("../../lib/features/doctor/output.ts");
    const text = doctorMarkdown(checkupOf(host, { version: "1", folder: ROOT, node: "20", packages: 0, missing: [] }));
    expect(text).toMatch(/## Quill\n\n.*\n- Sessions: 1 /);
    expect(text).toContain("Quill deletes a transcript 7 days after");
  });

  it("may have its instruction files patched, but its agent cannot approve that", async () => {
    const { instructionPlace } = await import("../../lib/instructions/patch/place.ts");
    expect(instructionPlace("QUILL.md", project, host).personal).toBe(false);
    expect(instructionPlace("~/.quill/QUILL.md", project, host).personal).toBe(true);
    expect(runningAgent({ ...host, env: { QUILL_SESSION: "q-0001" } })).toEqual({ canAsk: false });
  });
});
