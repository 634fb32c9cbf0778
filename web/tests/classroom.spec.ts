import { execFileSync } from "node:child_process";
import { expect, link, STONES, test } from "./support.ts";

/**
 * Worked by hand: 15 and more are doubled to the end, so 14 is lost. 7 and 13 lead to 14, and 12
 * leads only to 13 and 24.
 */
const DOUBLING = `players Petya, Vanya
state s: int = 13
move add as "+1" { s += 1 }
move double as "*2" { s *= 2 }
end when s >= 29: last_mover wins
`;

async function enter(field, text: string) {
  await field.fill(text);
  await field.press("Enter");
}

async function openForm(zug) {
  await zug.open();
  await zug.browse();
  await zug.button("Set an exam problem").click();
}

async function openStage(zug, fragment: string, stage: string) {
  await zug.open(fragment);
  await zug.tab("Class");
  await zug.button(stage).click();
}

test("the form gives the wording, the answers, the rules and Python", async ({ zug, page }) => {
  await openForm(zug);
  const answers = page.locator(".statement output");
  await enter(page.getByLabel("The stones in all are at least"), "29");
  await expect(answers).toHaveText(["Answer: 14", "Answer: [7, 13]", "Answer: 12"]);
  await expect(page.locator(".statement")).toContainText("is 29 or more");
  expect((await zug.download("Download GAME")).text).toContain("param target = 29");

  await page.getByLabel("Two heaps").check();
  await page.getByLabel("The other's last move can't be repeated").check();
  await zug.button("Another move").click();
  await expect(page.getByLabel("Question 19: who wins")).toHaveValue("poorMove");
  await enter(page.getByLabel("The stones in all are at least"), "64");
  await expect(page.locator(".statement")).toContainText("is 64 or more");
  await expect(answers).toHaveCount(3);
  const input = (await zug.download("Download PY")).text;
  const printed = execFileSync("python3", { input, encoding: "utf8" }).trim().split("\n");
  const shown = (line) => line.replace(/^\d+/, "Answer:").replace(/.*None/, "No such answer");
  await expect(answers).toHaveText(printed.map(shown));

  await page.reload();
  await zug.tab("Class");
  await expect(page.getByLabel("Two heaps")).toBeChecked();
  await zug.tab("Write");
  await expect(zug.editor).toContainText("param target = 64");
});

test("a form that makes no problem says why", async ({ zug, page }) => {
  await openForm(zug);
  await enter(page.getByLabel("Number of move 2"), "two");
  await expect(page.getByRole("alert")).toContainText("Write a whole number");
  await enter(page.getByLabel("Number of move 2"), "2");
  await page.getByLabel("Move 2", { exact: true }).selectOption("subtract");
  await expect(page.getByRole("alert")).toContainText("must all grow the heap");
});

test("the table is coloured from the end, and a cell says why", async ({ zug, page }) => {
  await page.clock.install();
  await openStage(zug, link(DOUBLING), "Table");
  const cell = (s: number) => page.locator(`[data-start="s=${s}"]`);
  await expect(page.locator("[data-start]")).toHaveCount(29);
  await expect(cell(12)).not.toHaveClass(/blank/);
  await zug.button("Colour all").click();
  await page.clock.pauseAt(Date.now() + 600_000);
  await zug.button("Colour again").click();
  const coloured = page.locator("[data-start]:not(.blank)");
  await expect(coloured).toHaveText(["V0"]);
  await zug.button("Next wave").click();
  await zug.button("Next wave").click();
  await expect(coloured).toHaveText(["V1", ...Array(14).fill("P1"), "V0"]);

  await page.clock.resume();
  await cell(14).click();
  await expect(page.locator(".why")).toContainText(
    "every move leaves the other player a winning one",
  );
  await expect(page.locator(".why li")).toHaveText([/s=15.*P1/, /s=28.*P1/]);
  for (const s of [15, 28]) await expect(cell(s)).toHaveClass(/reached/);
});

test("two heaps make a table, and a state that is no heap doesn't", async ({ zug, page }) => {
  await openStage(zug, "game=две-кучи", "Table");
  await expect(page.locator('[data-start="первая=9 вторая=32"]')).toHaveText("П2");
  await openStage(zug, "game=шаблон-без-повторов", "Table");
  await expect(page.locator("[data-start]")).toHaveCount(47);
});

test("a pupil's tree is shown the reply that loses and the missed branch", async ({
  zug,
  page,
}) => {
  await openStage(zug, link(DOUBLING), "Tree");
  const [own, other] = ["Petya: your move", "Vanya: one more move"].map((it) =>
    page.getByLabel(it),
  );
  const check = async (forks: number) => {
    await expect(page.locator(".node")).toHaveCount(forks);
    await zug.button("Check").click();
    return page.locator(".shortcoming");
  };
  await enter(own, "99");
  await expect(page.getByRole("alert")).toContainText("*2");
  await enter(own, "26");
  await expect(await check(2)).toHaveText("This move loses. Vanya answers *2 → s=52.");
  await zug.button("Remove the branch to s=26").click();
  await enter(own, "+1");
  await enter(other, "15");
  await enter(own, "30");
  await expect(await check(4)).toHaveText("A branch is missing: Vanya may also play *2 → s=28.");
  await enter(other, "28");
  await enter(own, "29");
  await expect(await check(6)).toHaveCount(0);
  await expect(page.locator(".tree-verdict")).toContainText("Right");

  await zug.button("All moves").click();
  await expect(page.locator(".sheet svg")).toContainText("s=52");
  expect((await zug.download("Download SVG")).text).toMatch(/^<svg/);
});

test("variants are printed without their key, and pasted answers are marked", async ({
  zug,
  page,
}) => {
  await openStage(zug, "game=две-кучи", "Variants");
  await enter(page.getByLabel("Variants", { exact: true }), "3");
  await zug.button("Make the variants").click();
  await expect(page.locator(".sheet .variant")).toHaveCount(3);
  const [, ...right] = await page.locator(".marks tbody tr").nth(1).locator("td").allInnerTexts();
  expect((await zug.download("Download the key")).text).toMatch(/^variant,цель,/);
  await page.emulateMedia({ media: "print" });
  await expect(page.locator(".variant:visible")).toHaveCount(3);
  await expect(page.locator(".marks")).toBeHidden();
  await page.emulateMedia({ media: "screen" });

  await zug.button("Marking").click();
  const rows = [
    ["<b>Anna</b>", 2, ...right],
    ["Boris", 2, right[0], "0", ""],
    ["Vera", 9, 1, 2, 3],
  ];
  await page
    .locator("textarea")
    .nth(1)
    .fill(rows.map((row) => row.join("\t")).join("\n"));
  await expect(page.locator(".marks tr")).toHaveText([
    /total/,
    /^<b>Anna<.b>.*3 of 3$/,
    /^Boris.*1 of 3$/,
  ]);
  await expect(page.getByRole("alert")).toContainText("(Vera) is not marked");
  const kept = await page.evaluate(() =>
    JSON.stringify([localStorage, sessionStorage, location.href]),
  );
  expect(kept).not.toContain("Boris");
});

test("a game that was lost from the start is said to be", async ({ zug, page }) => {
  await zug.open(link(STONES, { settings: ["stones=5"], moves: ["take(1)", "take(4)"] }));
  await expect(page.locator(".history")).toContainText("first was lost from the very start");
});
