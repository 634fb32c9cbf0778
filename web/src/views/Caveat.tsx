import type { VNode } from "preact";
import { texts } from "../texts/texts.ts";
import { Prose } from "./Prose.tsx";

/** What an answer rests on that isn't proved. */
export function Caveat({ text }: { text: string | null | undefined }): VNode | null {
  if (!text) return null;
  return (
    <details class="caveat">
      <summary>{texts.value.restsOn}</summary>
      <Prose text={text} />
    </details>
  );
}

/** The theorem that has answered in place of a search. */
export function Citation({ text }: { text: string | null | undefined }): VNode | null {
  if (!text) return null;
  return (
    <p class="note citation">
      <Prose text={text} />
    </p>
  );
}
