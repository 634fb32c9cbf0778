import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser.mjs";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "line",
  use: { launchOptions, locale: "en-GB", offline: true, actionTimeout: 30_000 },
  projects: [
    { name: "wide", use: { viewport: { width: 1280, height: 800 } } },
    {
      name: "phone",
      use: { viewport: { width: 360, height: 740 }, hasTouch: true },
      grepInvert: /@once/,
    },
  ],
});
