import { expect, link, STONES, test } from "./support.ts";

test("the line takes queries, moves, settings and commands, with a history", async ({
  zug,
  page,
}) => {
  await zug.open(link(STONES));
  await zug.tab("Ask");
  await expect(await zug.ask("winning_moves")).toContainText("[take(1)]");
  await expect(await zug.ask("take 1")).toContainText("stones=20");
  await expect(zug.verdict).toContainText("first wins in 8");
  await expect(await zug.ask(":undo")).toContainText("stones=21");
  await expect(await zug.ask("stones=10")).toContainText("stones=10");
  await expect(zug.verdict).toContainText("second wins in 4");
  await expect(await zug.ask(":undo")).toContainText("stones=21");
  await expect(await zug.ask(":ask stones=0..12 --where loss")).toContainText("0, 5, 10");
  await expect(await zug.ask("winer")).toContainText("did you mean `winner`");

  await page.reload();
  await zug.tab("Ask");
  await page.locator(".console input").focus();
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await expect(page.locator(".console input")).toHaveValue(":ask stones=0..12 --where loss");

  const saved = page.waitForEvent("download");
  await zug.ask(":ask stones=1..3 win -o wins.csv");
  expect((await saved).suggestedFilename()).toBe("wins.csv");
  await expect(await zug.ask(":ask stones=1..10**9 stones --format json")).toContainText(
    "left out",
  );
  await zug.ask(":load nim heaps=[1,1]");
  await expect(page.locator("h1")).toHaveText("Nim");
  await expect(zug.verdict).toHaveText("second wins.");
});

test("the file's questions and tests have their results", async ({ zug, page }) => {
  const lines = [
    'ask "Lost": [stones for stones in 1..11 if loss]',
    "expect win",
    "expect plies == 3",
  ];
  await zug.open(link(`${STONES}${lines.join("\n")}\n`));
  await zug.tab("Ask");
  await expect(page.locator(".questions")).toHaveText("Lost[5, 10]");
  await expect(page.locator(".expects > li")).toHaveText([/^holds/, /^fails.*plies is 9/]);
  await expect(page.locator(".ask")).toContainText("1 of 2 hold");
});

test("claims are proved, found and used for huge positions", async ({ zug, page }) => {
  const lines = [
    "claim fives for stones=0..: loss == (stones % 5 == 0)",
    "claim fours for stones=0..: loss == (stones % 4 == 0)",
  ];
  await zug.open(link(`${STONES}${lines.join("\n")}\n`));
  await zug.tab("Ask");
  await expect(page.locator(".claims > li")).toHaveText([
    /^proved fives.*3\. Otherwise take\(stones % 5\)/s,
    /^fails fours.*stones=4/s,
  ]);
  await expect(await zug.ask(":guess stones=0.. grundy")).toContainText("grundy == stones % 5");
  await zug.ask("stones=10**18");
  await expect(zug.verdict).toHaveText("second wins.");
  await expect(page.locator(".answer .citation")).toContainText("fives");
});
