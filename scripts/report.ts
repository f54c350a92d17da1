import { readTranscript } from "../lib/clients/catalog.ts";
import { projectOf } from "../lib/clients/project.ts";
import { resolveTarget } from "../lib/clients/target.ts";
import { rememberedAudit } from "../lib/features/audit/memory.ts";
import { backtrackReportOf } from "../lib/features/backtrack/report.ts";
import { reviewLessons } from "../lib/features/lessons/verdict/review.ts";
import { patternReport } from "../lib/features/patterns/report.ts";
import { projectPage } from "../lib/features/picture/project/page.ts";
import {
  type ReportFile,
  saveReport,
  type Written,
  writtenJson,
  writtenMarkdown,
} from "../lib/features/picture/report-file.ts";
import { sessionPage } from "../lib/features/picture/session-page.ts";
import { emptyMemory, readMemory } from "../lib/features/said/memory.ts";
import { transcriptsIn } from "../lib/history/scope.ts";
import { progressOn } from "../lib/output/progress.ts";
import type { Coverage } from "../lib/session/model.ts";
import { hashOf } from "../lib/util/hash.ts";
import type { Host } from "../lib/util/host.ts";
import { UserError } from "../lib/util/user-error.ts";
import { JSON_OPTION, LAST_OPTION, runCommand } from "./cli/command.ts";
import { landedLessons } from "./cli/landed.ts";

const NAME_DIGITS = 8;

type Picture = Omit<Written, "file" | "bytes"> & ReportFile;

/** A page is still worth drawing without a file that cannot be read. `notes` gets what was left out, and why. */
function unlessUnreadable<Value>(read: () => Value, what: string, notes: string[]): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    notes.push(`Left out: ${what}. ${error.message}`);
    return undefined;
  }
}

function withNotes(coverage: Coverage, notes: string[]): Coverage {
  return { ...coverage, warnings: [...coverage.warnings, ...notes] };
}

function sessionPicture(wanted: string | undefined, host: Host): Picture {
  const target = resolveTarget(wanted, host);
  const { session } = target;
  const notes: string[] = [];
  const project = projectOf(session.cwd ?? host.cwd);
  const memory = unlessUnreadable(() => readMemory(project, host), "the themes of messages", notes);
  return {
    text: sessionPage(backtrackReportOf(session), memory?.themes, notes),
    name: session.id,
    transcripts: [session.file],
    target,
    coverage: withNotes(session.coverage, notes),
  };
}

async function projectPicture(host: Host): Promise<Picture> {
  const progress = progressOn(process.stderr);
  const notes: string[] = [];
  const lessons = await landedLessons(host);
  const themes = unlessUnreadable(() => readMemory(projectOf(host.cwd), host), "what you keep saying", notes);
  const report = patternReport({}, host, { onProgress: progress.show, lessons, themes: themes ?? emptyMemory() });
  progress.clear();
  const { checkout: project, coverage } = report;
  const name = `project-${hashOf(project, NAME_DIGITS)}`;
  const sessions = [...report.sessions, ...report.spend.sessions.map(({ session }) => session)];
  const files = new Map(sessions.flatMap(({ id, file, deleted }) => (deleted ? [] : [[id, file]])));
  const listed = new Map(transcriptsIn({}, host).map((transcript) => [transcript.file, transcript]));
  const audited = unlessUnreadable(() => ({ audit: rememberedAudit(projectOf(host.cwd), host) }), "the rules", notes);
  // A lesson that watches a theme cannot be judged without the themes.
  const review = themes ? reviewLessons(host) : unlessUnreadable(() => reviewLessons(host), "the lessons", notes);
  const unreadable = { themes: !themes, audit: !audited };
  const text = projectPage({ report, review, audit: audited?.audit, unreadable }, (id) => {
    const transcript = listed.get(files.get(id) ?? "");
    return transcript && readTranscript(transcript);
  });
  return { text, name, transcripts: [...files.values()], project, coverage: withNotes(coverage, notes) };
}

runCommand(
  {
    name: "report",
    summary: "Draw a session, or a project's recurring problems, as one self-contained HTML file.",
    operands: ["[TARGET]"],
    options: {
      ...LAST_OPTION,
      project: { help: "What keeps going wrong in this project, with the evidence, in place of one session" },
      out: { value: "FILE", help: "Where to write it, if not in your cache folder. Only a report is ever replaced" },
      ...JSON_OPTION,
    },
    example: "afteraction report 19ce1f4c --out session.html",
  },
  async ({ operands: [wanted], options, host }) => {
    if (options.project && (wanted !== undefined || options.last)) {
      throw new UserError("Give either --project or a session, not both. --project draws the project you are in.");
    }
    const { text, name, transcripts, ...subject } = options.project
      ? await projectPicture(host)
      : sessionPicture(wanted, host);
    const written = {
      file: saveReport({ text, name, transcripts }, options.out, host),
      bytes: Buffer.byteLength(text),
      ...subject,
    };
    return options.json ? writtenJson(written) : writtenMarkdown(written);
  },
);
