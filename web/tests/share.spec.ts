import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, link, STONES, test, Zug } from "./support.ts";

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

test("a link and a saved page hold the rules, settings and moves", async ({
  zug,
  page,
  browser,
}) => {
  const rules = `game "</script><!--Моя"\n${STONES}`;
  await zug.open(link(rules));
  await zug.button("Increase stones").click();
  await zug.button(/^take\(2\).*stones=20/).click();
  await expect(zug.plies).toHaveCount(2);
  await zug.button("Share").click();
  const address = await page.getByLabel("Link").inputValue();
  const held = JSON.parse(
    gunzipSync(Buffer.from(address.split("#v1=")[1], "base64url")).toString(),
  );
  expect(held).toMatchObject({
    rules,
    settings: ["stones=22"],
    moves: ["take(2)", expect.any(String)],
  });

  const saved = await zug.download("Save as a page");
  const path = test.info().outputPath(saved.name);
  writeFileSync(path, saved.text);
  for (const place of [address, pathToFileURL(path).href]) {
    const stranger = new Zug(await browser.newPage());
    await stranger.page.goto(place);
    await expect(stranger.page.locator("h1")).toHaveText("</script><!--Моя");
    await expect(stranger.verdict).toContainText("first wins in 7");
    await stranger.page.locator(".move.win").click();
    await expect(stranger.plies).toHaveCount(4);
    await stranger.page.close();
  }
});

test("what was stored with version 1 opens", async ({ zug, page }) => {
  const isOpen = async () => {
    await expect(page.locator("h1")).toHaveText("Камни");
    await expect(zug.plies).toHaveText([/take\(2\)/, /take\(1\)/]);
    await expect(zug.verdict).toContainText("first wins in 3");
  };
  await zug.open(fixture("link-1.txt").toString().trim());
  await isOpen();

  await zug.open("game=nim");
  await expect(page.locator("h1")).toHaveText("Nim");
  await zug.choose("saved.html", fixture("page-1.html"));
  await isOpen();

  await zug.open("game=hex");
  await expect(zug.verdict).toContainText("wins");
  await page.evaluate(
    (stored) => {
      localStorage.clear();
      for (const [key, value] of Object.entries(stored)) localStorage.setItem(key, value);
    },
    JSON.parse(fixture("storage-1.json").toString()),
  );
  await page.reload();
  await zug.browse();
  await zug.button(/^камни\.game/).click();
  await isOpen();
});

const packed = (bytes: string | Buffer) => `v1=${gzipSync(bytes).toString("base64url")}`;
const BAD_LINKS = {
  "cut short": [link(STONES).slice(0, -9), "damaged"],
  "no base 64": ["v1=%%%", "damaged"],
  "of another shape": [packed('{"name":"a","rules":7,"settings":[],"moves":[]}'), "damaged"],
  "a bomb": [packed(Buffer.alloc(300 << 20, " ")), "larger than 4 MiB"],
  "wrong in a move": [link(STONES, { moves: ["take(1)", "take(9)"] }), "Move 2 is not legal"],
  "from the future": ["v2=abc", "newer zug"],
  "of no game": ["game=bridge", "no game “bridge”"],
};

for (const [kind, [fragment, message]] of Object.entries(BAD_LINKS)) {
  test(`a link that is ${kind} gets a clear message`, async ({ zug, page }) => {
    await zug.open(fragment);
    await expect(page.locator(".notice")).toContainText(message);
    await expect(zug.verdict).toContainText("wins");
  });
}

test("a stranger's text stays text in every view", async ({ zug, page }) => {
  const evil = "<img src=x onerror=alert(1)></svg><b class=evil>";
  const rules = `# ${evil}
game "${evil}"
state n: int = 3
state left: set of ["${evil}", "b"] = ["b"]
move go when n > 0 as "${evil}" { n -= 1 }
show "${evil} {n} {left}"
ask "${evil}": "${evil}"
expect "${evil}" == "b"
`;
  await zug.open(link(rules, { name: evil, moves: ["go"] }));
  await expect(page.locator("h1")).toHaveText(evil);
  const isClean = async (shown: string) => {
    await expect(page.locator(shown).first()).toContainText("<img");
    await expect(page.locator("img, .evil")).toHaveCount(0);
  };
  await isClean(".scene");
  await isClean(".move");
  await zug.tab("Ask");
  await zug.ask(":solve");
  for (const shown of [".exchange pre", ".questions", ".expects"]) await isClean(shown);
  await zug.tab("Strategy");
  await isClean(".sheet");
  await zug.tab("Write");
  await isClean(".preview");
});

test("the policy forbids the network and foreign scripts @once", async ({ page }) => {
  await new Zug(page).open();
  const refused = await page.evaluate(async () => {
    const directives = new Set();
    addEventListener("securitypolicyviolation", (event) =>
      directives.add(event.effectiveDirective),
    );
    // The browser is offline, and nothing listens there.
    const nowhere = "http://127.0.0.1:9/";
    await fetch(nowhere).catch(() => {});
    new Image().src = nowhere;
    document.head.append(Object.assign(document.createElement("script"), { text: "1" }));
    for (let waits = 0; directives.size < 3 && waits < 200; waits++) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    return [...directives].sort();
  });
  expect(refused).toEqual(["connect-src", "img-src", "script-src-elem"]);
});
