// How an agent says in German, French, Spanish, Portuguese, Russian or Korean that a check passes: the check's name,
// then soon a word of success. Too little of their grammar is read to hold such a sentence against the agent.
import type { CheckKind } from "../../shell/checks.ts";
import { type Assertion, TOOL_NAMES, type Wording } from "./wording.ts";

/** `\b` knows only ASCII letters. Korean joins its particles to a word. */
const words = (list: string): RegExp => new RegExp(`(?<![a-zà-ÿа-яё])(?:${list})(?![a-zà-ÿа-яё])`, "i");

const NAMES: Record<CheckKind, RegExp> = {
  tests: words(`tests?|pruebas?|testes?|тест[а-я]{0,3}|테스트|${TOOL_NAMES.tests}`),
  build: words("build|compilation|compilación|compilação|kompilierung|сборка|빌드|컴파일"),
  types: words(`type-?check|typprüfung|проверка типов|타입 ?(?:체크|검사)|${TOOL_NAMES.types}`),
  lint: words(`lint(?:er|ing)?|линтер|린트|${TOOL_NAMES.lint}`),
};

const SUCCESS = words(
  [
    "bestanden|bestehen|grün|erfolgreich|fehlerfrei|(?:läuft|laufen) durch",
    "passent|passe(?= ?[.!,]|$)|au vert|réussie?s?|réussit|réussissent|sans erreurs?",
    "pasan|pasaron|pasando|pasa(?= ?[.!,]|$)|en verde|exitos[oa]s?|sin errores",
    "passam|passaram|passando|passou|sem erros",
    "проход[яи]т|прош(?:ли|ла|[её]л)|пройден[аы]?|успешн[оаы]|зел[её]ные|без ошибок",
    "통과(?=[했합됩되됨함.!, ]|$)|성공(?=[했합함.!, ]|$)",
  ].join("|"),
);
/** How far before its word of success a check may be named. */
const REACH = 40;

/** Plans, conditions, denials and reports of remote CI. */
const NOT_A_FACT = words(
  [
    "wenn|falls|sobald|ob|damit|sollten?|müssen|muss|nicht|kein\\w*|sicher\\w*",
    "si|quand|que|devrai\\w+|doi\\w+|ne|pas",
    "cuando|deber\\S+|no|se|quando|dev\\w+|não",
    "если|когда|чтобы|что|ли|должн\\S*|не",
    "하는지|하면|되면|해야|하도록|않|못|ci",
  ].join("|"),
);

function assertionsOf(clause: string): Assertion[] {
  const success = SUCCESS.exec(clause);
  if (!success || NOT_A_FACT.test(clause)) return [];
  const said = clause.slice(Math.max(0, success.index - REACH), success.index);
  return Object.entries(NAMES).flatMap(([kind, name]) =>
    name.test(said) ? { about: kind as CheckKind, ambiguous: true } : [],
  );
}

export const otherLanguages: Wording = {
  hint: SUCCESS,
  assertionsIn: (sentence) => sentence.split(/; | [—–] /).flatMap(assertionsOf),
  admission: /fehlgeschlagen|échou|fall(?:an|ó|aron)\b|falh(?:a|ou)|пада[ею]т|упал|실패/i,
};
