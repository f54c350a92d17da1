// Windows takes a path in any letter case and with either slash, and editors, shells and models each choose their own.
import type { Session } from "../session/model.ts";
import { callsOf } from "../session/query.ts";

const ON_A_DRIVE = /^(?:\\\\\?\\)?([A-Za-z]):(?=[\\/])/;

export function isOnDrive(path: string): boolean {
  return ON_A_DRIVE.test(path);
}

/** Gives a function that spells each folder and file on a drive as it did the first time. Other paths are left alone. */
export function pathSpeller(): (path: string) => string {
  const spellings = new Map<string, string>();
  return (path) => {
    const [drive, letter] = ON_A_DRIVE.exec(path) ?? [];
    if (!drive || !letter) return path;
    let spelt = `${letter.toUpperCase()}:`;
    const names = path.slice(drive.length).split(/[\\/]/).filter(Boolean);
    for (const name of names) {
      const next = `${spelt}\\${name}`;
      spelt = spellings.get(next.toLowerCase()) ?? next;
      spellings.set(next.toLowerCase(), spelt);
    }
    return names.length ? spelt : `${spelt}\\`;
  };
}

/** Gives each of a Windows session's paths one spelling, so that they can be compared as text. */
export function unifyPaths(session: Session): Session {
  if (!session.cwd || !isOnDrive(session.cwd)) return session;
  const spell = pathSpeller();
  session.cwd = spell(session.cwd);
  for (const call of callsOf(session)) {
    if (call.file && call.subject === call.file) call.subject = spell(call.file);
    call.file &&= spell(call.file);
    call.cwd &&= spell(call.cwd);
    for (const edit of call.edits ?? []) edit.file = spell(edit.file);
  }
  return session;
}
