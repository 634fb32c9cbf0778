/** The core's table of starts, whose cells can be tapped or reached by keyboard. */

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ValueMap } from "../core/protocol.ts";
import { texts } from "../texts/texts.ts";
import { Caveat } from "./Caveat.tsx";
import { CopyTable, DownloadButton, markupOf } from "./Sheet.tsx";

export const CELL = "td[data-start]";

interface Props {
  page: Document;
  /** With the cell's settings. */
  onChoose: (start: string) => void;
  /** Is given each cell whenever the table is drawn. */
  decorate?: (cell: HTMLElement) => void;
}

/** The nearest cell in the same column of a row above or below, or the next in the order of reading. */
function neighbour(cell: HTMLElement, key: string): HTMLElement | undefined {
  const cells = [...(cell.closest("table")?.querySelectorAll<HTMLElement>(CELL) ?? [])];
  const isUpright = key === "ArrowUp" || key === "ArrowDown";
  const line = isUpright ? cells.filter((other) => other.offsetLeft === cell.offsetLeft) : cells;
  return line[line.indexOf(cell) + (key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1)];
}

export function MapSheet({ page, onChoose, decorate }: Props): VNode {
  const table = useMemo(() => markupOf(page, "table.map"), [page]);
  const sheet = useRef<HTMLElement>(null);
  const cells = (): Iterable<HTMLElement> =>
    sheet.current?.querySelectorAll<HTMLElement>(CELL) ?? [];
  useLayoutEffect(() => {
    for (const cell of cells()) cell.title = cell.dataset.start ?? "";
    sheet.current?.querySelector(CELL)?.setAttribute("tabindex", "0");
  }, [table]);
  useLayoutEffect(() => {
    if (decorate) for (const cell of cells()) decorate(cell);
  });
  const choose = (target: EventTarget | null): void => {
    const start = (target as Element).closest(CELL)?.getAttribute("data-start");
    if (start) onChoose(start);
  };
  const steer = (event: KeyboardEvent): void => {
    const cell = event.target as HTMLElement;
    if (!cell.matches(CELL)) return;
    if (event.key === "Enter" || event.key === " ") {
      choose(cell);
    } else if (event.key.startsWith("Arrow")) {
      const next = neighbour(cell, event.key);
      next?.setAttribute("tabindex", "0");
      next?.focus();
      if (next) cell.removeAttribute("tabindex");
    } else {
      return;
    }
    event.preventDefault();
  };
  return (
    <section
      ref={sheet}
      class="sheet"
      aria-label={texts.value.tabs.map}
      onClick={(event) => choose(event.target)}
      onKeyDown={steer}
      dangerouslySetInnerHTML={{ __html: table }}
    />
  );
}

/** What stands under the table: its key, and the ways to keep it. */
export function MapFooter({
  map,
  page,
  keys,
}: {
  map: ValueMap;
  page: Document;
  keys: string;
}): VNode {
  return (
    <>
      <div class="legend" dangerouslySetInnerHTML={{ __html: markupOf(page, ".key, body > p") }} />
      <p class="note">{keys}</p>
      <Caveat text={map.caveat} />
      <div class="row">
        <DownloadButton ending="-map.html" content={map.html} />
        <DownloadButton ending="-map.svg" content={map.svg} />
        <DownloadButton ending="-map.csv" content={map.csv} />
        <CopyTable page={page} selector="table.map" />
      </div>
    </>
  );
}
