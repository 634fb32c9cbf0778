/** A button for each move, which shows where it leads. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { JudgedMove, PicturedMove } from "../core/protocol.ts";
import { texts } from "../texts/texts.ts";
import { Drawing } from "./Drawing.tsx";

const SHOWN_AT_FIRST = 48;

interface Props {
  moves: PicturedMove[];
  hints: ReadonlyMap<string, JudgedMove>;
  isEnabled: boolean;
  onMove: (move: PicturedMove) => void;
  onPreview: (move: PicturedMove | null) => void;
}

/** Of many moves, those that don't lose are the ones to show. */
function firstFew({ moves, hints }: Props): PicturedMove[] {
  const rank = (move: PicturedMove): number =>
    ["win", "draw", undefined, "loss"].indexOf(hints.get(move.move)?.outcome);
  const best = new Set([...moves].sort((a, b) => rank(a) - rank(b)).slice(0, SHOWN_AT_FIRST));
  return moves.filter((move) => best.has(move));
}

export function MoveButtons(props: Props): VNode {
  const t = texts.value;
  const { moves, hints, isEnabled, onMove, onPreview } = props;
  const showsAll = useSignal(false);
  const shown = showsAll.value ? moves : firstFew(props);
  const buttons = shown.map((move) => {
    const hint = hints.get(move.move);
    return (
      <button
        type="button"
        key={move.move}
        class={`move ${hint?.outcome ?? ""}`}
        title={hint?.words}
        disabled={!isEnabled}
        onClick={() => onMove(move)}
        onPointerEnter={() => onPreview(move)}
        onPointerLeave={() => onPreview(null)}
        onFocus={() => onPreview(move)}
        onBlur={() => onPreview(null)}
      >
        {move.sketch && <Drawing svg={move.sketch} />}
        <span class="label">{move.label}</span>{" "}
        <span class={move.sketch ? "unseen" : "leads"}>
          <span class="unseen">{t.leadsTo} </span>
          {move.leads_to}
        </span>
        {hint && (
          <span class="badge">
            <span aria-hidden="true">{hint.badge}</span>
            <span class="unseen">: {hint.words}</span>
          </span>
        )}
      </button>
    );
  });
  return (
    <>
      <div class={`moves ${moves[0]?.sketch ? "sketched" : ""}`}>{buttons}</div>
      {shown.length < moves.length && (
        <button type="button" class="link" onClick={() => (showsAll.value = true)}>
          {t.showAll(moves.length)}
        </button>
      )}
    </>
  );
}
