/** The browser that the tests and the benchmark drive: `CHROMIUM`, or else the one on the path. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
  ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
);

export const launchOptions = { executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) };

export const pageAddress = new URL("../dist/zug.html", import.meta.url).href;
