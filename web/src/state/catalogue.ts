/** The bundled games, and their pictures. */

import { computed, signal } from "@preact/signals";
import { ask, lanes } from "../core/ask.ts";
import type { Entry } from "../core/protocol.ts";

import { file } from "./work.ts";

export const entries = signal<Entry[]>([]);
export const covers = signal<ReadonlyMap<string, string>>(new Map());

/** The one in hand, unless its rules have been changed. */
export const bundled = computed(() => entries.value.find((it) => it.rules === file.value?.rules));

export async function loadEntries(): Promise<void> {
  entries.value = await ask(lanes.board, { kind: "gallery" });
}

/** One at a time, so that the editor's calls get in between. */
export async function loadCovers(): Promise<void> {
  for (const { name } of entries.value) {
    const svg = await ask(lanes.editor, { kind: "cover", name }).catch(() => null);
    if (svg) covers.value = new Map(covers.value).set(name, svg);
  }
}
