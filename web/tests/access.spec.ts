import AxeBuilder from "@axe-core/playwright";
import { expect, link, STONES, test } from "./support.ts";

const LOOKS = [
  { colorScheme: "light", locale: "en-GB" },
  { colorScheme: "dark", locale: "ru-RU" },
] as const;

for (const look of LOOKS) {
  test.describe(`${look.colorScheme}, ${look.locale}`, () => {
    test.use(look);

    test("no view has a serious finding, or scrolls sideways", async ({ zug, page }) => {
      const audit = async (ready: string) => {
        await expect(page.locator(ready).first()).toBeVisible();
        await expect(page.locator(".working")).toHaveCount(0);
        const { violations } = await new AxeBuilder({ page }).analyze();
        const serious = violations.filter((it) => ["serious", "critical"].includes(it.impact));
        expect(serious.flatMap((it) => it.nodes.map((node) => `${it.id}: ${node.html}`))).toEqual(
          [],
        );
        const overflow = () => document.documentElement.scrollWidth - innerWidth;
        expect(await page.evaluate(overflow), ready).toBeLessThanOrEqual(0);
      };
      const tab = (name: string) => page.locator(`#tab-${name}`).click();

      await zug.open("game=tic-tac-toe");
      await audit(".move.draw");
      await zug.browse();
      await audit(".card svg");
      await page.locator(".gallery > button").click();
      await audit(".statement output");
      await zug.open(link(`${STONES}ask win\nexpect win\nexpect loss\n`, { moves: ["take(2)"] }));
      await page.locator(".mistake").click();
      await audit(".refutation");
      await tab("ask");
      await zug.ask("oops");
      await audit(".exchange.failed");
      await tab("map");
      await audit(".map");
      await tab("strategy");
      await audit(".strategy");
      await page.locator(".switch button").nth(1).click();
      await audit(".sheet details");
      await tab("class");
      const stage = (place: number) =>
        page.locator(".classroom > .switch button").nth(place).click();
      await stage(1);
      await page.locator('[data-start="stones=5"]').click();
      await audit(".why li");
      await stage(2);
      await page.locator(".classroom .primary").click();
      await audit(".shortcoming");
      await stage(3);
      await page.locator("#variant-count").fill("2");
      await page.locator(".classroom .primary").click();
      await audit(".variant");
      await stage(4);
      await page.locator("textarea").nth(1).fill("Anna,1,true\nBoris,7,true");
      await audit(".marks");
      await tab("write");
      await zug.write(`# Note\ngame "A"\n${STONES}oops`);
      await audit(".cm-lintRange-error");
      await page.locator(".bar .primary").click();
      await audit("dialog input");
    });
  });
}
