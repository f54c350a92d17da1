// Secrets that their place gives away though no name stands before them: in an address, a header, a command or a file.
import { matchesOf, NEXT_LINE, type Span } from "./regex.ts";
import { isPasswordLike, isPlaceholder, isRandom, isSentenceWord, isSetting } from "./secret-values.ts";

interface Place {
  /** The pattern is compiled and run only where the text, in lower case, fits this. */
  cue: RegExp;
  /** Its one group is the secret, with or without quotes. */
  pattern: RegExp;
  /** For a place where other things stand too. */
  test?: (value: string) => boolean;
}

const QUOTED = /\\"[^"\n]{1,300}\\"|"[^"\n]{1,2000}"|'[^'\n]{1,2000}'/.source;
const WORD = `(${QUOTED}|[^\\s\`<>|-][^\\s\`]{0,2000}?(?=[;"')\\]},]{0,4}(?:[\\s\`]|\\\\n|$)))`;
/** The words between a program and its flag, over continued lines. */
const WORDS = `(?:[^\\n;&|\\\\\`]|[;&](?=\\w)|\\\\${NEXT_LINE}(?![ \\t])|\\\\[^\\n]){0,400}?(?<=[ \\t→])`;

/** Programs, and what stands right before the secret that they take. Flags such as `--password` are names. */
const FLAGS: [programs: RegExp, flag: RegExp][] = [
  [/mysql\w{0,10}|mariadb[\w-]{0,10}|7za?|unrar/, /-p(?!ort\b)/],
  [
    /sshpass(?= -p)|mongo(?:sh|dump|restore|export|import)?|cqlsh|useradd|(?:unlock|create)-keychain|cypher-shell/,
    /-p ?/,
  ],
  [/(?:docker|podman|az|oc|cf|registry|skopeo) login/, /-p[ =]/],
  [/sqlcmd|bcp|isql|unzip|zip|mosquitto_[ps]ub|ipmitool|ssh-keygen/, /-P ?/],
  [/ssh-keygen/, /-N /],
  [/redis-cli|valkey-cli/, /(?:-a|AUTH|auth) /],
  [/ldap(?:search|add|modify|delete|whoami)|add-generic-password/, /-w /],
  [/gh secret set/, /(?:-b|--body)[ =]/],
  [/openssl/, /(?:pass:|-[kK] )/],
  [/htpasswd/, /-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:[^\s-]\S{0,200} ){1,2}(?=\S{1,200}(?:\n|$| [&|>]))/],
  [/rabbitmqctl/, /(?:add_user|change_password) \S{1,100} /],
  [/nuget push|snmpwalk/, /(?:-k|-A) /],
  [/doctl|k3s/, /-t /],
  [/xfreerdp/, /\/p:/],
  [/lftp/, /-u [^\s,]{1,100},/],
  [/net user/, /(?<=user )\S{1,100} (?!\/|\*\s)/],
  [/vault login/, /(?<=login )(?!\w{1,20}=|[a-z]{1,12}\b)/],
];

/** Programs that read a secret from their input. */
const READS_SECRET =
  /(?:[^\n|]{0,200}--(?:password-stdin|with-token|passphrase-fd)|sudo -\w{0,3}S|(?:sudo )?(?:chpasswd|passwd)|[^\n|]{0,30}(?:secrets? (?:set|put|create)|env add))/
    .source;
const STDIN_CUE = /-stdin|with-token|passphrase-fd|sudo -|passwd|secrets? |env add/;

const place = (cue: RegExp, pattern: RegExp | string, test?: Place["test"]): Place => ({
  cue,
  pattern: new RegExp(pattern, typeof pattern === "string" ? "gd" : `gd${pattern.flags}`),
  test,
});

