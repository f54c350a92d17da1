// Secrets that their own shape gives away, a row for each kind.
// Every pattern starts at a fixed word, and has bounded repeats, so matching stays linear.
import { anyOf, matchesOf, NEXT_LINE, type Span } from "./regex.ts";
import { isRandom } from "./secret-values.ts";

/** What the tokens of a service start with. What follows must be random or unbroken, unlike `npm_config_cache`. */
const PREFIXES = [
  // Models: OpenAI, Anthropic and others; xAI, Groq, Hugging Face, Replicate, Perplexity, NVIDIA, Cerebras, Fireworks
  /sk[-_]|xai-|gsk_|hf_|r8_|pplx-|nvapi-|csk-|fw_/,
  // Tools for agents: LangSmith, Pinecone, Tavily, Jina, Together, E2B, Bedrock
  /lsv2_|pcsk_|tvly-|jina_|tgp_v1_|e2b_|ABSK/,
  // Code hosts: GitHub, GitLab, Atlassian, Sourcegraph
  /gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt|cbt|oas|soat|agent|ft|imt)-|AT(?:ATT|CTT|BB)|sgp_/,
  // Registries and builds: npm, PyPI, RubyGems, Docker, JFrog, CircleCI, Buildkite, Sonar, Pulumi
  /npm_|pypi-|rubygems_|dckr_[op]at_|AKCp|CCIPAT_|bkua_|sq[apu]_|pul-/,
  // Hosting: Google, DigitalOcean, Vercel, Netlify, Fly, Heroku, Render, Cloudflare, Tailscale
  /AIza|GOCSPX-|do[opr]_v1_|vc[piark]_|nf[pcou]_|f[mo][12][ar]?_|HRKU-|rnd_|cf[ua]t_|tskey-/,
  // Data: Supabase, PlanetScale, Neon, Aiven, Databricks, Airtable
  /sbp_|sb_secret_|pscale_(?:tkn|pw|oauth)_|napi_|npg_|AVNS_|dapi|pat[A-Za-z\d]{14}\./,
  // Vaults: HashiCorp, Doppler, 1Password, age
  /hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.(?:[a-z_]{1,30}\.)?|ops_|AGE-SECRET-KEY-/,
  // Payments: Stripe, Square, Shopify
  /rk_(?:live|test)_|whsec_|sq0(?:atp|csp)-|shp(?:at|ss|ca|pa)_/,
  // Messages: Slack, Brevo, Resend, Meta
  /xox[a-z][.-]|xapp-|xkeysib-|re_[A-Za-z\d]{8}_|EAA[A-Z](?=[A-Za-z\d]{80})/,
  // Monitoring: Sentry, Grafana, New Relic, PostHog
  /sntry[su]_|glc_|glsa_|NRAK-|phx_/,
  // Work: Notion, Linear, Figma, Postman, HubSpot
  /ntn_|secret_(?=[A-Za-z\d]{40})|lin_(?:api|oauth)_|figd_|PMAK-|pat-(?:na|eu)\d-/,
];

/** Tokens that are told by their whole form. */
const FORMS = [
  /(?:sk-(?:ant|proj|or|svcacct|admin)-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-)(?=[\w-]{0,40}\d|[A-Za-z]{24})[\w-]{16,8000}/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b/, // AWS
  /(?:ya29\.|1\/\/0)[\w.-]{20,8000}/, // Google OAuth
  /SG\.[\w-]{16,100}\.[\w-]{16,8000}/, // SendGrid
  /SK[a-f\d]{32}\b|key-[a-f\d]{32}\b/, // Twilio, Mailgun
  /(?:sk\.)?eyJ[\w-]{8,300}\.[\w-]{2,8000}(?:\.[\w-]{0,8000}){0,3}/, // JWT, Mapbox
  /LS0tLS1CRUdJTi[A-Za-z\d+/=]{20,8000}/, // PEM in base64
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{16,8000}/,
  /discord(?:app)?\.com\/api\/webhooks\/[\w/-]{16,8000}/,
  /webhook\.office\.com\/webhookb2\/[\w@/-]{16,8000}|hooks\.zapier\.com\/hooks\/catch\/[\w/]{8,8000}/,
];

