import { signal } from "@preact/signals";
import type { VNode } from "preact";
import type { Heap } from "../../core/classroom.ts";
import { lastBoard } from "../../state/play.ts";
import { file, settings } from "../../state/work.ts";
import { texts } from "../../texts/texts.ts";
import { AxisFields } from "../AxisFields.tsx";
import { type Axis, asSettings, candidates, countCells, MOST_CELLS, usualAxes } from "../axes.ts";
import { JobState, Trouble } from "../JobState.tsx";
import { Prose } from "../Prose.tsx";
import { useCall } from "../use-job.ts";
import { Waves } from "./Waves.tsx";

const USUAL_ROWS = 9n;

const chosenAxes = signal<Axis[] | null>(null);
file.subscribe(() => {
  chosenAxes.value = null;
});

/** As on a blackboard: all of the last heap across, and the first going down from its start. */
function axesOfHeaps([first, second]: Heap[]): Axis[] | null {
  if (!first) return null;
  if (!second) return [first];
  const last = BigInt(first.start) + USUAL_ROWS - 1n;
  return [
    { ...first, from: first.start, to: last < BigInt(first.to) ? String(last) : first.to },
    second,
  ];
}

export function WavesView(): VNode {
  const t = texts.value;
  const controls = lastBoard.value?.controls ?? [];
  const inputs = [file.value, settings.value];
  const game = file.value && { file: file.value, settings: settings.value, moves: [] };
  const finding = useCall(game && { kind: "heaps", game }, inputs);
  const heaps = finding.value.value;
  const axes = chosenAxes.value ?? (heaps && (axesOfHeaps(heaps) ?? usualAxes(controls))) ?? [];
  const cells = countCells(axes);
  const words = asSettings(axes);
  const asked = words.join(" ");
  const isPossible = game && axes.length > 0 && cells !== null && cells <= MOST_CELLS;
  const job = useCall(isPossible ? { kind: "examMap", game, axes: asked } : null, [
    ...inputs,
    asked,
  ]);
  if (!heaps || !game) return <JobState job={finding} verb="solve" />;
  if (axes.length === 0) {
    return (
      <p>
        <Prose text={t.noAxes} />
      </p>
    );
  }
  const map = job.value.value;
  const command = { verb: "solve" as const, extra: [...words, "--notation", "exam"] };
  return (
    <>
      <div class="row apart">
        <AxisFields
          axes={axes}
          offered={candidates(controls)}
          onChange={(next) => (chosenAxes.value = next)}
        />
      </div>
      {!isPossible && (
        <p role="alert">{cells === null ? t.badRange : t.tooManyCells(MOST_CELLS)}</p>
      )}
      <JobState job={job} {...command} />
      {map && <Waves key={map.csv} map={map} game={game} axes={axes.map(({ name }) => name)} />}
      {map?.failure && <Trouble failure={map.failure} job={job} {...command} />}
    </>
  );
}
