import { expect, link, STONES, test } from "./support.ts";

const starts = (cells) => cells.evaluateAll((all) => all.map((it) => it.dataset.start).sort());

test("a map over two settings opens the position that is tapped", async ({ zug, page }) => {
  await zug.open("game=wythoff");
  await zug.tab("Map");
  for (const end of await page.getByLabel("to", { exact: true }).all()) await end.fill("7");
  await page.keyboard.press("Enter");
  await expect(page.locator("[data-start]")).toHaveCount(49);
  // Wythoff's pairs.
  const pairs = ["1 b=2", "2 b=1", "3 b=5", "4 b=7", "5 b=3", "7 b=4"].map((it) => `a=${it}`);
  expect(await starts(page.locator("[data-start]", { hasText: "−" }))).toEqual(pairs);

  expect((await zug.download("Download SVG")).text).toMatch(/^<svg/);
  expect((await zug.download("Download CSV")).text).toContain("\n3,5,a=3 b=5,first,loss");
  expect((await zug.download("Download HTML")).text).toContain('data-start="a=3 b=5"');

  await page.locator('[data-start="a=3 b=5"]').click();
  await expect(page.locator(".scene svg")).toHaveAttribute("aria-label", "(3, 5)");
  await expect(zug.verdict).toContainText("second wins");
});

test("a map over one setting shows any query, and works by keyboard", async ({ zug, page }) => {
  await zug.open(link(STONES));
  await zug.tab("Map");
  await page.getByLabel("Shows").fill("grundy");
  await page.keyboard.press("Enter");
  // The Grundy number is the remainder by five.
  const remainders = Array.from({ length: 40 }, (_, n) => String((n + 1) % 5));
  await expect(page.locator("[data-start]")).toHaveText(remainders);
  for (const key of ["Tab", "ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator(".scene svg")).toHaveAttribute("aria-label", "stones=12");

  await zug.tab("Map");
  await page.getByLabel("to", { exact: true }).fill("1000000");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("at most 10,000 cells");
});

test("the strategy is a table that copies, and a tree that folds", async ({
  zug,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await zug.open("game=two-heaps");
  await zug.tab("Strategy");
  await expect(page.locator("table.strategy")).toContainText("(27, 2) wins");
  await zug.button("Copy the table").click();
  await expect(page.getByText("Copied")).toBeVisible();
  const copied = await page.evaluate(async () => {
    const [item] = await navigator.clipboard.read();
    return (await item.getType("text/html")).text();
  });
  expect(copied).toMatch(/<table[^>]* border="1".*rowspan="4"/s);
  expect((await zug.download("Download HTML")).text).toContain("(15, 3)");

  await zug.button("Tree").click();
  const leaf = page.locator(".leaf", { hasText: "(15, 3)" });
  await expect(leaf).toBeHidden();
  await zug.button("Unfold all").click();
  await expect(leaf).toBeVisible();
  await page.getByRole("link", { name: "as above" }).click();
  await expect(page.locator("summary:focus")).toContainText("(4, 3)");
  await expect(page.locator(".notice")).toHaveCount(0);
});

test("a large strategy is shown cut, and downloaded whole @once", async ({ zug, page }) => {
  await zug.open("game=mnk");
  await zug.button("Increase k").click();
  await zug.tab("Strategy");
  await expect(page.locator("#view")).toContainText("The download has all of it");
  expect((await zug.download("Download HTML")).text).toContain("</html>");
});