/** Tokens whose fixed part is in the middle. The group is what stands before it. */
const MARKED = [
  /:AA(?<=((?:bot)?\d{6,12}):AA)[\w-]{30,8000}/, // Telegram
  /\.[\w-]{6}\.(?<=\b([MNO][\w-]{22,27})\.[\w-]{6}\.)(?=[\w-]{0,30}\d)[\w-]{27,8000}/, // Discord
  /\.atlasv1\.(?<=(\w{14})\.atlasv1\.)[\w=-]{20,8000}/, // Terraform
  /Q~(?<=([\w.~]{3}\d)Q~)[\w.~-]{30,8000}/, // Microsoft Entra
  /-us\d\d?\b(?<=([a-f\d]{32})-us\d\d?)/, // Mailchimp
];

/** A word starts after `\n` in JSON and after `%3D` in a URL too. */
const WORD_START = /(?<![A-Za-z\d](?<!\\[nrt]|%[\dA-F]{2}))/;
const TOKEN = new RegExp(
  `${WORD_START.source}(?:${anyOf(FORMS)}|${anyOf(PREFIXES)}(?![a-z_-]{1,40}/)([\\w+/-]{12}[\\w+/=-]{0,8000}))`,
  "g",
);
const MARKED_TOKEN = new RegExp(anyOf(MARKED), "g");

const BASE64 = /(?:[A-Za-z\d+/=]|\\\/)/.source;
const KEY_BREAK = `(?:\\\\n)?["']?(?: ?[+,\\\\])?(?:${NEXT_LINE}){1,2}["']?`;
const KEY_HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}/.source;
const KEY_LINE = `(?:${KEY_HEADER}|${BASE64}{16,8000}|${BASE64}{1,15}(?=[\\n\\\\"…]|$))`;
const KEY_LINES = `(?:${KEY_BREAK}${KEY_LINE}| ?${BASE64}{16,8000}){1,400}`;
const keyEdge = (edge: string): string => `-{4,5} ?${edge} [A-Z\\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-{4,5}`;
const FULL_KEY_LINE = /(?=[A-Za-z\d+/]{0,60}[G-Z])[A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?(?![A-Za-z\d+/])/.source;

/** Output is cut anywhere, so each part of a private key has to be known alone. The group is as in `MARKED`. */
const PRIVATE_KEY = new RegExp(
  [
    // Whole, in any layout
    `${keyEdge("BEGIN")}(?=[\\s\\S]{0,200}?${BASE64}{20})(?:[^-]|-(?!---)){0,16000}-?${keyEdge("END")}`,
    // Its start
    `${keyEdge("BEGIN")}${KEY_LINES}(?:${KEY_BREAK}${keyEdge("END")})?`,
    // Its end
    `${keyEdge("END")}(?<=((?:${BASE64}{16,100}${KEY_BREAK}){1,200}(?:${BASE64}{1,15}${KEY_BREAK})?|${BASE64}{2,15}${KEY_BREAK})${keyEdge("END")})`,
    // Its middle. That of a certificate looks the same, and is no more use to a reader.
    `${NEXT_LINE}${FULL_KEY_LINE}(?<=(${FULL_KEY_LINE})${NEXT_LINE}${FULL_KEY_LINE})(?:${KEY_LINES})?`,
  ].join("|"),
  "g",
);
const KEY_CUE = /PRIVATE KEY|(?:\n|\\n)(?<=[A-Za-z\d+/]{64}(?:\n|\\n))/;

export function secretsByShape(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: token, 1: rest, index } of matchesOf(TOKEN, text)) {
    if (rest === undefined || isRandom(rest) || /^[A-Za-z\d]{20}/.test(rest)) spans.push([index, index + token.length]);
  }
  for (const pattern of KEY_CUE.test(text) ? [MARKED_TOKEN, PRIVATE_KEY] : [MARKED_TOKEN]) {
    for (const match of matchesOf(pattern, text)) {
      const before = match.slice(1).find(Boolean) ?? "";
      spans.push([match.index - before.length, match.index + match[0].length]);
    }
  }
  return spans;
}
