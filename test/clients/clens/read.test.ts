import { describe, expect, it } from "vitest";
import { transcriptsOf } from "../../../lib/clients/catalog.ts";
import { projectOf } from "../../../lib/clients/project.ts";
import { resolveTarget } from "../../../lib/clients/target.ts";
import { spendOfSession } from "../../../lib/session/cost.ts";
import { story } from "../../support/story.ts";
import { workspace } from "../../support/workspace.ts";
import { citesOf, contentOf, readText } from "../support.ts";

const ID = "c1e45000-0000-4000-8000-000000000001";
const PATH = `.clens/distilled/${ID}.json`;
const CART = "/home/dev/shop/src/cart.js";
const at = (seconds: number) => Date.parse("2026-03-02T10:00:00Z") + seconds * 1000;

/** A read, an edit that fails once, tests that fail twice and then pass, and a push that the person refuses. */
function distilled() {
  const call = (seconds: number, tool_name: string, tool_use_id: string, error?: string) => [
    { t: at(seconds), type: "tool_call", tool_name, tool_use_id },
    ...(error ? [{ t: at(seconds + 1), type: "failure", tool_name, tool_use_id, content_preview: error }] : []),
  ];
  const retry = (tool_name: string, tool_use_ids: string[], from: number, to: number, fields: object) => ({
    type: "failure_retry",
    tool_name,
    tool_use_ids,
    attempts: 2,
    start_t: at(from),
    end_t: at(to),
    ...fields,
  });
  const notFound = "<tool_use_error>String to replace not found in file.</tool_use_error>";
  return {
    session_id: ID,
    start_time: at(0),
    transcript_path: "/nowhere/session.jsonl",
    stats: {
      wall_duration_ms: 400_000,
      tool_call_count: 7,
      failure_count: 4,
      tools_by_name: { Read: 1, Edit: 2, Bash: 4 },
      failures_by_tool: { Edit: 1, Bash: 3 },
      unique_files: [CART],
      model: "claude-opus-4-6",
      token_usage: { input_tokens: 10, output_tokens: 2000, cache_read_tokens: 900_000, cache_creation_tokens: 500 },
    },
    backtracks: [
      retry("Edit", ["e1", "e2"], 11, 20, { file_path: CART, error_message: notFound }),
      retry("Bash", ["t1", "t2"], 31, 40, { command: "npm test", error_message: "Exit code 1\nError: total is NaN" }),
      retry("Bash", ["t2", "t3"], 41, 50, { command: "npm test", error_message: "Exit code 1\nError: total is 0" }),
    ],
    decisions: [
      { type: "tool_pivot", t: at(30), from_tool: "Edit", to_tool: "Bash", after_failure: true },
      { type: "timing_gap", t: at(350), gap_ms: 300_000, classification: "user_idle" },
    ],
    file_map: { files: [{ file_path: "src/cart.js", reads: 1, edits: 1, tool_use_ids: ["r1", "e1", "e2"] }] },
    reasoning: [{ t: at(19), thinking: "The text differs, so I will look at the error.", tool_use_id: "e2" }],
    user_messages: [
      { t: at(0), content: "Fix the total", message_type: "prompt" },
      { t: at(349), content: "Body of a command", message_type: "system" },
      { t: at(350), content: "Thanks", message_type: "prompt" },
    ],
    timeline: [
      ...call(5, "Read", "r1"),
      ...call(10, "Edit", "e1", notFound),
      ...call(20, "Edit", "e2"),
      ...call(30, "Bash", "t1", "Exit code 1"),
      ...call(40, "Bash", "t2", "Exit code 1"),
      ...call(50, "Bash", "t3"),
      ...call(360, "Bash", "p1", "The user doesn't want to proceed with this tool use."),
    ],
  };
}

const read = (document: object) => readText(JSON.stringify(document, null, 2), "session.json");

