import { batch, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Control, ValueMap } from "../core/protocol.ts";
import { lastBoard } from "../state/play.ts";
import { tab } from "../state/screen.ts";
import { file, setStart, settings, sitting } from "../state/work.ts";
import { texts } from "../texts/texts.ts";
import {
  type Axis,
  asSettings,
  candidates,
  countCells,
  MOST_CELLS,
  usualAxes,
  usualAxis,
} from "./axes.ts";
import { Caveat } from "./Caveat.tsx";
import { JobState, Trouble } from "./JobState.tsx";
import { Prose } from "./Prose.tsx";
import { CopyTable, DownloadButton, markupOf, parse } from "./Sheet.tsx";
import { TextField } from "./TextField.tsx";
import { useCall } from "./use-job.ts";

const CELL = "td[data-start]";
const QUERIES = ["plies", "grundy", "loss", "len(winning_moves)"];

/** They last while the game does, so that a look at one cell doesn't lose the map. */
const chosenAxes = signal<Axis[] | null>(null);
const query = signal("");
sitting.subscribe(() => {
  chosenAxes.value = null;
  query.value = "";
});

function AxisFields({
  axes,
  place,
  offered,
}: {
  axes: Axis[];
  place: 0 | 1;
  offered: Control[];
}): VNode {
  const t = texts.value;
  const axis = axes[place];
  const put = (next: Axis | undefined): void => {
    const both = place === 0 ? [next, axes[1]] : [axes[0], next];
    chosenAxes.value = both.filter((each) => each !== undefined);
  };
  const choose = (name: string): void => {
    const control = offered.find((each) => each.name === name);
    put(control && usualAxis(control, "side"));
  };
  const title = [axes.length > 1 ? t.mapRows : t.mapOver, t.mapColumns][place];
  const end = (key: "from" | "to"): VNode | undefined =>
    axis && (
      <span class="field">
        <label for={`${key}-${place}`}>{t[key]}</label>
        <TextField
          id={`${key}-${place}`}
          value={axis[key]}
          onEnter={(text) => put({ ...axis, [key]: text })}
          fits
        />
      </span>
    );
  return (
    <fieldset class="row" aria-label={title}>
      <label class="field">
        {title}
        <select value={axis?.name ?? ""} onChange={(event) => choose(event.currentTarget.value)}>
          {place === 1 && <option value="">{t.noAxis}</option>}
          {offered.map(({ name }) => (
            <option key={name} disabled={name === axes[1 - place]?.name}>
              {name}
            </option>
          ))}
        </select>
      </label>
      {end("from")}
      {end("to")}
    </fieldset>
  );
}

function openCell(target: EventTarget | null): void {
  const start = (target as Element).closest(CELL)?.getAttribute("data-start");
  if (!start) return;
  batch(() => {
    setStart([...(lastBoard.value?.settings ?? []), start]);
    tab.value = "play";
  });
}

/** The nearest cell in the same column of a row above or below, or the next in the order of reading. */
function neighbour(cell: HTMLElement, key: string): HTMLElement | undefined {
  const cells = [...(cell.closest("table")?.querySelectorAll<HTMLElement>(CELL) ?? [])];
  const isUpright = key === "ArrowUp" || key === "ArrowDown";
  const line = isUpright ? cells.filter((other) => other.offsetLeft === cell.offsetLeft) : cells;
  return line[line.indexOf(cell) + (key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1)];
}

function steer(event: KeyboardEvent): void {
  const cell = event.target as HTMLElement;
  if (!cell.matches(CELL)) return;
  if (event.key === "Enter" || event.key === " ") {
    openCell(cell);
  } else if (event.key.startsWith("Arrow")) {
    const next = neighbour(cell, event.key);
    next?.setAttribute("tabindex", "0");
    next?.focus();
    if (next) cell.removeAttribute("tabindex");
  } else {
    return;
  }
  event.preventDefault();
}

function Drawn({ map }: { map: ValueMap }): VNode {
  const t = texts.value;
  const page = useMemo(() => parse(map.html), [map]);
  const table = useMemo(() => markupOf(page, "table.map"), [page]);
  const sheet = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    for (const cell of sheet.current?.querySelectorAll<HTMLElement>(CELL) ?? []) {
      cell.title = cell.dataset.start ?? "";
    }
    sheet.current?.querySelector(CELL)?.setAttribute("tabindex", "0");
  }, [table]);
  return (
    <>
      <section
        ref={sheet}
        class="sheet"
        aria-label={t.tabs.map}
        onClick={(event) => openCell(event.target)}
        onKeyDown={steer}
        dangerouslySetInnerHTML={{ __html: table }}
      />
      <div class="legend" dangerouslySetInnerHTML={{ __html: markupOf(page, ".key, body > p") }} />
      <p class="note">{t.mapKeys}</p>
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

export function MapView(): VNode | null {
  const t = texts.value;
  const controls = lastBoard.value?.controls;
  const offered = candidates(controls ?? []);
  const isOffered = (axis: Axis): boolean => offered.some((each) => each.name === axis.name);
  const axes = chosenAxes.value?.every(isOffered) ? chosenAxes.value : usualAxes(controls ?? []);
  useLayoutEffect(() => {
    if (axes.length > 0) chosenAxes.value = axes;
  });
  const cells = countCells(axes);
  const words = asSettings(axes);
  const asked = { axes: words.join(" "), query: query.value };
  const game = file.value && { file: file.value, settings: settings.value, moves: [] };
  const isPossible = game && axes.length > 0 && cells !== null && cells <= MOST_CELLS;
  const job = useCall(isPossible ? { kind: "map", game, ...asked } : null, [
    file.value,
    settings.value,
    asked.axes,
    asked.query,
  ]);
  if (!controls) return null;
  if (axes.length === 0) {
    return (
      <p class="panel">
        <Prose text={t.noAxes} />
      </p>
    );
  }
  const map = job.value.value;
  const command = query.value
    ? { verb: "ask" as const, extra: [...words, query.value] }
    : { verb: "solve" as const, extra: words };
  return (
    <div class="panel stack">
      <div class="row apart">
        <AxisFields axes={axes} place={0} offered={offered} />
        {offered.length > 1 && <AxisFields axes={axes} place={1} offered={offered} />}
        <span class="field">
          <label for="map-query">{t.mapQuery}</label>
          <TextField
            id="map-query"
            list="queries"
            placeholder={t.whoWins}
            value={query.value}
            onEnter={(text) => (query.value = text)}
          />
        </span>
        <datalist id="queries">
          {QUERIES.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      </div>
      {!isPossible && (
        <p role="alert">{cells === null ? t.badRange : t.tooManyCells(MOST_CELLS)}</p>
      )}
      <JobState job={job} {...command} />
      {map && <Drawn map={map} />}
      {map?.failure && <Trouble failure={map.failure} job={job} {...command} />}
    </div>
  );
}
