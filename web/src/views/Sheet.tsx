/** What maps, strategies and marks share: the parts of the core's document, and ways to keep it. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { download, nameWith } from "../state/download.ts";
import { texts } from "../texts/texts.ts";
import { Icon } from "./Icon.tsx";

const SHOWN_MS = 2500;

/** Only the core's documents may be given, which are escaped by construction. */
export function parse(html: string): Document {
  return new DOMParser().parseFromString(html, "text/html");
}

export function markupOf(page: Document, selector: string): string {
  return Array.from(page.querySelectorAll(selector), (part) => part.outerHTML).join("");
}

interface CopyProps {
  label: string;
  copy: () => Promise<void>;
  /** For a browser that doesn't let a page copy. */
  select: () => void;
}

export function CopyButton({ label, copy, select }: CopyProps): VNode {
  const t = texts.value;
  const outcome = useSignal<"copied" | "copyByHand" | null>(null);
  const onClick = async (): Promise<void> => {
    try {
      await copy();
      outcome.value = "copied";
      setTimeout(() => (outcome.value = null), SHOWN_MS);
    } catch {
      select();
      outcome.value = "copyByHand";
    }
  };
  return (
    <>
      <button type="button" onClick={onClick}>
        <Icon name="copy" />
        {label}
      </button>
      <span class="note" role="status">
        {outcome.value && t[outcome.value]}
      </span>
    </>
  );
}

/** The table goes with the document's styles, so that a word processor keeps its looks. */
export function CopyTable({ page, selector }: { page: Document; selector: string }): VNode {
  const shown = (): HTMLElement | null => document.querySelector(`.sheet ${selector}`);
  const copy = (): Promise<void> => {
    const html = markupOf(page, `style, ${selector}`);
    const item = new ClipboardItem({
      "text/html": new Blob([html], { type: "text/html" }),
      // biome-ignore lint/performance/useDomNodeTextContent: this keeps the tabs between cells.
      "text/plain": new Blob([shown()?.innerText ?? ""], { type: "text/plain" }),
    });
    return navigator.clipboard.write([item]);
  };
  const select = (): void => {
    const table = shown();
    if (table) getSelection()?.selectAllChildren(table);
  };
  return <CopyButton label={texts.value.copyTable} copy={copy} select={select} />;
}

interface DownloadProps {
  ending: string;
  content: string;
  /** Unless given, it names the kind of file. */
  label?: string;
}

export function DownloadButton({ ending, content, label }: DownloadProps): VNode {
  return (
    <button type="button" onClick={() => download(nameWith(ending), content)}>
      <Icon name="download" />
      {label ?? texts.value.download(ending.replace(/.*\./, "").toUpperCase())}
    </button>
  );
}
