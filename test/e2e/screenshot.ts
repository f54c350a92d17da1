// `npm run screenshot`: remakes docs/picture.png, the README's picture of the bundled sample.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readSession } from "../../lib/clients/catalog.ts";
import { backtrackReportOf } from "../../lib/features/backtrack/report.ts";
import { sessionPage } from "../../lib/features/picture/session-page.ts";
import { startBrowser } from "./support/browser.ts";

const inCheckout = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

process.env.TZ = "UTC";
// The page names the transcript, and this machine's folders are nothing to the reader.
const session = { ...readSession(inCheckout("sample/session.jsonl")), file: "sample/session.jsonl" };
const browser = await startBrowser();
const page = await browser.newPage({ viewport: { width: 1360, height: 880 }, deviceScaleFactor: 1.5 });
await page.setContent(sessionPage(backtrackReportOf(session)));
writeFileSync(inCheckout("docs/picture.png"), await page.screenshot());
await browser.close();
