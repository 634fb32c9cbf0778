/** Times the built page in Chromium, for benches/run.py: `open`, or `solve GAME SETTINGS`. */

import { chromium } from "@playwright/test";
import { launchOptions, pageAddress } from "./tests/browser.mjs";

/** From the start of the navigation to the first frame that has an answer. */
async function timeOpening(page) {
  await page.goto(pageAddress);
  const found = await page.waitForFunction(() => {
    const answer = document.querySelector(".verdict")?.textContent;
    return answer && { answer, seconds: performance.now() / 1000 };
  });
  return found.jsonValue();
}

/** A whole solve, typed into the page's console, by the clock of `--stats`. */
async function timeSolving(page, game, settings) {
  await page.goto(`${pageAddress}#game=${game}`);
  // The page's own work must be out of the way.
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByRole("tab", { name: "Ask" }).click();
  await page.locator(".expects li").first().waitFor({ timeout: 120_000 });
  await page.locator(".console input").fill(`:solve ${settings} --all --stats --time 10m`);
  await page.keyboard.press("Enter");
  const answer = await page.locator(".exchange pre").textContent({ timeout: 600_000 });
  return { answer, seconds: Number(/^time: ([\d.]+) s/m.exec(answer)[1]) };
}

const [what, ...words] = process.argv.slice(2);
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({ locale: "en" });
  const result = what === "open" ? await timeOpening(page) : await timeSolving(page, ...words);
  console.log(JSON.stringify(result));
} finally {
  await browser.close();
}
