/** A table that is coloured from the ends of the game, and says why a cell has its colour. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Reasons } from "../../core/classroom.ts";
import type { Game, ValueMap } from "../../core/protocol.ts";
import { texts } from "../../texts/texts.ts";
import { JobState } from "../JobState.tsx";
import { CELL, MapFooter, MapSheet } from "../MapSheet.tsx";
import { parse } from "../Sheet.tsx";
import { useCall } from "../use-job.ts";

const WAVE_MS = 1200;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)").matches;

/** A draw is whatever no wave reaches. */
function waveOf(cell: HTMLElement): number {
  return Number(cell.dataset.wave ?? Number.MAX_VALUE);
}

function Why({ reasons }: { reasons: Reasons }): VNode {
  const [reason, ...moves] = reasons.lines;
  return (
    <>
      <p class="verdict">
        {reasons.position}: {reasons.sentence}
      </p>
      <p>{reason}</p>
      <ul class="row apart">
        {moves.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </ul>
    </>
  );
}

export function Waves({ map, game, axes }: { map: ValueMap; game: Game; axes: string[] }): VNode {
  const t = texts.value.classroom;
  const page = useMemo(() => parse(map.html), [map]);
  const waves = useMemo(() => {
    const all = Array.from(page.querySelectorAll<HTMLElement>(CELL), waveOf);
    return [...new Set(all)].sort((a, b) => a - b);
  }, [page]);
  const shown = useSignal(prefersStillness ? waves.length : 1);
  const isRunning = useSignal(!prefersStillness);
  const tapped = useSignal<string | null>(null);
  const isDone = shown.value >= waves.length;
  const isColouring = isRunning.value && !isDone;
  useEffect(() => {
    const timer = isColouring ? setTimeout(() => shown.value++, WAVE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isColouring, shown.value]);

  const start = tapped.value;
  const there = start === null ? null : { ...game, settings: [...game.settings, start] };
  const job = useCall(there && { kind: "reasons", game: there, axes }, [start]);
  const reasons = job.value.value;
  const latest = waves[shown.value - 1] ?? 0;
  const decorate = (cell: HTMLElement): void => {
    const isTapped = cell.dataset.start === start;
    const isTarget = reasons?.targets.includes(cell.dataset.start ?? "") ?? false;
    cell.classList.toggle("blank", waveOf(cell) > latest && !isTapped && !isTarget);
    cell.classList.toggle("newest", waveOf(cell) === latest && !isDone);
    cell.classList.toggle("tapped", isTapped);
    cell.classList.toggle("reached", isTarget);
  };
  const stopAt = (count: number): void => {
    isRunning.value = false;
    shown.value = count;
  };
  const toggle = (): void => {
    if (isDone) shown.value = 1;
    isRunning.value = !isColouring;
    tapped.value = null;
  };
  const choose = (cell: string): void => {
    isRunning.value = false;
    tapped.value = cell;
  };
  const resume = isDone ? t.colourAgain : t.goOn;
  return (
    <div class={`waves stack ${axes.length === 1 ? "strip" : ""}`}>
      <div class="row">
        <button type="button" class="primary" onClick={toggle}>
          {isColouring ? t.pause : resume}
        </button>
        <button type="button" disabled={shown.value <= 1} onClick={() => stopAt(shown.value - 1)}>
          {t.waveBack}
        </button>
        <button type="button" disabled={isDone} onClick={() => stopAt(shown.value + 1)}>
          {t.nextWave}
        </button>
        <button type="button" disabled={isDone} onClick={() => stopAt(waves.length)}>
          {t.colourAll}
        </button>
        <span class="note">{t.waveOf(shown.value, waves.length)}</span>
      </div>
      <MapSheet page={page} onChoose={choose} decorate={decorate} />
      <div class={`why ${reasons ? "told" : ""}`} role="status">
        {reasons && <Why reasons={reasons} />}
        <JobState job={job} verb="solve" extra={start === null ? [] : start.split(" ")} />
      </div>
      <MapFooter map={map} page={page} keys={t.tapCell} />
    </div>
  );
}
