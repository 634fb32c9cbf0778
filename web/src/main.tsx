import "./state/saved-page.ts";
import "./styles/all.css";

import { effect } from "@preact/signals";
import { render } from "preact";
import { failureOf, lanes } from "./core/ask.ts";
import { loadCovers, loadEntries } from "./state/catalogue.ts";
import { openFirst } from "./state/opening.ts";
import { followWork } from "./state/play.ts";
import { isDark, lang } from "./state/preferences.ts";
import { notice } from "./state/screen.ts";
import { keepWork } from "./state/shelf.ts";
import { App } from "./views/App.tsx";

/** The gallery's pictures wait this long, so that they don't hold up the first answer. */
const COVERS_DELAY_MS = 300;

async function start(root: HTMLElement): Promise<void> {
  const loading = loadEntries();
  void lanes.solver.wake();
  effect(() => {
    document.documentElement.lang = lang.value;
    document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
  });
  root.replaceChildren();
  render(<App />, root);
  followWork();
  keepWork();
  await loading;
  await openFirst();
  setTimeout(loadCovers, COVERS_DELAY_MS);
}

const root = document.getElementById("app");
if (root) {
  start(root).catch((error) => {
    notice.value = { isError: true, words: (t) => t.cannotStart, said: failureOf(error).messages };
  });
}
