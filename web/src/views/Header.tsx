import type { VNode } from "preact";
import { isDark, lang } from "../state/preferences.ts";
import { isBrowsing, isSharing } from "../state/screen.ts";
import { texts } from "../texts/texts.ts";
import { Icon } from "./Icon.tsx";

export function Header(): VNode {
  const t = texts.value;
  const otherLang = lang.value === "en" ? "ru" : "en";
  return (
    <header class="bar">
      <span class="brand">zug</span>
      <span class="tagline">{t.tagline}</span>
      <button
        type="button"
        class="browse"
        aria-expanded={isBrowsing.value}
        onClick={() => (isBrowsing.value = !isBrowsing.value)}
      >
        <Icon name={isBrowsing.value ? "close" : "games"} />
        {t.games}
      </button>
      <button
        type="button"
        class="quiet"
        lang={otherLang}
        aria-label={`${t.otherLanguageShort}: ${t.otherLanguage}`}
        onClick={() => (lang.value = otherLang)}
      >
        {t.otherLanguageShort}
      </button>
      <button
        type="button"
        class="quiet"
        aria-label={t.darkTheme}
        aria-pressed={isDark.value}
        onClick={() => (isDark.value = !isDark.value)}
      >
        <Icon name="moon" />
      </button>
      <button type="button" class="primary" onClick={() => (isSharing.value = true)}>
        <Icon name="share" />
        <span class="wide-only">{t.share}</span>
      </button>
    </header>
  );
}
