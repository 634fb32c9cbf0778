/** The moves so far, with each mistake marked, and the refutation of the one in view. */

import { batch, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Board, Mistake } from "../core/protocol.ts";
import { mistakes, reviewJob } from "../state/play.ts";
import { playOn, ply, seats, seatsWith } from "../state/work.ts";
import { texts } from "../texts/texts.ts";
import { JobState } from "./JobState.tsx";

/** Of a very long play, so many moves are listed on each side of the one in view. */
const REACH = 150;

function Refutation({ mistake, board }: { mistake: Mistake; board: Board }): VNode {
  const t = texts.value;
  const { refutation } = mistake;
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    element.current?.scrollIntoView({ block: "nearest" });
  }, [mistake.ply]);
  const tryAnother = (): void => {
    const side = board.history[mistake.ply - 1]?.side;
    batch(() => {
      if (seats.value && side !== undefined) seats.value = seatsWith(seats.value, side, "person");
      ply.value = mistake.ply - 1;
    });
  };
  const follow = (count: number): void =>
    playOn(...refutation.slice(0, count).map((it) => it.move));
  return (
    <div class="refutation" ref={element} role="status">
      <p>{mistake.explanation}</p>
      {refutation.length > 0 && <p class="note">{t.refutation}</p>}
      <ol class="plies">
        {refutation.map(({ label, side }, index) => (
          <li key={index}>
            <button type="button" class={`ply side-${side}`} onClick={() => follow(index + 1)}>
              <span class="note">{mistake.ply + index + 1}.</span> {label}
            </button>
          </li>
        ))}
      </ol>
      <button type="button" onClick={tryAnother}>
        {t.tryAnother}
      </button>
    </div>
  );
}

export function History({ board }: { board: Board }): VNode {
  const t = texts.value;
  const byPly = new Map(mistakes.value.map((mistake) => [mistake.ply, mistake]));
  const tapped = useSignal(0);
  const inView = tapped.value === ply.value && byPly.get(ply.value);
  const goTo = (number: number): void => {
    tapped.value = number;
    ply.value = number;
  };
  const skipped = Math.max(0, ply.value - REACH);
  const review = reviewJob.value.value;
  const unjudged = review?.unjudged ?? 0;
  const isFaultless = board.is_over && unjudged === 0 && review?.mistakes.length === 0;
  const doomed = isFaultless ? review.doomed_side : null;
  const items = board.history.slice(skipped, ply.value + REACH).map(({ label, side }, index) => {
    const number = skipped + index + 1;
    return (
      <li key={number}>
        <button
          type="button"
          class={`ply side-${side} ${byPly.has(number) ? "mistake" : ""}`}
          aria-current={number === ply.value}
          onClick={() => goTo(number)}
        >
          <span class="note">{number}.</span> <span class="unseen">{board.players[side]}: </span>
          {label} {byPly.has(number) && <span class="badge">{t.mistake}</span>}
        </button>
      </li>
    );
  });
  return (
    <section class="history" aria-label={t.history}>
      <h2>{t.history}</h2>
      {items.length > 0 ? <ol class="plies">{items}</ol> : <p class="note">{t.noMovesYet}</p>}
      {unjudged > 0 && <p class="note">{t.unjudged(unjudged)}</p>}
      {doomed !== null && <p role="status">{t.lostFromStart(board.players[doomed])}</p>}
      {reviewJob.failure.value && <JobState job={reviewJob} verb="play" />}
      {inView && <Refutation mistake={inView} board={board} />}
    </section>
  );
}
