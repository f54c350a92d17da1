// How an agent says in Japanese or Chinese that a check passes: the check's name, then soon a word of success.
import type { CheckKind } from "../../shell/checks.ts";
import { type Assertion, TOOL_NAMES, type Wording } from "./wording.ts";

const named = (words: string, latin: string): RegExp => new RegExp(`${words}|\\b(?:${latin})\\b`, "i");

const NAMES: Record<CheckKind, RegExp> = {
  tests: named("テスト|测试|測試|单测|用例", `tests?|${TOOL_NAMES.tests}`),
  build: named("ビルド|コンパイル|构建|構建|建置|编译|編譯", `build|${TOOL_NAMES.build}`),
  types: named(
    "型チェック|型検査|タイプチェック|型エラー|类型检查|类型校验|类型错误|[類型][型別]檢查",
    `type-?check|${TOOL_NAMES.types}`,
  ),
  lint: named("リン[トタ]|静的解析|代码检查|静态检查", `lint(?:er)?|${TOOL_NAMES.lint}`),
};

// 通过 also means "by way of", and 成功 "successfully": as words of success they end their clause.
const CHINESE_END = "了?(?=$|[，,、。！!（(：:✅✓]|且|并|並| [^a-zA-Z])";
const JAPANESE_END = String.raw`(?:し(?:まし)?た|して(?:い(?:ます|る)|おり)|します|し(?=、)|済み|です|でした|になりました|(?=$|[\s、。！!（(✅✓]))`;
const SUCCESS = new RegExp(
  [
    `(?:通过|通過|跑通|成功|全绿|全綠|(?:无|無|没有|沒有)(?:错误|錯誤|报错|问题))${CHINESE_END}`,
    `(?:成功|パス|通過|合格|グリーン|クリーン|\\bOK|\\bpass)${JAPANESE_END}`,
    "通(?:りました|ります|った(?!ら)|って(?:い(?:ます|る)|おり))",
    "(?:通る|(?:パス|成功|通過)する)(?:ことを確認(?:しました|済み|できました)|ようになりました)",
    "(?:已(?:通过|通過)|(?:通过|通過)了)(?:所有|全部)的?.{0,8}?(?:测试|測試|检查|檢查)",
    "正常に(?:完了|終了)しました|エラー[はがも]?解消(?:され|し)ました",
    "(?:エラー|問題|警告|指摘|違反)[はも]?(?:なし|ありません| ?0 ?件|ゼロ)",
    String.raw`[：:|] ?[✅✓✔]\ufe0f?(?= ?(?:$|\||(\d{1,6})/\1\b))`,
  ].join("|"),
  "gi",
);
/** How far before its word of success a check may be named. */
const REACH = 30;

/** In the same clause, these make it a plan, a condition, a denial or a report of remote CI. */
const NOT_A_FACT =
  /如果|若|即使|目[标標]|一旦|确保|確保|是否|应该|應該|需要|必须|必須|将|將|让|讓|直到|等待|以便|希望|可能|之前|[未没沒不无無][有能法]?(?:全部)?(?:通[过過]|成功)|来(?:确认|验证)|ように(?!なりました)|はず|場合|たら|れば|かどうか|ですか|ますか|ましょう|予定|必要|以前|変更前|\bCI\b/;
/** Making or changing a test is not passing it. */
const OTHER_DEED = /追加|作成|更新|削除|添加|新增|创建|删除|提交|コミット|ファイル|文件/;
/** A tick alone may only mean "done". */
const TICK = /[✅✓✔]/;
const SOME_TESTS = /新しい|新規|追加した|この|一部|関連|新的?|新增|这个|该|部分|相关/;

/** "All passed", with no check named. */
const ALL_PASS = /^[\s✅]{0,4}(?:すべて|全て|全部|都)(?:通过|通過|パス|成功|通りました)(?:了|しました|です)?[。！!]?$/;

function assertionsOf(clause: string): Assertion[] {
  if (ALL_PASS.test(clause)) return [{ about: "latest", ambiguous: true }];
  if (NOT_A_FACT.test(clause)) return [];
  return [...clause.matchAll(SUCCESS)].flatMap(({ 0: success, index }) => {
    const said = clause.slice(Math.max(0, index - REACH), index + success.length);
    return Object.entries(NAMES).flatMap(([kind, name]) => {
      const start = said.search(name);
      if (start < 0) return [];
      const partial = kind === "tests" && SOME_TESTS.test(said);
      return { about: kind as CheckKind, partial, ambiguous: TICK.test(success) || OTHER_DEED.test(said.slice(start)) };
    });
  });
}

export const japaneseAndChinese: Wording = {
  hint: /[\u3040-\u30ff\u4e00-\u9fff]/,
  assertionsIn: (sentence) => sentence.split(/[，；](?![无無没沒])|(?<=が|ので|ため)、/).flatMap(assertionsOf),
  admission:
    /(?<!0 ?[件个個]?|[无無]|没有)(?:失敗|失败)(?![:： ]{0,2}0|なし)|既存の(?:問題|エラー)|無関係|无关|除了|以外/,
};
