/** Files for the person to keep. */

import { file, isEdited } from "./work.ts";

/** Long enough for a browser to have begun saving. */
const KEPT_MS = 60_000;

export function download(name: string, content: string | Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  // With a type of text, a phone would add `.txt` to the name.
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}

/** The game's name with another ending. */
export function nameWith(ending: string): string {
  return (file.value?.name ?? "").replace(/\.game$/, "") + ending;
}

export function saveRules(): void {
  if (!file.value) return;
  download(file.value.name, file.value.rules);
  isEdited.value = false;
}
