/** The page's own words. All that is said of a game comes from the core. */

import { computed } from "@preact/signals";
import { lang } from "../state/preferences.ts";
import { english } from "./en.ts";
import { russian } from "./ru.ts";

export const texts = computed(() => (lang.value === "ru" ? russian : english));