describe("a document without its transcript", () => {
  it("gives the calls that it names, with what it knows of each", () => {
    const { main, cwd, human } = read(distilled());
    expect(main.calls.map(({ tool, subject, outcome }) => [tool, subject, outcome])).toEqual([
      ["Read", CART, "ok"],
      ["Edit", CART, "failed"],
      ["Edit", CART, "ok"],
      ["Bash", "npm test", "failed"],
      ["Bash", "npm test", "failed"],
      ["Bash", "", "ok"],
      ["Bash", "", "refused"],
    ]);
    expect(main.calls[3]).toMatchObject({ exitCode: 1, output: "Error: total is NaN" });
    expect(citesOf(main.steps.flatMap(({ remarks }) => remarks))).toEqual(["#1.3"]);
    expect(human.map(({ text }) => text)).toEqual(["Fix the total", "Thanks"]);
    expect(cwd).toBe("/home/dev/shop");
  });

  it("does not take the body of a skill or a command for the person's words", () => {
    const user_messages = [
      {
        t: at(0),
        content: "<command-message>fix</command-message><command-name>/fix</command-name>",
        message_type: "command",
      },
      { t: at(0), content: "Find the fault and mend it.", message_type: "prompt" },
      { t: at(7), content: "Base directory for this skill: /skills/debug", message_type: "prompt" },
    ];
    expect(read({ ...distilled(), user_messages }).turns.map(({ text }) => text)).toEqual(["/fix"]);
  });

  it("counts each failure in one backtrack, and follows a chain of retries to its end", () => {
    const { backtracks } = read(distilled()).reported!;
    expect(backtracks.map(({ attempts, resolvedBy }) => [attempts.map(({ id }) => id), resolvedBy?.id])).toEqual([
      [["e1"], "e2"],
      [["t1"], "t3"],
      [["t2"], "t3"],
    ]);
  });

  it("takes totals from the statistics, less a refusal", () => {
    const session = read(distilled());
    expect(session.reported).toMatchObject({
      tools: [
        { tool: "Read", calls: 1, failures: 0 },
        { tool: "Edit", calls: 2, failures: 1 },
        { tool: "Bash", calls: 4, failures: 2 },
      ],
      filesModified: [CART],
      pauses: [{ at: at(50), ms: 300_000 }],
      toolSwitches: [{ from: "Edit", to: "Bash" }],
      by: "clens",
    });
    expect(spendOfSession(session).tokens).toEqual({ input: 10, output: 2000, cacheRead: 900_000, cacheWrite: 500 });
    expect(session.main.steps.filter(({ usage }) => usage)).toEqual([]);
  });

  it("calls nothing a success that a sampled timeline leaves open", () => {
    const document = distilled();
    const timeline = document.timeline.filter(({ tool_use_id }) => !/^[ptr]/.test(tool_use_id));
    const session = read({ ...document, timeline });
    expect(session.main.calls.map(({ id, outcome }) => `${id} ${outcome}`).join()).toBe(
      "e1 failed,e2 ok,t1 failed,t2 failed,t3 unfinished",
    );
    expect(session.coverage.warnings[1]).toContain("names 5 of 7 calls");
  });

  it("says that its cost rests on one model's prices", () => {
    expect(read(distilled()).coverage.warnings.join(" ")).toContain("all tokens are priced as that model's");
  });

  it("loses only an entry that is damaged, and counts it", () => {
    const document = distilled();
    const session = read({ ...document, backtracks: [{ type: "failure_retry" }, ...document.backtracks] });
    expect([session.reported?.backtracks.length, session.coverage.damaged]).toEqual([3, 1]);
  });

  it("reads the same on one line and in UTF-16", () => {
    const text = JSON.stringify(distilled());
    for (const content of [text, Buffer.from(`\ufeff${text}`, "utf16le")]) {
      expect(contentOf(readText(content, "copy.json"))).toEqual(contentOf(read(distilled())));
    }
  });

  it("is refused with the remedy when it is cut short", () => {
    expect(() => readText(JSON.stringify(distilled(), null, 2).slice(0, 900))).toThrow(
      /cut short. Run `clens distill`/,
    );
  });

  it("gives the whole report, and says whose detections they are", () => {
    const { write, run } = workspace();
    write(PATH, JSON.stringify(distilled()));
    const { stdout } = run(["backtrack", "--last"]);
    expect(stdout).toContain("Backtrack Analysis: c1e45000");
    for (const part of ["detections are clens's", "total is NaN", "The text differs", "| Edit | 2 | 1 | 50% |"]) {
      expect(stdout).toContain(part);
    }
  });
});

describe.each([undefined, "c1e45", PATH])("the target %s", (target) => {
  const original = (cwd: string) => story({ id: ID, cwd }).prompt("Fix the total").bash("npm test");

  it("is the document when nothing else is left", () => {
    const { write, host } = workspace();
    write(PATH, JSON.stringify(distilled()));
    write(".clens/distilled/broken.json", "{");
    expect(resolveTarget(target, host).session).toMatchObject({ id: ID, client: "clens" });
  });

  it("is the transcript that the document names", () => {
    const { write, host, project } = workspace();
    write(PATH, JSON.stringify({ ...distilled(), transcript_path: original(project).save() }));
    expect(resolveTarget(target, host).session.client).toBe("claude");
  });

  it("is the transcript with its id, although the project has moved", () => {
    const { write, host, add } = workspace();
    write(PATH, JSON.stringify(distilled()));
    add(original("/moved/shop"), "/moved/shop");
    expect(resolveTarget(target, host).session.client).toBe("claude");
  });

  it("is not another session's transcript that the document points to", () => {
    const { write, host } = workspace();
    write(PATH, JSON.stringify({ ...distilled(), transcript_path: story().prompt("Other").bash("ls").save() }));
    expect(resolveTarget(target, host).session.client).toBe("clens");
  });
});

it("lists a session once when both its transcript and its document exist", () => {
  const { write, host, add, project } = workspace();
  write(PATH, JSON.stringify(distilled()));
  add(story({ id: ID, cwd: project }).prompt("Go").bash("ls"));
  expect([...transcriptsOf(host, projectOf(project))].map(({ client }) => client)).toEqual(["claude"]);
});
