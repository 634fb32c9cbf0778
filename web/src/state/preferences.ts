/** What the person has chosen about the page itself. */

import { type Signal, signal } from "@preact/signals";
import type { Lang } from "../core/protocol.ts";
import { read, write } from "./storage.ts";

/** It is stored only once it is chosen, so until then it follows the browser. */
function preference<T>(key: string, options: readonly T[], usual: T): Signal<T> {
  const stored = read("localStorage", key);
  const value = signal(options.find((option) => option === stored) ?? usual);
  let isFirst = true;
  value.subscribe((chosen) => {
    if (!isFirst) write("localStorage", key, chosen);
    isFirst = false;
  });
  return value;
}

const browserLang = navigator.languages.find((tag) => /^(en|ru)\b/i.test(tag)) ?? "en";
const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;

export const lang = preference<Lang>("lang", ["en", "ru"], /^ru/i.test(browserLang) ? "ru" : "en");
export const isDark = preference("dark", [true, false], prefersDark);
export const showsHints = preference("hints", [true, false], true);
