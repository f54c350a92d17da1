// The words of compilers, build tools and git that follow the user's locale. Each is the alternatives of a regular
// expression: German, French, Spanish, Portuguese, Italian, Polish, Turkish, Russian, Japanese, Chinese and Korean.

/** "error", as a label and in a count. */
export const ERROR =
  "(?:Fehler|[Ee]rreur(?:s|\\(s\\))?|[Ee]rrores|[Ee]rro(?:s|\\(s\\))?|[Ee]rror[ei]|[Bb]łąd|[Hh]ata|[Оо]шиб(?:ка|ок)|エラー|错误|錯誤|오류)";

/** "fatal" and "fatal error". French puts a space before the colon. */
export const FATAL =
  "(?:[Ss]chwerwiegend(?:er Fehler)?|erreur fatale|error fatal|erro fatal|errore fatale|fatale?|krytyczny|(?:фатальная|критическая) ошибка|致命的エラー|致命错误|嚴重錯誤|致命錯誤|심각한 오류)";

export const COLON = "[ \\u00a0]?[:：]";

/** A count of errors on a line of its own, as MSBuild and javac end. `digits` is a pattern for the number. */
export function errorCount(digits: string): string {
  return `(?:${digits} ?(?:个|個)?${ERROR}|${ERROR}:? ?${digits}(?:個|개)?)\\r?$`;
}

/** `dotnet test` sums up in one shape in every language: a verdict with `!`, then the failed, passed and skipped. */
export function dotnetSummary(failed: string): string {
  return `[^\\s!][^!\\n]{0,20}! {0,8}[-–:][^\\d\\n]{1,30}${failed}(?:[,、，][^\\d\\n]{1,30}\\d{1,6}){3}`;
}
