/** Takes the pictures of docs/classroom.ru.md from the built page. */

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions, pageAddress } from "./tests/browser.mjs";

const browser = await chromium.launch(launchOptions);
const viewport = { width: 1000, height: 1400 };
const page = await browser.newPage({ viewport, locale: "ru-RU", reducedMotion: "reduce" });

const press = (name) => page.getByRole("button", { name, exact: true }).click();

async function enter(label, text) {
  const field = page.getByLabel(label, { exact: true });
  await field.fill(text);
  await field.press("Enter");
}

/** Once there is something that fits `ready`. */
async function take(name, ready, most = viewport.height) {
  await page.locator(ready).first().waitFor();
  await page.locator(".working").waitFor({ state: "detached" });
  await page.mouse.move(0, 0);
  const box = await page.locator(".classroom").boundingBox();
  const path = fileURLToPath(new URL(`../docs/classroom/${name}.png`, import.meta.url));
  await page.screenshot({ path, clip: { ...box, height: Math.min(box.height, most) } });
}

await page.goto(pageAddress);
await page.locator(".card").first().waitFor({ state: "attached" });
await page.locator(".browse").click();
await press("Составить задачу ЕГЭ");
await take("problem", ".statement output", 920);

await press("Таблица");
await page.locator('[data-start="s=22"]').click();
await take("table", ".why li");

await press("Дерево");
await enter("s", "23");
for (const [place, [label, typed]] of [
  ["Петя: ваш ход", "24"],
  ["Ваня: ещё один ход", "25"],
  ["Петя: ваш ход", "*2"],
].entries()) {
  await page.locator(".node", { hasText: "s=23" }).waitFor();
  await enter(label, typed);
  await page
    .locator(".node")
    .nth(place + 1)
    .waitFor();
}
await press("Проверить");
await take("tree", ".shortcoming");

await press("Варианты");
await enter("Вариантов", "12");
await enter("Номер набора", "1");
await press("Составить варианты");
await take("variants", ".variant", 760);

const answersOf = async (variant) => {
  const row = page.locator(".marks tbody tr").nth(variant - 1);
  return (await row.locator("td").allInnerTexts()).slice(1);
};
const [first, second] = [await answersOf(1), await answersOf(2)];
const rows = [
  ["Ученик 1", 1, ...first],
  ["Ученик 2", 2, second[0], second[1].replace(" ", ""), 10],
  ["Ученик 3", 21, ...second],
];
await press("Проверка");
await page
  .locator("textarea")
  .nth(1)
  .fill(rows.map((row) => row.join("\t")).join("\n"));
await take("marks", ".marks");
await browser.close();