const PLACES: Place[] = [
  // Addresses: a URL, one whose password has a slash, one with a token as its user, a signed one
  place(/:\/\//, /:\/\/[^\s/:@"'`]{0,200}:([^\s/"`]{1,300})@(?!sha256:)/),
  place(/:\/\//, /:\/\/[\w.@-]{1,60}:(?!\d{1,5}[/"'`])([^\s@"`]{1,100})@(?!sha256:)[\w.-]{1,200}[:/]/),
  place(/:\/\//, /:\/\/([\w-]{16,200})(?::|:x-oauth-basic)?@/, isRandom),
  place(
    /[?&;](?:sig|x-amz-sig|x-goog-sig|code=|appid=)/,
    /[?&;](?:sig|(?:x-\w{3,4}-)?signature|code|appid)=([\w%+/=-]{16,8000})/i,
    isRandom,
  ),
  place(/%3d/, /(?:token|key|secret|password)%3D((?:[\w.-]|%(?!26)){12,8000})/i, isRandom),
  place(
    /infura|alchemy|quiknode/,
    /(?:infura\.io|alchemy(?:api)?\.\w{2,3}|quiknode\.pro)(?:\/ws)?(?:\/v\d)?\/([\w-]{20,8000})/,
    isRandom,
  ),
  // Go's MySQL driver, Oracle, pgpass, netrc, htpasswd and shadow
  place(/@(?:tcp|unix)\(/, /\b\w{1,60}:(\S{1,200})@(?:tcp|unix)\(/),
  place(
    /oracle:|sqlplus|expdp|impdp/,
    /\b(?:oracle:\w{3,4}:|(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,60}\/([^\s"']{1,200}(?=@)|[^\s"']{1,200})/,
  ),
  place(
    /:(?:\d{4,5}|\*):[a-z*]/,
    /(?<![^\s"'→])(?![\w.-]{1,200}\.[a-z]{1,2}:\d+:\d)[\w.*-]{1,200}:(?:\d{4,5}|\*):(?:[a-z][\w-]{0,60}|\*):(?:[a-z][\w.@-]{0,60}|\*):([^\s"']{1,200})(?=["'\n]|$)/i,
  ),
  place(
    /machine |default\s{1,8}login/,
    `\\b(?:machine \\S{1,200}|default)(?:(?: {1,8}|${NEXT_LINE})login \\S{1,200})(?: {1,8}|${NEXT_LINE})password (\\S{1,2000})`,
  ),
  place(/:\$\w{1,6}\$/, /\w:(\$(?:apr1|2[aby]|[156y])\$[\w$./]{16,200})/),
  // Headers
  place(
    /authorization/,
    /authorization\\?["']?\]?\s{0,3}(?:[:,]|=>?)?\s{0,3}\\?["'`]?(?:bearer|basic|token|api-?key|bot|key|ssws) {1,3}([\w.~+/=:|!@#%*-]{4,8000})/i,
  ),
  place(/bearer |basic /, /\b(?:bearer|basic) ([\w.~+/=|-]{16,8000})/i, isRandom),
  place(/cookie/, /(?:\bcookie(?:\\?["'])?: ?|--cookie )\\?["']?([\w.-]{1,60}=[^$\s][^\n"'`\\]{11,4000})/i),
  place(/s(?:ession)?id=/, /\b(?:PHPSESSID|JSESSIONID|sessionid|connect\.sid)=([\w%.+/-]{16,8000})/, isRandom),
  // Command lines
  ...FLAGS.map(([programs, flag]) => place(programs, `\\b(?:${programs.source}) ${WORDS}${flag.source}${WORD}`)),
  place(
    /curl |http |smbclient /,
    `\\b(?:curl|http|smbclient) ${WORDS}(?:-[a-zA-Z]{0,4}[uU] ?|-a |--(?:proxy-)?user[ =]|--auth[ =])\\\\?["']?[^\\s:%]{0,100}[:%](?!//)((?<=["'][^\\s:]{1,100}:)[^\\n"']{1,300}(?=["'])|[^\\s"'\`]{1,300})`,
  ),
  place(STDIN_CUE, `\\b(?:echo(?: -[ne])?|printf(?: ["']?%s(?:\\\\n)?["']?)?) ${WORD} ?\\| ?${READS_SECRET}`),
  place(
    STDIN_CUE,
    `${/(?:--password-stdin|--with-token|sudo -S|chpasswd|secrets? (?:set|put))/.source}[^\\n<]{0,200}<<< ?${WORD}`,
  ),
  place(/curl /, `\\bcurl ${WORDS}-u ["']?([\\w-]{16,400}):(?![^\\s"'])`, isRandom),
  place(/secrets set |sonar\.login/, /(?:secrets set \w{1,60}|sonar\.login)=([^\s"']{1,2000}|"[^\n"]{1,400}")/),
  place(/base64/, `\\becho -n ${WORD} ?\\| ?base64(?! -)`, isPasswordLike),
  place(/btoa\(/, /\bbtoa\(["'][\w.@-]{1,60}:([^\n"']{1,300})/),
  place(/convertto-securestring/, `ConvertTo-SecureString (?:-String )?(${QUOTED})`),
  place(/::add-mask/, /::add-mask::([^\s"']{1,2000})/),
  place(/send "/, new RegExp(`assword[^\\n]{0,10}(?:${NEXT_LINE}| \\{ )send "([^\\n"\\\\]{1,300})`)),
  // Queries and calls
  place(/bcrypt|_hash\(/, `(?:bcrypt\\.(?:hash|compare)\\w{0,4}|password_hash)\\(b?(${QUOTED})`),
  place(
    /identified /,
    new RegExp(`\\bidentified (?:with \\w{1,40} )?by (?:password )?(${QUOTED}|\\w{1,100}(?=;))`, "i"),
  ),
  place(
    /password/,
    /\b(?:user|role|login|with|encrypted|set)\b[^\n;]{0,100}? password ?\(?('[^'\n]{1,300}')(?= ?(?:[;")\n]|$|[A-Z]{4}))/i,
  ),
  place(
    /auth ?[=:(]|credentials?\(|login\(|basic\(|wifi\.begin/,
    `(?:[Aa]uth ?[=:] ?[([]|(?:BasicAuth|DigestAuth|Credentials?|\\.login|\\.auth|\\.basic|WiFi\\.begin)\\()(?:${QUOTED}|\\w{1,40}), ?(${QUOTED})`,
  ),
  place(
    /jwt\.|hmac|getconnection\(|mysqli|new pdo/,
    `(?:jwt\\.(?:sign|verify|encode|decode)\\((?:\\{[^\\n}]{0,200}\\}|[\\w.]{1,40})|createHmac\\(["']\\w{1,10}["']|(?:getConnection|mysqli(?:_connect)?|new PDO)\\([^\\n,]{1,200},[^\\n,]{1,60}), ?(${QUOTED})`,
  ),
  place(
    /login\(|user\(/,
    `\\b(?:login|create_(?:super)?user)\\((?:(?:\\w{1,20}|${QUOTED}), ?){2}(${QUOTED})`,
    isPasswordLike,
  ),
  // The value before its name
  place(
    /"value"/,
    /"value": ?("[^"\n]{1,400}"),\s{0,40}"(?:name|key|type)": ?"[\w./-]{0,60}(?:password|secret|token|api_?key|securestring)"/i,
    isPasswordLike,
  ),
  place(
    / [ai]s (?:the|my|your) /,
    / [ai]s (?<=(?:^|\s)["'`]?([^\s"'`]{6,200})["'`]? [ai]s )(?:the|my|your) (?:\w{1,12} )?password\b/,
    isPasswordLike,
  ),
  place(
    / [ai]s (?:the|my|your) /,
    / [ai]s (?<=(?:^|\s)["'`]?([^\s"'`]{16,200})["'`]? [ai]s )(?:the|my|your) (?:\w{1,12} )?(?:key|token|secret)\b/,
    isRandom,
  ),
  // "log in with admin / hunter2"
  place(
    /(?:log ?in|sign in|credentials|creds|account)(?: with| as| using| are| is|:)/,
    /\b(?:log ?in|sign in|credentials|creds|account)(?: with| as| using| are| is|:) `?[\w.@+-]{1,60}`?(?: \/ | and |[:/])`?([^\s`]{5,100}[^\s`.,])/i,
    isPasswordLike,
  ),
];

const CUES = [...new Set(PLACES.map(({ cue }) => cue.source))];
const ANY_CUE = new RegExp(CUES.join("|"), "g");
const MAX_CUE = 24;

export function secretsByPlace(text: string): Span[] {
  const lower = text.toLowerCase();
  // One search of the text finds every cue, and each row then searches only those.
  const cues = matchesOf(ANY_CUE, lower)
    .map(({ index }) => lower.slice(index, index + 2 * MAX_CUE))
    .join("\n");
  if (!cues) return [];
  return PLACES.filter(({ cue }) => cue.test(cues)).flatMap(({ pattern, test }) =>
    matchesOf(pattern, text).flatMap((match): Span[] => {
      const [from, to] = match.indices?.[1] ?? [0, 0];
      const quote = /^(\\?["']).*\1$/s.exec(match[1] ?? "")?.[1]?.length ?? 0;
      const value = text.slice(from + quote, to - quote);
      const isSecret =
        !isPlaceholder(value) &&
        (quote > 0 || !isSentenceWord(value)) &&
        (test ? test(value) && !isSetting(value) : true);
      return isSecret ? [[from + quote, to - quote]] : [];
    }),
  );
}
