// A cost in words. Each wording says how much is known: a price, a lower bound, a share of the client's total, or tokens.
import { isPriced, type Spend, shareOf, totalTokens } from "../session/cost.ts";
import { configFile } from "../util/config.ts";
import { dollars, firstFew, percent, roughly } from "../util/format.ts";
import type { Host } from "../util/host.ts";
import { code } from "./markdown.ts";

const MAX_NAME = 60;
const MAX_PATH = 300;

/** Plain text for a cell or a clause. With `whole`, its share follows: `$0.42 (4%)`, `1.2M tokens (4% of tokens)`. */
export function costText(spend: Spend, whole?: Spend): string {
  const tokens = totalTokens(spend);
  if (tokens === 0) return spend.usd === null ? "cost not recorded" : dollarText(spend);
  const amount = isPriced(spend) ? dollarText(spend) : `${roughly(tokens)} tokens`;
  if (!whole) return amount;
  return `${amount} (${shareText(shareOf(spend, whole))}${isPriced(spend) && isPriced(whole) ? "" : " of tokens"})`;
}

export function shareText(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return percent(share < 0.1 || share > 0.99 ? share : Math.round(share * 100) / 100);
}

/** Markdown that needs no note. */
export function explainedCost(spend: Spend): string {
  const { usd, unpriced, recorded, missingRates } = spend;
  if (usd === null) return `unpriced (${named(unpriced)})`;
  return [
    recorded
      ? `about ${dollars(usd)} (a share, by tokens, of the client's own total)`
      : dollarText({ ...spend, unpriced: [] }),
    missingRates && `(no rate for ${named(missingRates)})`,
    unpriced.length > 0 && `plus unpriced ${named(unpriced)}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What explains `costText` for this cost and its parts, for the coverage line. Empty where all is priced. */
export function costNote(spend: Spend, host?: Host): string {
  const unknown = whatIsUnknown(spend);
  if (!unknown) return "";
  const file = host ? code(configFile(host), MAX_PATH) : "afteraction's `config.yaml`";
  return `${unknown} You can give prices in ${file}; \`afteraction spend\` shows how.`;
}

export function whatIsUnknown({ unpriced, recorded, missingRates }: Spend): string {
  const notes = [
    recorded &&
      `No price is known for ${named(recorded.models)}: a cost marked "about" is a share, by tokens, of the client's own total.`,
    unpriced.length > 0 &&
      `Counted in tokens only, with no price and no total from the client: usage of ${named(unpriced)}.`,
    missingRates && `No rate is known for ${named(missingRates)}, so costs are lower bounds.`,
  ];
  return notes.filter(Boolean).join(" ");
}

/** The dollars that are known, however few of the tokens they are for. */
export function dollarText({ usd, unpriced, recorded, missingRates }: Spend): string {
  const qualifier = recorded ? "about " : unpriced.length > 0 || missingRates ? "at least " : "";
  const amount = dollars(usd ?? 0);
  return amount.startsWith("<") ? amount : qualifier + amount;
}

function named(names: string[]): string {
  return firstFew(names.map((name) => code(name, MAX_NAME)));
}
