import { expect, link, pageAddress, STONES, test } from "./support.ts";

test("results follow the text, and errors are underlined with their hints", async ({
  zug,
  page,
}) => {
  await zug.open(link(STONES));
  await zug.tab("Write");
  await expect(page.locator(".tint-keyword").first()).toHaveText("state");
  await zug.write(STONES.replace("21", "20"));
  await expect(zug.verdict).toContainText("second wins in 8");

  await zug.write(`# 😀\n${STONES.replace("stones -=", "stone -=")}`);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("stone");
  await expect(zug.verdict).toBeEmpty();
  await expect(zug.answer).toContainText("Line 3");
  await page.locator(".cm-lintRange-error").hover();
  await expect(page.locator(".cm-diagnostic")).toContainText("did you mean stones");
});

test("an edit drops the settings and the moves, which would hide it", async ({ zug }) => {
  await zug.open(link(STONES, { settings: ["stones=7"], moves: ["take(2)"] }));
  await zug.tab("Write");
  await expect(zug.answer).toContainText("after move 1");
  await zug.write(STONES.replaceAll("stones", "s").replace("21", "40"));
  await expect(zug.verdict).toContainText("second wins in 16");
});

test("the editor completes, explains and formats", async ({ zug, page }) => {
  await zug.open(link(STONES));
  await zug.tab("Write");
  await zug.write(`${STONES}ask   `);
  await page.keyboard.type("winning_m");
  await page.getByRole("option", { name: "winning_moves" }).click();
  await page.locator(".tint-known", { hasText: "winning_moves" }).hover();
  await expect(page.locator(".cm-tooltip-hover")).toContainText("moves");
  await zug.button("Format").click();
  await expect
    .poll(async () => (await zug.download("Save .game")).text)
    .toContain("\nask winning_moves\n");
});

test("completion and hover work by keyboard", async ({ zug, page }) => {
  await zug.open(link(STONES));
  await zug.tab("Write");
  await zug.write(`${STONES}ask `);
  await page.keyboard.type("winning_m");
  await expect(page.getByRole("option", { name: "winning_moves" })).toBeVisible();
  // The list takes no key in its first moments.
  await page.waitForTimeout(300);
  await page.keyboard.press("Tab");
  await page.keyboard.press("F1");
  await expect(page.locator(".cm-tooltip pre")).toHaveText("winning_moves");
});

test("work survives a reload, and is not replaced without asking", async ({ zug, page }) => {
  await zug.open("game=nim");
  await zug.tab("Write");
  await zug.write(`game "Mine"\n${STONES}`);
  await zug.browse();
  await zug.button("Hex").click();
  await zug.button("Cancel").click();
  await page.reload();
  await expect(page.locator("h1")).toHaveText("Mine");

  await page.goto(`${pageAddress}#game=hex`);
  await zug.button("Open").click();
  await expect(page.locator("h1")).toHaveText("Hex");
  await zug.browse();
  await zug.button(/^nim\.game/).click();
  await expect(page.locator("h1")).toHaveText("Mine");
});

test("two tabs that change one game each keep their own @once", async ({ zug, page, context }) => {
  await zug.open(link(STONES));
  await zug.tab("Write");
  await zug.write(`game "One"\n${STONES}`);
  const other = await context.newPage();
  await other.goto(pageAddress);
  await expect(other.locator("h1")).toHaveText("One");
  await zug.write(`game "Two"\n${STONES}`);
  await expect(zug.button(/^test\.game/)).toHaveCount(2);
  await Promise.all([page.reload(), other.reload()]);
  await expect(page.locator("h1")).toHaveText("Two");
  await expect(other.locator("h1")).toHaveText("One");
});

test("where nothing can be stored, the page works and says so", async ({ zug, page }) => {
  await page.addInitScript(() => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, {
        get: () => {
          throw new Error("denied");
        },
      });
    }
  });
  await zug.open();
  await zug.tab("Write");
  await zug.write(STONES);
  await expect(zug.verdict).toContainText("first wins in 9");
  await expect(page.locator(".notice")).toContainText("Save it as a file");
});

test("work that only this tab holds is still at risk after a reload", async ({ zug, page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { value: null }));
  page.on("dialog", (dialog) => dialog.accept());
  await zug.open();
  await zug.tab("Write");
  await zug.write(`game "Mine"\n${STONES}`);
  await page.reload();
  await expect(page.locator("h1")).toHaveText("Mine");
  await zug.browse();
  await zug.button("Hex").click();
  await expect(page.getByRole("dialog")).toContainText("will be lost");
});

test("files open as people save them, and are saved as UTF-8", async ({ zug, page }) => {
  const rules = `# Игра с кучей камней, в которой берут по очереди.\ngame "Камни"\n${STONES}`;
  const windows = rules.replaceAll("\n", "\r\n");
  const inCodePage = [...windows]
    .map((letter) => letter.charCodeAt(0))
    .map((n) => (n > 127 ? n - 848 : n));
  await zug.open();
  for (const bytes of [Buffer.from(`\uFEFF${windows}`, "utf16le"), Buffer.from(inCodePage)]) {
    await page.goto(`${pageAddress}#game=nim`);
    if (await zug.button("Open").isVisible()) await zug.button("Open").click();
    await expect(page.locator("h1")).toHaveText("Nim");
    await zug.choose("камни.game.txt", bytes);
    await expect(page.locator("h1")).toHaveText("Камни");
    await zug.tab("Write");
    expect(await zug.download("Save .game")).toEqual({ name: "камни.game", text: rules });
  }
  await expect(page.locator(".notice")).toContainText("windows-1251");

  await zug.choose("essay.docx", Buffer.from("PK\x03\x04\0\0"));
  await expect(page.locator(".notice")).toContainText("not plain text");
  await zug.choose("huge.game", Buffer.alloc(5 << 20, "#"));
  await expect(page.locator(".notice")).toContainText("4 MiB");
  await expect(page.locator("h1")).toHaveText("Камни");
});

test("each lesson is solved, and its lines run", async ({ zug, page }) => {
  await zug.open();
  await zug.browse();
  await page.locator(".lessons summary").click();
  await zug.button("1 Write the rules").click();
  for (const number of [1, 2, 3, 4, 5]) {
    await expect(page.locator(".lesson")).toContainText(`Lesson ${number} of 5`);
    await expect(zug.verdict).toContainText("wins");
    for (const line of await page.locator(".lesson .chip").allTextContents()) {
      await zug.button(line).click();
      await expect(page.locator(".exchange").last().locator("pre")).toBeVisible();
      await expect(page.locator(".exchange.failed")).toHaveCount(0);
      await zug.tab("Write");
    }
    if (number < 5) await zug.button("Next lesson").click();
  }
});
