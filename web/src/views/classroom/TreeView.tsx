import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { gameSoFar } from "../../state/work.ts";
import { texts } from "../../texts/texts.ts";
import { JobState } from "../JobState.tsx";
import { DownloadButton } from "../Sheet.tsx";
import { Switch } from "../Switch.tsx";
import { useCall } from "../use-job.ts";
import { OwnTree } from "./OwnTree.tsx";

const KINDS = ["own", "strategy", "game"] as const;
const DEPTHS = [1, 2, 3, 4, 5, 6];

const kind = signal<(typeof KINDS)[number]>("own");
const depth = signal(2);

/** The game's tree to some plies, or else the strategy's. */
function DrawnTree({ plies }: { plies: number | null }): VNode {
  const t = texts.value.classroom;
  const game = gameSoFar.value;
  const job = useCall(game && { kind: "tree", game, depth: plies }, [game, plies]);
  const svg = job.value.value;
  if (!svg) return <JobState job={job} verb={plies === null ? "prove" : "solve"} />;
  return (
    <>
      <section
        class="sheet"
        aria-label={t.trees[kind.value]}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too.
        tabIndex={0}
        dangerouslySetInnerHTML={{ __html: svg }}
      />
      <div class="row">
        <DownloadButton ending="-tree.svg" content={svg} />
      </div>
    </>
  );
}

export function TreeView(): VNode {
  const t = texts.value.classroom;
  const isOfGame = kind.value === "game";
  return (
    <>
      <div class="row apart">
        <Switch label={t.stages.tree} options={KINDS} names={t.trees} chosen={kind} />
        {isOfGame && (
          <label class="field">
            {t.depth}
            <select
              value={depth.value}
              onChange={(event) => (depth.value = Number(event.currentTarget.value))}
            >
              {DEPTHS.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </select>
          </label>
        )}
      </div>
      {kind.value === "own" ? <OwnTree /> : <DrawnTree plies={isOfGame ? depth.value : null} />}
    </>
  );
}
