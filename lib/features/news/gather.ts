// Works out, in the background, what is worth a line at the start of a later session.
import type { Project } from "../../clients/project.ts";
import { readConfig } from "../../util/config.ts";
import { count } from "../../util/format.ts";
import type { Host } from "../../util/host.ts";
import { excerpt } from "../../util/text.ts";
import { reviewLessons, type Standing } from "../lessons/verdict/review.ts";
import { readMemory } from "../said/memory.ts";
import { unsortedSessions } from "../said/messages.ts";
import { type NewsItem, setWaitingNews, toldNews } from "./stored.ts";

/** With fewer, a report would seldom show anything that repeats. */
const MANY_SESSIONS = 10;
const MAX_NAME = 60;

export function gatherNews(project: Project, host: Host): void {
  const told = new Set(toldNews(project, host).keys);
  const news = readConfig(host).news === false ? [] : newsOf(project, host);
  setWaitingNews(
    project,
    host,
    news.filter(({ key }) => !told.has(key)),
  );
}

/** The most pressing first. */
function newsOf(project: Project, host: Host): NewsItem[] {
  const { standings } = reviewLessons({ ...host, cwd: project.checkout });
  const withVerdict = (name: Standing["verdict"]["name"]): NewsItem[] =>
    standings.filter(({ verdict }) => verdict.name === name).map(lessonNews);
  return [...withVerdict("not working"), ...withVerdict("working"), ...unreadNews(project, host)];
}

function lessonNews({ lesson, verdict, before, since }: Standing): NewsItem {
  const counts = `${since.failed} of ${count(since.chances, "session")} since, ${before?.failed} of ${before?.chances} before`;
  return {
    key: `${lesson.id} ${lesson.landed} ${verdict.name}`,
    text: `lesson ${excerpt(lesson.id, MAX_NAME)} is ${verdict.name} (the problem came up in ${counts})`,
    command: "/lessons",
  };
}

/** A growing count is the same news, until /patterns has been run again. */
function unreadNews(project: Project, host: Host): NewsItem[] {
  const unread = unsortedSessions(project, host);
  if (unread < MANY_SESSIONS) return [];
  const key = `unread ${readMemory(project, host).round}`;
  return [{ key, text: `${count(unread, "session")} are unread`, command: "/patterns" }];
}
