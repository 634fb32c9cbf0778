import "./core/module.ts";
import "./state/saved-page.ts";
import "./styles/all.css";

import { effect } from "@preact/signals";
import { render } from "preact";
import { failureOf, lanes } from "./core/ask.ts";
import { loadCovers, loadEntries } from "./state/catalogue.ts";
import { openFirst } from "./state/opening.ts";
import { followWork, hasAnswered } from "./state/play.ts";
import { isDark, lang } from "./state/preferences.ts";
import { hasGallery, notice } from "./state/screen.ts";
import { keepWork } from "./state/shelf.ts";
import { App } from "./views/App.tsx";

/** The gallery is drawn after the first answer, or after so long without one. */
const LONGEST_WAIT_MS = 600;

function firstAnswer(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, LONGEST_WAIT_MS);
    hasAnswered.subscribe((has) => has && requestAnimationFrame(() => setTimeout(resolve)));
  });
}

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
  await firstAnswer();
  hasGallery.value = true;
  await loadCovers();
}

const root = document.getElementById("app");
if (root) {
  start(root).catch((error) => {
    notice.value = { isError: true, words: (t) => t.cannotStart, said: failureOf(error).messages };
  });
}
