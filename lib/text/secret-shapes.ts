// What secrets look like, a row for each kind.
// Every pattern starts at a fixed word or a word boundary and has bounded repeats, so matching stays linear.

/** Secrets that their shape gives away. */
export const TOKENS = [
  /sk-(?:ant|proj|or|svcacct|admin)-[\w-]{16,400}/,
  /(?:sk-|xai-|gsk_|hf_|npm_|ntn_|sbp_|dop_v1_|lin_api_|shp(?:at|ss|ca)_)[A-Za-z0-9]{20,400}/,
  /[sr]k_(?:live|test)_\w{12,400}/,
  /whsec_\w{16,400}/,
  /(?:gh[pousr]|github_pat)_\w{20,400}/,
  /(?:glpat-|dckr_pat_|GOCSPX-|pypi-AgE|AGE-SECRET-KEY-)[\w-]{16,400}/,
  /(?:xox[abeprs]|xapp-\d)-[\w-]{10,400}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}/,
  /AIza[\w-]{30,400}/,
  /(?:ya29|hvs)\.[\w-]{20,2000}/,
  /SG\.[\w-]{16,100}\.[\w-]{16,100}/,
  /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{0,2000}/,
  /hooks\.slack\.com\/services\/[\w/]{16,200}/,
  /discord(?:app)?\.com\/api\/webhooks\/[\w/-]{16,200}/,
  /bot\d{6,12}:AA[\w-]{30,40}/,
];

/** One whose end was cut off is masked as far as it goes. */
export const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[^-]|-(?!----)){0,16000}(?:-----END [A-Z ]{0,50}-----)?/;

/** Secrets that what stands before them gives away, in any case. A row's one group is kept, and the rest is masked. */
export const IN_CONTEXT = [
  // Addresses
  /(:\/\/[^\s/:@]{0,200}:)(?!\$)[^\s/]{1,300}(?=@(?!sha256:))/,
  /(:\/\/[\w.-]{1,60}:)(?![$\d])[\w/+=]{1,100}(?=@[\w.-]{1,200}[:/])/,
  /(:\/\/)[a-z0-9]{24,200}(?=@)/,
  /([?&](?:key|sig|signature|x-amz-signature)=)(?=[a-z%+/_-]{0,40}\d)[\w%+/=-]{16,400}/,
  // Headers
  /(\bauthorization["']?\s{0,3}[:=]\s{0,3}["']?(?:bearer|basic|token) {1,3})(?![$<{])[\w.~+/=-]{4,4000}/,
  /(\b(?:bearer|authorization:) )(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{16,4000}/,
  /(\bcookie: ?)(?=[\w.-]{1,60}=[^$])[^\n"'`]{16,4000}/,
  // Command lines
  /(\bcurl [^\n]{0,300}?(?<= )(?:-u ?|--user[ =])["']?[^\s:]{1,100}:)(?!\$)[^\s"']{1,300}/,
  /(\bmysql\w{0,10} [^\n]{0,200}?(?<= )-p)(?!\$)\S{1,300}/,
  /(\b(?:sshpass|(?:docker|podman|az) login)(?: [^\n;&|]{0,200}?)?? -p ["']?)(?!\$)[^\s"']{1,300}/,
  /(\bredis-cli(?: [^\n;&|]{0,200}?)?? -a ["']?)(?!\$)[^\s"']{1,300}/,
  /(\bgh secret set [^\n;&|]{0,200}?(?:-b|--body)[ =]["']?)(?!\$)[^\s"']{1,2000}/,
  /(-pass(?:in|out)? pass:)(?!\$)[^\s"']{1,300}/,
  /(--(?:[a-z]{1,12}-)?(?:password|token|api-key|secret) ["']?)(?![-$<]|(?:flag|option)\b)[^\s"']{4,400}/,
  // Files and queries
  /(\b(?:password|identified by) ')(?!\$)[^\s']{1,300}(?=' ?(?:;|"|$))/,
  /(<(?:password|secret|token|apikey)>)(?![$<{])[^\s<]{1,400}(?=<\/)/,
  /(\bmachine \S{1,200}\s{1,8}login \S{1,200}\s{1,8}password )\S{1,400}/,
  /(\bname: \w{0,60}(?:password|secret|token|api_key)\n {0,40}value: ["']?)(?!\$)[^\s"']{1,400}/,
  /(;pwd=|\bpass=(?=[a-z]{3,30}\d|\w{0,3}(?:[a-z]\d|\d[a-z])\w{6}))[^\s;&"']{1,300}/,
  /((?:password|secret|token|api_?key) ?[:=] `)(?=[\w-]{0,40}\d)[^\s`$]{6,400}(?=`)/,
  // A name and a word that looks generated, as in `ENV API_KEY …` or "my password is …"
  /((?:_(?:key|token|secret|password)|\b(?:password|token|key|secret) is) ["']?)(?=[a-z+/]{0,20}\d)[a-z0-9+/=]{20,400}/,
  /(\bpassword is ["']?)(?=[a-z]{1,30}\d)[^\s"']{6,100}/,
];

/** Whatever a row of `IN_CONTEXT` matches holds one of these, in lower case. A new row may need a new one. */
export const CONTEXT_CUE =
  /:\/\/\S{1,510}@|[?&](?:key=|sig|x-amz-sig)|authorization|bearer |cookie:|curl |mysql|sshpass| login |redis-cli|identified by|pass(?:word|[=:])|;pwd=|secret|token|api.?key|_key |key is/;

/** What is assigned to a name with such an ending is a secret, unless it is plainly something else. */
export const SECRET_NAME =
  /passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret(?:_key_base)?|token|credentials?|(?:api|access|private|secret|account|signing|encryption|master)[_-]?key/;

/** Code is full of `sort_key=name` and `token_type: x`, so these need a value that looks generated. */
export const VAGUE_NAME = /[_-]key(?:-data)?|auth|(?:password|secret|token|api_key)_[a-z0-9]{1,12}/;

/** Each of those names holds one of these, in lower case. */
export const NAME_CUE = /pass[wp]|[_-](?:pass|pwd)|secret|token|credential|key|auth/;
