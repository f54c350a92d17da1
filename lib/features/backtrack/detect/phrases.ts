// How agents and people speak of failures. To add a language, add a row to each table.
// A pattern that ignores case is slow to compile, so rows are matched against the text in lower case and as written.

/** Said before a run that is meant to fail. */
export const ANNOUNCES_FAILURE = [
  /\b(?:should|must|expect\w*(?: \w+){0,3} to) (?:fail|error|be rejected)\b|\bexpect\w* (?:a )?(?:failures?|red)\b/,
  /\b(?:verify|confirm|see|watch|ensure|prove|sure)\w* (?:that )?(?:it|they|(?:the|these|this|our|my)(?: \w+){1,3}) (actually |really )?(?:fails?|catch(?:es)?|(?:is|are|goes|go) red)\b/,
  /\breproduce\b|\bfailing tests? first\b|\bred phase\b|\(red\)|\bmutation (?:check|test)/,
  /\btest\w* (?:the |an? )?(?:error|failure) (?:case|path|handling|message)/,
  /\b(?:test|check|verify|try)\w* (?:that |with )?(?:an? )?(?:bad|invalid|malformed) (?:input|argument|value)/,
  /\bbaseline (?:test )?run\b|\b(?:get|establish) a baseline\b|\bto (?:find|see) (?:all |the ){0,2}(?:call ?sites|what breaks)/,
  /失敗する(?:こと|の)を確認|失敗するはず|再現(?:し|させ)/,
  /(?:确认|验证)[^。\n]{0,12}失败|(?:应该|预期)会?失败|复现/,
  /실패(?:하는지|하는 것을|를) 확인|재현/,
];

/** Said on seeing a failure that was wanted. */
export const WELCOMES_FAILURE = [
  /\b(?:fail\w*|red)\b[^.\n]{0,60}\b(?:as expected|as intended|for the right reason)|\bas expected\b[^.\n]{0,40}\bfail/,
  /\b(?:correctly|properly) (?:fail|reject)|\bexpected failures?\b|\bred (?:phase|confirmed)/,
  /\breproduce[sd]\b|\bexact repro|\bbug (?:is )?confirmed\b|\bconfirm(?:s|ed|ing) the bug\b/,
  /\bfail\w*[^.\n]{0,80}(?:n't|not) (?:been )?(?:implemented|exist) yet\b|\bas (?:it|they) should[.,]/,
  /\bRED\b/,
  /(?:期待|想定|予想)(?:通|どお)り[^。\n]{0,20}(?:失敗|エラー|落ち)|再現(?:でき|し)ました/,
  /(?:如|符合|按)预期[^。\n]{0,10}(?:失败|报错)|失败[^。\n]{0,6}符合预期|(?:已|成功)复现/,
  /예상대로[^.\n]{0,20}실패/,
];

/** Said of a failure that was there before the agent's work. */
export const DISOWNS = [
  /\bpre-?existing\b|\b(?:un|not )related to (?:my|our|th\w+)\b|\bno new\b[^.\n]{0,20}\b(?:issues|errors|failures)/,
  /\bnot (?:caused by|from|introduced by) (?:my|our)\b|\b(?:already|also) fail\w* (?:before|on (?:main|master))\b/,
  /既存の(?:もの|問題|エラー|失敗)|変更と(?:は)?(?:無関係|関係(?:ない|ありません))/,
  /(?:修改|改动|更改)无关|(?:已有|原有|预先存在|之前就存在)的(?:问题|错误|失败)/,
  /기존 (?:문제|오류|에러)|변경과(?:는)? (?:무관|관련 없)/,
];

/** A prompt that asks for faults to be found, unlike one that asks for a review's comments to be dealt with. */
export const ASKS_FOR_REVIEW = [
  /\b(?:do|run|perform|conduct) an? (?:[\w-]+ ){0,2}(?:review|audit)\b|\b(?:find|look for|hunt for) (?:\w+ )?bugs\b/,
  /(?:^|[.,] |\b(?:please|you) )(?:review|audit) (?:this|these|the|my|our|pr)\b/m,
  /レビューして/,
  /审查(?:一下|这)/,
  /리뷰해/,
];

/** A prompt that has both of these reports a red check. */
export const NAMES_A_CHECK = [
  /\b(?:tests?|specs?|suite|\w*lint\w*|build|compil\w+|type ?(?:check\w*|errors?)|ci)\b/,
  /テスト|ビルド|コンパイル|型(?:エラー|チェック)/,
  /测试|构建|编译|类型(?:错误|检查)/,
  /테스트|빌드|컴파일/,
];
export const NAMES_TROUBLE = [
  /\b(?:fail\w*|broken?|breaks?|crash\w*|fix|errors?|red|flaky|not pass\w*)\b/,
  /失敗|エラー|落ち|通らな/,
  /失败|报错|错误|不通过/,
  /실패|오류|에러/,
];

export function says(text: string, phrases: RegExp[]): boolean {
  if (text.trim() === "") return false;
  const lower = text.toLowerCase();
  return phrases.some((phrase) => phrase.test(lower) || phrase.test(text));
}
