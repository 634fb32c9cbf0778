/** Every bundled game gives the command line's answer. `ZUG` names the binary. */

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, link, test } from "./support.ts";

const binary = process.env.ZUG ?? fileURLToPath(new URL("../../target/debug/zug", import.meta.url));

/** No search settles these as they come. */
const SMALLER = {
  "connect-four": ["cols=4", "rows=4"],
  breakthrough: ["cols=3", "rows=4"],
  chess: [
    'board="k......./......../......../......../......../......../......../.......K"',
    "rooks=[]",
  ],
  minichess: ['board="k..../p..../P..../...../....K"'],
  dobutsu: ['board=".l./.../.../.L."'],
  go: ["rows=2"],
};

function run(...words: string[]): string {
  return execFileSync(binary, [...words, "--lang", "en"], { encoding: "utf8", stdio: "pipe" });
}

const names = run("games", "--format", "json")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line).name);

/** Their moves can't be listed, so only their claims answer. */
const ENDLESS = ["chomp-endless-arms", "chomp-endless-rows"];

for (const name of ENDLESS) {
  test(`${name} @once`, async ({ zug, page }) => {
    await zug.open(`game=${name}`);
    await expect(zug.verdict).toHaveText("second wins.");
    await expect(page.locator(".answer .citation")).toContainText("which zug has proved");
    await zug.moves.nth(3).click();
    await expect(zug.plies.first()).toBeVisible();
  });
}

for (const name of names.filter((name) => !ENDLESS.includes(name))) {
  test(`${name} @once`, async ({ zug, page }) => {
    const settings = SMALLER[name] ?? [];
    await zug.open(name in SMALLER ? link(run("games", name), { settings }) : `game=${name}`);
    const lines = run("solve", name, ...settings).split("\n");
    const header = lines.findIndex((line) => /^move +leads to/.test(line));
    const firstTable = lines.findIndex((line) => /^(part +value|move +leads to)/.test(line));
    // On a slow machine, the largest games outlast the page's first limit.
    test.setTimeout(480_000);
    const longer = zug.button("Try for five minutes");
    await expect(page.locator(".verdict:not(:empty)").or(longer)).toBeVisible({ timeout: 150_000 });
    if (await longer.isVisible()) await longer.click();
    await expect(zug.verdict).toHaveText(lines[firstTable - 2], { timeout: 300_000 });
    await expect(page.locator(".working")).toHaveCount(0);

    const rows = lines
      .slice(header + 1, lines.indexOf("", header))
      .map((row) => row.split(/ {2,}/));
    const showAll = zug.button(/^Show all/);
    if (await showAll.isVisible()) await showAll.click();
    await expect(page.locator(".move .label")).toHaveText(rows.map(([label]) => label));
    const results = await zug.moves.evaluateAll((all) => all.map((move) => move.title));
    // In a sum of items, the page adds the plies.
    const isSum = /^independent (?!regions)/m.test(run("games", name));
    const compared = results.map((result) => (isSum ? result.replace(/ in \d+$/, "") : result));
    expect(compared).toEqual(rows.map((row) => row[2]));
    await expect(page.locator(".scene svg")).toBeVisible();
  });
}
